/* The set-up that the C test programs of the kernels and the devices share. They use the first device. */
#ifndef TESTS_DEVICES_HOST_H
#define TESTS_DEVICES_HOST_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) expect((call) == CL_SUCCESS, #call, __LINE__)

static inline void expect(int holds, const char *text, int line) {
  if (holds) return;
  (void)fprintf(stderr, "line %d failed: %s\n", line, text);
  exit(EXIT_FAILURE);
}

typedef struct Host {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
} Host;

static inline Host open_host(cl_command_queue_properties properties) {
  Host host = {0};
  cl_platform_id platform = NULL;
  OK(clGetPlatformIDs(1, &platform, NULL));
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &host.device, NULL));
  host.context = clCreateContext(NULL, 1, &host.device, NULL, NULL, NULL);
  host.queue = clCreateCommandQueue(host.context, host.device, properties, NULL);
  EXPECT(host.queue != NULL);
  return host;
}

static inline cl_program build_source(const Host *host, const char *source) {
  cl_program program = clCreateProgramWithSource(host->context, 1, &source, NULL, NULL);
  OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  return program;
}

/* Seeded. */
static inline uint32_t random_below(uint32_t limit) {
  static uint64_t state = 1;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (uint32_t)((state >> 32) * limit >> 32);
}

#endif
