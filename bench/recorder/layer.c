/* A layer for the system's OpenCL loader, which records the longest launch of each kernel that a native program runs.
 * The files are named $RECORD_AS<kernel>-<hash of the options>.launch. It serves programs that call from one thread. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../host/recording.h"

/* Launches of one kernel that are looked at. */
enum { MAX_TRIES = 6, MAX_KNOWN = 1 << 14, MAX_VALUE_SIZE = 256 };

typedef struct Argument {
  size_t size;
  bool is_local;
  unsigned char value[MAX_VALUE_SIZE];
} Argument;

typedef struct Kernel {
  cl_kernel handle;
  Argument arguments[MAX_RECORDED_ARGUMENTS];
} Kernel;

typedef struct Record {
  char path[512];
  int tries;
  double longest;
} Record;

static const cl_icd_dispatch *driver;
static cl_icd_dispatch layer;
static cl_mem buffers[MAX_KNOWN];
static Kernel *kernels[MAX_KNOWN];
static Record records[MAX_KNOWN];
static size_t buffer_count;

static Kernel *find_kernel(cl_kernel handle) {
  size_t i = 0;
  while (i < MAX_KNOWN - 1 && kernels[i] && kernels[i]->handle != handle) i++;
  if (!kernels[i]) kernels[i] = calloc(1, sizeof(Kernel));
  kernels[i]->handle = handle;
  return kernels[i];
}

static Record *find_record(const char *name, const char *options) {
  uint32_t hash = 0;
  while (*options) hash = hash * 31 + (uint8_t)*options++;
  Record wanted = {0};
  (void)snprintf(wanted.path, sizeof wanted.path, "%s%s-%04x.launch", getenv("RECORD_AS"), name, hash % 0xffff);
  Record *record = records;
  while (record < &records[MAX_KNOWN - 1] && record->tries && strcmp(record->path, wanted.path) != 0) record++;
  if (!record->tries) *record = wanted;
  return record;
}

static cl_mem buffer_in(const Argument *argument) {
  for (size_t i = 0; i < MAX_KNOWN && buffers[i] && argument->size == sizeof(cl_mem) && !argument->is_local; i++)
    if (memcmp(&buffers[i], argument->value, sizeof(cl_mem)) == 0) return buffers[i];
  return NULL;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
  cl_mem buffer = driver->clCreateBuffer(context, flags, size, host, status);
  if (buffer) buffers[buffer_count++ % MAX_KNOWN] = buffer;
  return buffer;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  if (index < MAX_RECORDED_ARGUMENTS && (!value || size <= MAX_VALUE_SIZE)) {
    Argument *argument = &find_kernel(kernel)->arguments[index];
    *argument = (Argument){.size = size, .is_local = !value};
    if (value) memcpy(argument->value, value, size);
  }
  return driver->clSetKernelArg(kernel, index, size, value);
}

static void write_field(FILE *file, const void *bytes, size_t size) {
  (void)fwrite(&(uint32_t){(uint32_t)size}, sizeof(uint32_t), 1, file);
  (void)fwrite(bytes, 1, size, file);
}

static void *read_buffer(cl_command_queue queue, cl_mem buffer, size_t *size) {
  driver->clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof *size, size, NULL);
  void *bytes = malloc(*size);
  driver->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, *size, bytes, 0, NULL, NULL);
  return bytes;
}

static void write_arguments(FILE *file, cl_command_queue queue, const Argument *arguments, uint32_t count,
                            void *const *before) {
  for (uint32_t i = 0; i < count; i++) {
    const Argument *argument = &arguments[i];
    cl_mem buffer = buffer_in(argument);
    uint32_t first = 0;
    while (buffer && buffer_in(&arguments[first]) != buffer) first++;
    RecordedKind kind = argument->is_local ? RECORDED_LOCAL
                        : !buffer          ? RECORDED_VALUE
                        : first < i        ? RECORDED_ALIAS
                                           : RECORDED_BUFFER;
    write_field(file, &(RecordedArgument){kind, buffer ? first : (uint32_t)argument->size}, sizeof(RecordedArgument));
    if (kind == RECORDED_VALUE) write_field(file, argument->value, argument->size);
    if (kind != RECORDED_BUFFER) continue;
    size_t size;
    void *after = read_buffer(queue, buffer, &size);
    write_field(file, before[i], size);
    write_field(file, after, memcmp(before[i], after, size) != 0 ? size : 0);
    free(after);
  }
}

static double seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *waits,
                     cl_event *event) {
  static char source[1 << 22], options[1 << 16], name[256];
  cl_program program;
  cl_device_id device;
  RecordedRange range = {.dimensions = dimensions};
  driver->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
  driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  driver->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof range.argument_count, &range.argument_count, NULL);
  driver->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
  driver->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options, NULL);
  Record *record = find_record(name, options);
  if (record->tries++ >= MAX_TRIES || range.argument_count > MAX_RECORDED_ARGUMENTS)
    return driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count, waits, event);

  const Argument *arguments = find_kernel(kernel)->arguments;
  void *before[MAX_RECORDED_ARGUMENTS] = {0};
  if (wait_count) driver->clWaitForEvents(wait_count, waits);
  for (uint32_t i = 0; i < range.argument_count; i++)
    if (buffer_in(&arguments[i])) before[i] = read_buffer(queue, buffer_in(&arguments[i]), &(size_t){0});
  double start = seconds();
  cl_int status = driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, 0, NULL, event);
  driver->clFinish(queue);
  /* A first launch may include compiling, so any later one replaces it. */
  double time = record->tries == 1 ? 0 : seconds() - start;
  FILE *file = status == CL_SUCCESS && time >= record->longest ? fopen(record->path, "wb") : NULL;
  if (file) {
    record->longest = time;
    for (uint32_t d = 0; d < dimensions; d++) {
      range.offset[d] = offset ? (uint32_t)offset[d] : 0;
      range.global[d] = (uint32_t)global[d];
      range.local[d] = local ? (uint32_t)local[d] : 0;
    }
    driver->clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL);
    write_field(file, source, strlen(source) + 1);
    write_field(file, options, strlen(options) + 1);
    write_field(file, name, strlen(name) + 1);
    write_field(file, &range, sizeof range);
    write_arguments(file, queue, arguments, range.argument_count, before);
    (void)fclose(file);
  }
  for (uint32_t i = 0; i < range.argument_count; i++) free(before[i]);
  return status;
}

cl_int clGetLayerInfo(cl_layer_info query, size_t size, void *value, size_t *size_out) {
  if (query != CL_LAYER_API_VERSION || (value && size < sizeof(cl_layer_api_version))) return CL_INVALID_VALUE;
  if (value) *(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
  if (size_out) *size_out = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

/* The loader passes on every call for which the layer has no entry. */
cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *next, cl_uint *count_out, const cl_icd_dispatch **table) {
  if (!getenv("RECORD_AS")) return CL_INVALID_VALUE;
  driver = next;
  layer.clCreateBuffer = create_buffer;
  layer.clSetKernelArg = set_argument;
  layer.clEnqueueNDRangeKernel = launch;
  *table = &layer;
  *count_out = count < sizeof layer / sizeof(void *) ? count : sizeof layer / sizeof(void *);
  return CL_SUCCESS;
}
