/* VkFFT, which generates its kernels at run time, against a plain discrete Fourier transform in double.
 * Each argument is a case, such as 64x32-float. */
#define CL_TARGET_OPENCL_VERSION 120
#define VKFFT_BACKEND 3
#include <complex.h>
#include <stdbool.h>
#include <vkFFT.h>

typedef struct Case {
  size_t width, height;
  bool in_double;
} Case;

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

/* The transform's definition. An even length is halved first, so that long ones take little time. */
static void transform_line(const double complex *in, size_t step, size_t length, double complex *out) {
  const double complex turn = -2 * M_PI * I / (double)length;
  if (length % 2) {
    for (size_t k = 0; k < length; k++) {
      out[k] = 0;
      for (size_t j = 0; j < length; j++) out[k] += in[j * step] * cexp(turn * (double)(j * k % length));
    }
    return;
  }
  const size_t half = length / 2;
  transform_line(in, 2 * step, half, out);
  transform_line(in + step, 2 * step, half, out + half);
  for (size_t k = 0; k < half; k++) {
    double complex odd = out[half + k] * cexp(turn * (double)k);
    out[half + k] = out[k] - odd;
    out[k] += odd;
  }
}

/* Transforms `lines` lines of `length` points, in place. */
static void transform(double complex *data, size_t length, size_t step, size_t lines, size_t line_step) {
  double complex *result = malloc(length * sizeof *result);
  for (double complex *line = data; line < data + lines * line_step; line += line_step) {
    transform_line(line, step, length, result);
    for (size_t k = 0; k < length; k++) line[k * step] = result[k];
  }
  free(result);
}

/* The relative error, in the Euclidean norm, of what the buffer holds. */
static double distance(const Case *c, cl_mem buffer, size_t size, const double complex *expected) {
  void *actual = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, size, 0, NULL, NULL, NULL);
  if (!actual) return INFINITY;
  double difference = 0, norm = 0;
  for (size_t i = 0; i < c->width * c->height; i++) {
    double complex value = c->in_double ? ((double complex *)actual)[i] : ((float complex *)actual)[i];
    difference += pow(cabs(value - expected[i]), 2);
    norm += pow(cabs(expected[i]), 2);
  }
  clEnqueueUnmapMemObject(queue, buffer, actual, 0, NULL, NULL);
  return sqrt(difference / norm);
}

static bool run_case(const Case *c) {
  size_t count = c->width * c->height;
  double complex *signal = malloc(2 * count * sizeof *signal), *spectrum = signal + count;
  float complex *single = malloc(count * sizeof *single);
  for (size_t i = 0; i < count; i++) spectrum[i] = signal[i] = single[i] = CMPLXF(drand48() - 0.5, drand48() - 0.5);
  transform(spectrum, c->width, 1, c->height, c->width);
  transform(spectrum, c->height, c->width, c->width, 1);

  uint64_t size = count * (c->in_double ? sizeof *signal : sizeof *single);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, c->in_double ? (void *)signal : single, NULL);
  VkFFTApplication plan = {0};
  VkFFTLaunchParams launch = {.commandQueue = &queue, .buffer = &buffer};
  VkFFTResult result = initializeVkFFT(&plan, (VkFFTConfiguration){.FFTdim = c->height > 1 ? 2 : 1,
                                                                   .size = {c->width, c->height, 1},
                                                                   .device = &device,
                                                                   .context = &context,
                                                                   .buffer = &buffer,
                                                                   .bufferSize = &size,
                                                                   .doublePrecision = c->in_double,
                                                                   .normalize = true});
  if (!result) result = VkFFTAppend(&plan, -1, &launch);
  double forward = distance(c, buffer, size, spectrum);
  if (!result) result = VkFFTAppend(&plan, 1, &launch);
  double back = distance(c, buffer, size, signal);

  /* In float VkFFT takes its twiddle factors from native_sin and native_cos, which WebGPU gives to within 2^-11. */
  cl_device_type type = 0;
  clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
  double limit = c->in_double ? 1e-13 : type == CL_DEVICE_TYPE_GPU ? 2e-3 : 1e-5;
  bool passed = !result && forward < limit && back < limit;
  printf("%s %zu x %zu in %s: result %d, error %.1e forward and %.1e back\n", passed ? "ok" : "failed", c->width,
         c->height, c->in_double ? "double" : "float", result, forward, back);
  deleteVkFFT(&plan);
  clReleaseMemObject(buffer);
  free(signal);
  free(single);
  return passed;
}

int main(int count, char **words) {
  cl_platform_id platform = NULL;
  if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL))
    return EXIT_FAILURE;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  bool passed = true;
  for (int i = 1; i < count; i++) {
    char *rest = NULL;
    Case c = {.width = strtoul(words[i], &rest, 10)};
    c.height = strtoul(rest + 1, &rest, 10);
    c.in_double = !strcmp(rest, "-double");
    passed &= run_case(&c);
  }
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
