/* Runs kernels from generator.js on the first device of any OpenCL platform.
 *
 * Usage: host OPTIONS JOBS. Each job in that file is a line "SEED GLOBAL_X GLOBAL_Y LOCAL_X LOCAL_Y LENGTH" and then
 * LENGTH bytes of source. A local size of 0 is none. Each gets a line of output: its seed and a hash of all that it
 * wrote, or an error. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { INPUT_WORDS = 40000, MAX_ITEMS = 256, BUFFER_COUNT = 4 };

static const size_t buffer_words[BUFFER_COUNT] = {INPUT_WORDS, (size_t)MAX_ITEMS * 8, MAX_ITEMS / 4, 4};
static cl_uint words[INPUT_WORDS];

typedef struct Job {
  size_t seed, global[2], local[2], length;
} Job;

static cl_int launch(cl_context context, cl_command_queue queue, cl_kernel kernel, const Job *job, cl_uint *hash) {
  cl_int status = CL_SUCCESS;
  cl_mem buffers[BUFFER_COUNT];
  cl_uint state = (cl_uint)job->seed;
  for (cl_uint i = 0; i < BUFFER_COUNT; i++) {
    for (size_t k = 0; k < buffer_words[i]; k++) {
      state = state * 1664525U + 1013904223U;
      words[k] = (state ^ state >> 16) >> (state >> 29) * 4;
    }
    buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, buffer_words[i] * 4, words, NULL);
    status |= clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
  }
  status |= clSetKernelArg(kernel, BUFFER_COUNT, job->local[0] * job->local[1] * 4 + 4, NULL);
  status |= clSetKernelArg(kernel, BUFFER_COUNT + 1, sizeof words[0], &words[0]);
  const size_t *local = job->local[0] ? job->local : NULL;
  if (!status) status = clEnqueueNDRangeKernel(queue, kernel, 2, NULL, job->global, local, 0, NULL, NULL);
  for (cl_uint i = 0; i < BUFFER_COUNT; i++) {
    if (!status) status = clEnqueueReadBuffer(queue, buffers[i], CL_TRUE, 0, buffer_words[i] * 4, words, 0, NULL, NULL);
    for (size_t k = 0; k < buffer_words[i]; k++) *hash = (*hash ^ *hash >> 15 ^ words[k]) * 16777619U;
    clReleaseMemObject(buffers[i]);
  }
  return status;
}

static void run(cl_context context, cl_device_id device, const Job *job, const char *source, const char *options) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, &job->length, NULL);
  cl_int status = clBuildProgram(program, 1, &device, options, NULL, NULL);
  cl_uint hash = 0;
  if (status) {
    static char log[1 << 22];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    (void)fprintf(stderr, "seed %zu: %s\n", job->seed, log);
  } else {
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "random", NULL);
    status = launch(context, queue, kernel, job, &hash);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
  }
  clReleaseProgram(program);
  if (status)
    printf("%zu error %d\n", job->seed, status);
  else
    printf("%zu %08x\n", job->seed, hash);
  (void)fflush(stdout);
}

static int read_job(FILE *jobs, Job *job) {
  char line[128];
  char *next = fgets(line, sizeof line, jobs);
  if (!next) return 0;
  size_t *fields[] = {&job->seed, &job->global[0], &job->global[1], &job->local[0], &job->local[1], &job->length};
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) *fields[i] = strtoul(next, &next, 10);
  return 1;
}

int main(int count, char **arguments) {
  cl_platform_id platform;
  cl_device_id device;
  if (count != 3 || clGetPlatformIDs(1, &platform, NULL) ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    return 1;
  FILE *jobs = fopen(arguments[2], "rb");
  if (!jobs) return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  static char source[1 << 20];
  for (Job job; read_job(jobs, &job) && job.length <= sizeof source && fread(source, job.length, 1, jobs);)
    run(context, device, &job, source, arguments[1]);
  clReleaseContext(context);
  return fclose(jobs);
}
