/* What a program may do in a page, with or without threads. It asks for a GPU, as many do. */
#include "run.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

static cl_context context;
static cl_command_queue queue;
static cl_mem buffer;
static volatile int has_called_back;

static void open_device(void) {
  cl_device_id device = NULL;
  if (clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 1, &device, NULL))
    clGetDeviceIDs(NULL, CL_DEVICE_TYPE_CPU, 1, &device, NULL);
  else
    puts("found a GPU");
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  buffer = clCreateBuffer(context, 0, 1, NULL, NULL);
}

static cl_event fill(const char *byte) {
  cl_event event = NULL;
  clEnqueueFillBuffer(queue, buffer, byte, 1, 0, 1, 0, NULL, &event);
  return event;
}

static void print_buffer(void) {
  char byte = '?';
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 1, &byte, 0, NULL, NULL);
  printf("at exit: %c", byte);
}

static void CL_CALLBACK call_back(cl_event event, cl_int status, void *unused) { has_called_back = 1; }

static const char *contents(const char *path) {
  static char text[256];
  struct stat status;
  FILE *file = stat(path, &status) ? NULL : fopen(path, "rb");
  if (!file) return "absent";
  text[fread(text, 1, (size_t)status.st_size, file)] = '\0';
  fclose(file);
  return text;
}

int main(int count, char **args) {
  open_device();
  atexit(print_buffer);
  cl_event event = fill("a");
  for (cl_int status = CL_QUEUED; status > CL_COMPLETE;)
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  clSetEventCallback(fill("b"), CL_COMPLETE, call_back, NULL);
  while (!has_called_back) usleep(1000);
  print_answer(contents("kernels/k.cl"), "-I include");
  for (int i = 1; i < count; i++) puts(contents(args[i]));
  return 5;
}
