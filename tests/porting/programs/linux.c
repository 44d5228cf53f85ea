/* Written as loosely as gcc 12 allows, for Linux. Does what its first argument says. */
#include "run.h"

#include <CL/cl_gl.h>
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

#ifdef _OPENMP
#include <omp.h>
#else
#include <stdlib.h>
double omp_get_wtime(void);
#endif

#pragma GCC diagnostic ignored "-Wunused-parameter"

static float large[100 << 18];

#ifdef __linux__
static twice(x) { return 2 * x; }
#else
static int twice(int x) { return x; }
#endif

static void be_loose(void) {
  register int *p = malloc(2 * sizeof *p);
  p[1] = twice(21);
  large[p[1]] = 0.5f;
  printf("%d %g\n", p[1], large[atoi("42")]);
}

/* As a loader's wrapper, which takes the library's name. */
cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
  void *library = dlopen("libOpenCL.so.1", RTLD_LAZY);
  cl_int (*real)(cl_uint, cl_platform_id *, cl_uint *) = dlsym(library, "clGetPlatformIDs");
  return real(capacity, platforms, count) | dlclose(library);
}

static void load(char **names) {
  cl_uint count = 0;
  cl_int status = clGetPlatformIDs(0, NULL, &count);
  printf("%d %u\n", status, count);
  if (!dlopen("libcuda.so", RTLD_NOW)) printf("%.11s\n", dlerror());
  void *library = dlopen("/usr/lib/libOpenCL.so", RTLD_NOW);
  for (; *names; names++)
    if (!dlsym(library, *names)) puts(dlerror());
  if (!clCreateFromGLBuffer(NULL, 0, 1, &status) && !dlerror()) printf("%d\n", status);
}

static int fibonacci(int n) {
  int a = n, b = 0;
  if (n < 2) return a;
#pragma omp task shared(a)
  a = fibonacci(n - 1);
#pragma omp task shared(b) untied
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

static void use_openmp(void) {
  double start = omp_get_wtime();
  int kept = 5, sum = 0, last = 0, a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7;
  long long product = 1;
#pragma omp parallel for firstprivate(kept) reduction(+ : sum) lastprivate(last) schedule(static, 3)
  for (int i = 1; i <= 10; i++) kept = sum += last = i;
#pragma omp parallel num_threads(4)
  {
#pragma omp for schedule(dynamic)
    for (size_t i = 20; i > 0; i -= 5) {
#pragma omp critical
      product *= i;
    }
#pragma omp single
    a = fibonacci(a + b + c + d) + e * f * g;
  }
  printf("%d %d %d %lld %d %d\n", kept, sum, last, product, a, omp_get_wtime() >= start);
}

static void CL_CALLBACK leave(cl_event event, cl_int status, void *unused) { exit(4); }

static void exit_in_callback(void) {
  cl_device_id device = NULL;
  clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_mem buffer = clCreateBuffer(context, 0, 4, NULL, NULL);
  cl_event start = clCreateUserEvent(context, NULL), filled = NULL;
  printf("unflushed");
  clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 4, 1, &start, &filled);
  clSetEventCallback(filled, CL_COMPLETE, leave, NULL);
  clSetUserEventStatus(start, CL_COMPLETE);
  for (;;) clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, large, 0, NULL, NULL);
}

int main(int count, char **args) {
  char path[1024] = "";
  if (!strcmp(args[1], "loose")) be_loose();
  if (!strcmp(args[1], "load")) load(args + 2);
  if (!strcmp(args[1], "openmp")) use_openmp();
  if (!strcmp(args[1], "self") && readlink("/proc/self/exe", path, sizeof path - 1) > 0) puts(path);
  if (!strcmp(args[1], "alarm")) alarm(1000);
  if (!strcmp(args[1], "callback")) exit_in_callback();
  if (!strcmp(args[1], "source")) print_answer(args[2], "");
  return 0;
}
