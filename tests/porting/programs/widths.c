/* Shares long, size_t and pointers with a kernel, and prints what comes back. */
#include "run.h"

typedef struct Node {
  char tag;
  struct Node *next;
  size_t count;
} Node;

static const char *source = "typedef struct Node { char tag; global struct Node *next; size_t count; } Node;"
                            "constant int t[] = {4, 5}; constant struct { char c; constant int *p; } s = {0, t + 1};"
                            "kernel void k(global size_t *out, global Node *nodes) {"
                            "  size_t i = get_global_id(0);"
                            "  nodes[i].next = nodes + 1 - i;"
                            "  nodes[i].count = i - 1;"
                            "  out[i] = i ? sizeof(Node) : *s.p + (nodes - (nodes + 7)) / 2;"
                            "}";

int main(void) {
  cl_device_id device = NULL;
  cl_uint bits = 0;
  clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  clGetDeviceInfo(device, CL_DEVICE_ADDRESS_BITS, sizeof bits, &bits, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  unsigned long out[2] = {0};
  Node nodes[2] = {{.next = (Node *)-1}, {.next = (Node *)-1}};
  cl_mem buffers[] = {clCreateBuffer(context, 0, sizeof out, NULL, NULL),
                      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof nodes, nodes, NULL)};
  for (cl_uint i = 0; i < 2; i++) clSetKernelArg(kernel, i, sizeof buffers[i], &buffers[i]);
  size_t two = 2;
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &two, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, buffers[0], CL_TRUE, 0, sizeof out, out, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, sizeof nodes, nodes, 0, NULL, NULL);
  printf("%u %lu %lu %zx %td %d\n", bits, out[0], out[1], nodes[0].count, nodes[0].next - nodes[1].next,
         (cl_ulong)(size_t)nodes[0].next >> 32 == 0);

  /* What does not fit 32 bits is refused, and never cut short. */
  size_t huge = bits == 64 ? (size_t)0x100000002 : 0xffffffff;
  cl_int status = CL_SUCCESS;
  clCreateBuffer(context, 0, huge, NULL, &status);
  printf("%d %d %d\n", status, clEnqueueNDRangeKernel(queue, kernel, 1, &huge, &two, NULL, 0, NULL, NULL),
         clEnqueueReadBuffer(queue, buffers[0], CL_TRUE, 0, huge, out, 0, NULL, NULL));
}
