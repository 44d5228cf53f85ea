#include "check.h"

cl_program new_program(const char *source) {
  return MADE(clCreateProgramWithSource(context, 1, &source, NULL, &error));
}

cl_program built_program(const char *source, const char *options) {
  cl_program program = new_program(source);
  OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
  return program;
}

cl_kernel new_kernel(const char *source, const char *options) {
  cl_program program = built_program(source, options);
  return MADE(clCreateKernel(program, "k", &error));
}

cl_mem new_buffer(size_t size, const void *contents) {
  return MADE(clCreateBuffer(context, contents ? CL_MEM_COPY_HOST_PTR : 0, size, (void *)contents, &error));
}

cl_mem new_sub_buffer(cl_mem parent, size_t origin, size_t size) {
  cl_buffer_region region = {origin, size};
  return MADE(clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error));
}

cl_command_queue new_queue(cl_command_queue_properties flags) {
  return MADE(clCreateCommandQueue(context, device, flags, &error));
}

cl_event new_user_event(void) { return MADE(clCreateUserEvent(context, &error)); }

void run_kernel(cl_command_queue on, cl_kernel kernel, size_t global_size) {
  OK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &global_size, NULL, NO_EVENTS));
}

void read_buffer(cl_mem buffer, size_t size, void *to) {
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, to, NO_EVENTS));
}

cl_int read_int(cl_mem buffer, size_t index) {
  cl_int value = -12345;
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value, NO_EVENTS));
  return value;
}

cl_int status_of(cl_event event) { return INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS); }

uint32_t next_random(uint32_t *state) {
  *state ^= *state << 13;
  *state ^= *state >> 17;
  *state ^= *state << 5;
  return *state;
}

void fill_random(void *bytes, size_t size, uint32_t seed) {
  for (size_t i = 0; i < size; i++) ((uint8_t *)bytes)[i] = next_random(&seed) >> 8;
}
