/* Runs a launch that was recorded from another program. Its buffers are put back before each run, off the clock. */
#include "bench.h"
#include "recording.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 7, WARM_UP_MS = 60, CASE_MS = 300 };

typedef struct Field {
  void *bytes;
  uint32_t size;
} Field;

typedef struct RecordedBuffer {
  cl_mem memory;
  Field before, after;
} RecordedBuffer;

typedef struct Recording {
  cl_kernel kernel;
  RecordedRange range;
  RecordedBuffer buffers[MAX_RECORDED_ARGUMENTS];
} Recording;

static Field read_field(FILE *file) {
  Field field = {0};
  bool is_whole = fread(&field.size, sizeof field.size, 1, file) == 1;
  field.bytes = allocate((size_t)field.size + 1);
  is_whole &= fread(field.bytes, 1, field.size, file) == field.size;
  check(is_whole ? CL_SUCCESS : CL_INVALID_VALUE, "reading a recording");
  return field;
}

static void read_struct(FILE *file, void *into, size_t size) {
  Field field = read_field(file);
  check(field.size == size ? CL_SUCCESS : CL_INVALID_VALUE, "reading a recording");
  memcpy(into, field.bytes, size);
  free(field.bytes);
}

static void put_back(Bench *b, const RecordedBuffer *buffer) {
  const Field *before = &buffer->before;
  check(clEnqueueWriteBuffer(b->queue, buffer->memory, CL_TRUE, 0, before->size, before->bytes, 0, NULL, NULL),
        "clEnqueueWriteBuffer");
}

static cl_int read_argument(Bench *b, FILE *file, Recording *r, cl_uint index) {
  RecordedArgument argument;
  read_struct(file, &argument, sizeof argument);
  if (argument.kind == RECORDED_LOCAL) return clSetKernelArg(r->kernel, index, argument.number, NULL);
  if (argument.kind == RECORDED_VALUE) {
    Field value = read_field(file);
    cl_int status = clSetKernelArg(r->kernel, index, value.size, value.bytes);
    free(value.bytes);
    return status;
  }
  RecordedBuffer *buffer = &r->buffers[argument.number % MAX_RECORDED_ARGUMENTS];
  if (argument.kind == RECORDED_BUFFER) {
    buffer->before = read_field(file);
    buffer->after = read_field(file);
    buffer->memory = clCreateBuffer(b->context, CL_MEM_READ_WRITE, buffer->before.size, NULL, NULL);
    put_back(b, buffer);
  }
  return clSetKernelArg(r->kernel, index, sizeof(cl_mem), &buffer->memory);
}

static double time_launch(Bench *b, const Recording *r) {
  size_t offset[3], global[3], local[3];
  for (int d = 0; d < 3; d++) {
    offset[d] = r->range.offset[d];
    global[d] = r->range.global[d];
    local[d] = r->range.local[d];
  }
  for (const RecordedBuffer *buffer = r->buffers; buffer < r->buffers + MAX_RECORDED_ARGUMENTS; buffer++)
    if (buffer->after.size) put_back(b, buffer);
  double start = now_ms();
  check(
      clEnqueueNDRangeKernel(b->queue, r->kernel, r->range.dimensions, offset, global, *local ? local : NULL, 0, 0, 0),
      "clEnqueueNDRangeKernel");
  check(clFinish(b->queue), "clFinish");
  return now_ms() - start;
}

static bool is_near(double x, double y) { return fabs(x - y) <= 1e-3 * (fabs(x) + fabs(y)) + 1e-4; }

/* The types are unknown, so eight bytes agree if they are near as a double, as floats or as bytes. */
static bool agrees(const uint8_t *x, const uint8_t *y) {
  union {
    double whole;
    float halves[2];
  } a, b;
  memcpy(&a, x, sizeof a);
  memcpy(&b, y, sizeof b);
  bool as_bytes = true;
  for (int i = 0; i < 8; i++) as_bytes &= abs(x[i] - y[i]) <= 1;
  bool is_tiny = !(fabs(b.whole) > 1e-300);
  return as_bytes || (!is_tiny && (is_near(a.whole, b.whole) ||
                                   (is_near(a.halves[0], b.halves[0]) && is_near(a.halves[1], b.halves[1]))));
}

/* As one block of a digest, whose sum counts the places that differ from the recording. */
static void print_differences(Bench *b, const Recording *r) {
  size_t differing = 0, total = 1;
  for (const RecordedBuffer *buffer = r->buffers; buffer < r->buffers + MAX_RECORDED_ARGUMENTS; buffer++) {
    if (!buffer->after.size) continue;
    uint8_t *bytes = allocate(buffer->after.size);
    check(clEnqueueReadBuffer(b->queue, buffer->memory, CL_TRUE, 0, buffer->after.size, bytes, 0, NULL, NULL),
          "reading the result");
    for (size_t at = 0; at + 8 <= buffer->after.size; at += 8, total++)
      differing += !agrees(bytes + at, (uint8_t *)buffer->after.bytes + at);
    free(bytes);
  }
  printf("\"tolerance\":0.001,\"blocks\":[[%zu,%zu]]", differing, total);
}

void measure_recorded(Bench *b, const char *name) {
  char path[1024];
  (void)snprintf(path, sizeof path, "%s/%s.launch", b->folder, name);
  FILE *file = fopen(path, "rb");
  check(file ? CL_SUCCESS : CL_INVALID_VALUE, path);
  Field source = read_field(file), options = read_field(file), kernel_name = read_field(file);
  Recording r = {0};
  read_struct(file, &r.range, sizeof r.range);
  double start = now_ms();
  b->program = clCreateProgramWithSource(b->context, 1, (const char *[]){source.bytes}, NULL, NULL);
  build_program(b, options.bytes);
  double build_time = now_ms() - start;
  r.kernel = clCreateKernel(b->program, kernel_name.bytes, NULL);
  for (cl_uint i = 0; i < r.range.argument_count; i++) check(read_argument(b, file, &r, i), "clSetKernelArg");
  (void)fclose(file);

  double first = time_launch(b, &r);
  printf("{\"name\":\"%s\",\"build\":%.6g,\"first\":%.6g,\"times\":[", name, build_time, first);
  for (start = now_ms(); now_ms() - start < WARM_UP_MS;) time_launch(b, &r);
  start = now_ms();
  for (int i = 0; i < SAMPLES && now_ms() - start < CASE_MS; i++) printf("%s%.6g", i ? "," : "", time_launch(b, &r));
  printf("],");
  print_differences(b, &r);
  printf("}\n");

  for (RecordedBuffer *buffer = r.buffers; buffer < r.buffers + MAX_RECORDED_ARGUMENTS; buffer++) {
    if (buffer->memory) clReleaseMemObject(buffer->memory);
    free(buffer->before.bytes);
    free(buffer->after.bytes);
  }
  clReleaseKernel(r.kernel);
  clReleaseProgram(b->program);
  free(source.bytes);
  free(options.bytes);
  free(kernel_name.bytes);
}
