#include "bench.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* From OpenCL 2.1. */
extern cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *status);

void check(cl_int status, const char *what) {
  if (status == CL_SUCCESS) return;
  (void)fprintf(stderr, "%s failed with %d\n", what, status);
  exit(EXIT_FAILURE);
}

void *allocate(size_t size) {
  void *bytes = calloc(1, size);
  check(bytes ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "calloc");
  return bytes;
}

double now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static struct {
  char path[1024];
  unsigned char bytes[1 << 20];
  size_t size;
} program_file;

void read_program(Bench *b, const char *name) {
  char *path = program_file.path;
  (void)snprintf(path, sizeof program_file.path, "%s/%s.%s", b->folder, name, b->extension);
  FILE *file = fopen(path, "rb");
  if (!file) {
    perror(path);
    exit(EXIT_FAILURE);
  }
  program_file.size = fread(program_file.bytes, 1, sizeof program_file.bytes, file);
  (void)fclose(file);
}

static cl_program create_program(Bench *b) {
  unsigned char *bytes = program_file.bytes;
  size_t size = program_file.size;
  cl_int status = CL_SUCCESS;
  cl_program program = NULL;
  if (strcmp(b->extension, "cl") == 0)
    program = clCreateProgramWithSource(b->context, 1, (const char *[]){(char *)bytes}, &size, &status);
  else if (strcmp(b->extension, "spv") == 0)
    program = clCreateProgramWithIL(b->context, bytes, size, &status);
  else
    program = clCreateProgramWithBinary(b->context, 1, &b->device, &size, (const unsigned char *[]){bytes}, 0, &status);
  check(status, program_file.path);
  return program;
}

void build_program(Bench *b, const char *options) {
  cl_int status = clBuildProgram(b->program, 1, &b->device, options, NULL, NULL);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    static char log[1 << 16];
    clGetProgramBuildInfo(b->program, b->device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    (void)fputs(log, stderr);
  }
  check(status, "clBuildProgram");
}

void build(Bench *b, const char *options) {
  b->program = create_program(b);
  build_program(b, options);
  b->random_state = 1;
}

void run_steps(Bench *b) {
  for (const Step *step = b->steps; step < b->steps + b->step_count; step++) {
    const size_t global[] = {step->global.x, step->global.y, step->global.z};
    const size_t local[] = {step->local.x, step->local.y, step->local.z};
    cl_uint dimensions = 1 + (global[1] != 0) + (global[2] != 0);
    check(clEnqueueNDRangeKernel(b->queue, step->kernel, dimensions, NULL, global, *local ? local : NULL, 0, 0, 0),
          "clEnqueueNDRangeKernel");
  }
}

void clear(Bench *b) {
  while (b->step_count) clReleaseKernel(b->steps[--b->step_count].kernel);
  while (b->buffer_count) clReleaseMemObject(b->buffers[--b->buffer_count]);
  clReleaseProgram(b->program);
}

uint32_t random_bits(Bench *b) {
  b->random_state ^= b->random_state << 13;
  b->random_state ^= b->random_state >> 17;
  b->random_state ^= b->random_state << 5;
  return b->random_state;
}

float random_float(Bench *b, float low, float high) {
  return (float)(low + (double)(high - low) * (random_bits(b) >> 8) / (1 << 24));
}

cl_mem upload(Bench *b, void *data, size_t size) {
  cl_int status = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(b->context, CL_MEM_READ_WRITE, size, NULL, &status);
  check(status, "clCreateBuffer");
  check(clEnqueueWriteBuffer(b->queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL), "clEnqueueWriteBuffer");
  free(data);
  return b->buffers[b->buffer_count++] = buffer;
}

cl_mem upload_image(Bench *b, void *data, size_t side, cl_mem_flags access) {
  cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = side, .image_height = side};
  cl_int status = CL_SUCCESS;
  cl_mem image = clCreateImage(b->context, access, &format, &shape, NULL, &status);
  check(status, "clCreateImage");
  check(clEnqueueWriteImage(b->queue, image, CL_TRUE, (size_t[3]){0}, (size_t[]){side, side, 1}, 0, 0, data, 0, 0, 0),
        "clEnqueueWriteImage");
  free(data);
  return b->buffers[b->buffer_count++] = image;
}

cl_mem zeros(Bench *b, size_t size) { return upload(b, allocate(size), size); }

cl_mem random_floats(Bench *b, size_t count, float low, float high) {
  float *values = allocate(count * sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = random_float(b, low, high);
  return upload(b, values, count * sizeof *values);
}

void *random_bytes(Bench *b, size_t size) {
  uint32_t *words = allocate(size);
  for (size_t i = 0; i < size / sizeof *words; i++) words[i] = random_bits(b);
  return words;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, char type, va_list *values) {
  switch (type) {
  case 'm': return clSetKernelArg(kernel, index, sizeof(cl_mem), &(cl_mem){va_arg(*values, cl_mem)});
  case 'i': return clSetKernelArg(kernel, index, sizeof(cl_int), &(cl_int){va_arg(*values, int)});
  case 'z': return clSetKernelArg(kernel, index, sizeof(cl_uint), &(cl_uint){(cl_uint)va_arg(*values, size_t)});
  case 'f': return clSetKernelArg(kernel, index, sizeof(cl_float), &(cl_float){(float)va_arg(*values, double)});
  default: return clSetKernelArg(kernel, index, va_arg(*values, size_t), NULL);
  }
}

void add_step(Bench *b, const char *kernel, Range global, Range local, const char *types, ...) {
  cl_int status = CL_SUCCESS;
  Step *step = &b->steps[b->step_count++];
  *step = (Step){clCreateKernel(b->program, kernel, &status), global, local};
  check(status, "clCreateKernel");
  va_list values;
  va_start(values, types);
  for (cl_uint i = 0; types[i]; i++) check(set_argument(step->kernel, i, types[i], &values), "clSetKernelArg");
  va_end(values);
}

void set_result(Bench *b, cl_mem result, Element element) {
  b->result = result;
  b->result_element = element;
}
