/* Threads launch and wait in turn, with pauses around the time for which the device looks out for the next command. */
#include "host.h"

#include <pthread.h>

enum { THREADS = 2, TRIPS = 1000, LONGEST_PAUSE = 100000 };

static Host host;
static cl_program program;

static void *count_up(void *unused) {
  cl_command_queue queue = clCreateCommandQueue(host.context, host.device, 0, NULL);
  cl_kernel kernel = clCreateKernel(program, "increment", NULL);
  cl_uint count = 0;
  cl_mem counter = clCreateBuffer(host.context, CL_MEM_COPY_HOST_PTR, sizeof count, &count, NULL);
  OK(clSetKernelArg(kernel, 0, sizeof counter, &counter));
  for (cl_uint trip = 1; trip <= TRIPS; trip++) {
    for (volatile cl_uint pause = trip * 7919 % LONGEST_PAUSE; pause; pause--) continue;
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL));
    if (trip % 2) OK(clFinish(queue));
    if (trip % 4) continue;
    OK(clEnqueueReadBuffer(queue, counter, CL_TRUE, 0, sizeof count, &count, 0, NULL, NULL));
    EXPECT(count == trip);
  }
  return unused;
}

int main(void) {
  host = open_host(0);
  program = build_source(&host, "kernel void increment(global uint *count) { ++*count; }");
  count_up(NULL);
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) EXPECT(pthread_create(&threads[i], NULL, count_up, NULL) == 0);
  for (int i = 0; i < THREADS; i++) EXPECT(pthread_join(threads[i], NULL) == 0);
  puts("counted");
}
