/* Shared virtual memory and device addresses. */
#include "check.h"

typedef struct Node {
  struct Node *next;
  cl_int value;
} Node;

static const char sum_list[] =
    "typedef struct Node { global struct Node *next; int value; } Node;"
    "kernel void k(global Node *head) {"
    "  for (global Node *node = head->next; node; node = node->next) head->value += node->value;"
    "}";

TEST(svm_exists_only_on_the_cpu_device) {
  cl_int code = is_cpu ? CL_SUCCESS : CL_INVALID_OPERATION;
  void *block = clSVMAlloc(context, 0, 64, 0);
  EQUAL(block != NULL, is_cpu);
  void *pointer = is_cpu ? block : info_text;
  cl_kernel kernel = new_kernel(sum_list, NULL);
  EQUAL(clSetKernelArgSVMPointer(kernel, 0, pointer), code);
  EQUAL(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof pointer, (void *)&pointer), code);
  EQUAL(clEnqueueSVMMemFill(queue, pointer, "a", 1, 64, NO_EVENTS), code);
  EQUAL(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, pointer, 64, NO_EVENTS), code);
  EQUAL(clEnqueueSVMUnmap(queue, pointer, NO_EVENTS), code);
  EQUAL(clEnqueueSVMMigrateMem(queue, 1, (const void **)&pointer, NULL, 0, NO_EVENTS), code);
  EQUAL(clEnqueueSVMMemcpy(queue, CL_TRUE, info_text + 64, pointer, 64, NO_EVENTS), code);
  if (is_cpu) EQUAL(info_text[127], 'a');
  EQUAL(clEnqueueSVMFree(queue, 1, &pointer, NULL, NULL, NO_EVENTS), code);
}

TEST_ON(CPU_DEVICE, kernels_follow_the_hosts_pointers) {
  Node *coarse = clSVMAlloc(context, 0, 2 * sizeof(Node), 0), system = {NULL, 100};
  Node *fine = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, sizeof(Node), 4096);
  EQUAL((uintptr_t)fine % 4096, 0);
  *fine = (Node){&system, 10};
  OK(clEnqueueSVMMemcpy(queue, CL_TRUE, coarse + 1, &(Node){fine, 1}, sizeof(Node), NO_EVENTS));
  cl_kernel kernel = new_kernel(sum_list, NULL);
  OK(clSetKernelArgSVMPointer(kernel, 0, coarse + 1));
  run_kernel(queue, kernel, 1);
  cl_mem wrapper = MADE(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof(Node), coarse + 1, &error));
  CHECK(INFO(cl_bool, clGetMemObjectInfo, wrapper, CL_MEM_USES_SVM_POINTER));
  EQUAL(read_int(wrapper, sizeof(void *) / sizeof(cl_int)), 111);
  REFUSED(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 2 * sizeof(Node), coarse + 1, &error), CL_INVALID_BUFFER_SIZE);
  release(wrapper);
  clSVMFree(context, coarse);
  clSVMFree(context, fine);
}

static void CL_CALLBACK free_and_count(cl_command_queue on, cl_uint count, void *pointers[], void *counter) {
  CHECK(on == queue);
  for (cl_uint i = 0; i < count; i++) clSVMFree(context, pointers[i]);
  *(atomic_int *)counter = (int)count;
}

TEST_ON(CPU_DEVICE, bad_svm_use_is_refused) {
  CHECK(!clSVMAlloc(context, 0, 0, 0));
  CHECK(!clSVMAlloc(context, 0, SIZE_MAX, 0));
  CHECK(!clSVMAlloc(context, 0, 4, 3));
  CHECK(!clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 4, 0));
  CHECK(!clSVMAlloc(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, 0));
  char *block = clSVMAlloc(context, 0, 64, 0);
  EQUAL(clEnqueueSVMMemcpy(queue, CL_TRUE, block, block + 4, 5, NO_EVENTS), CL_MEM_COPY_OVERLAP);
  EQUAL(clEnqueueSVMMemcpy(queue, CL_TRUE, block + 60, info_text, 5, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueSVMMemFill(queue, block + 2, info_text, 4, 4, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, block, 0, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueSVMUnmap(queue, NULL, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueSVMMigrateMem(queue, 1, (const void **)&block, SIZES(65), 0, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueSVMFree(queue, 1, NULL, NULL, NULL, NO_EVENTS), CL_INVALID_VALUE);
  cl_kernel kernel = new_kernel("kernel void k(int x) {}", NULL);
  EQUAL(clSetKernelArgSVMPointer(kernel, 0, block), CL_INVALID_ARG_VALUE);
  EQUAL(clSetKernelExecInfo(kernel, 1, 4, block), CL_INVALID_VALUE);
  clSVMFree(context, block + 1);
  CONTAINS(last_report, "clSVMFree: the pointer is not");
  atomic_int freed = 0;
  OK(clEnqueueSVMFree(queue, 1, (void **)&block, free_and_count, &freed, NO_EVENTS));
  await_count(&freed, 1);
}

TEST_ON(BOTH_DEVICES, device_addresses_see_what_the_gpu_wrote) {
  const cl_mem_properties properties[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0};
  cl_mem buffers[2];
  cl_mem_device_address_ext addresses[2][2];
  for (int i = 0; i < 2; i++) {
    buffers[i] = MADE(clCreateBufferWithProperties(context, properties, 0, 2 * sizeof(Node), NULL, &error));
    OK(clGetMemObjectInfo(buffers[i], CL_MEM_DEVICE_ADDRESS_EXT, sizeof *addresses, addresses[i], NULL));
  }
  const Node head = {(Node *)(uintptr_t)addresses[1][0], 1}, tail = {NULL, 20};
  OK(clEnqueueWriteBuffer(gpu_queue, buffers[0], CL_TRUE, sizeof head, sizeof head, &head, NO_EVENTS));
  OK(clEnqueueWriteBuffer(gpu_queue, buffers[1], CL_TRUE, 0, sizeof tail, &tail, NO_EVENTS));
  cl_kernel kernel = new_kernel(sum_list, NULL);
  OK(clSetKernelArgDevicePointerEXT(kernel, 0, addresses[0][0] + sizeof head));
  OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, sizeof **addresses, addresses[1]));
  run_kernel(queue, kernel, 1);
  EQUAL(read_int(buffers[0], (sizeof head + sizeof(void *)) / sizeof(cl_int)), 21);
  EQUAL(clEnqueueTask(gpu_queue, kernel, NO_EVENTS), CL_INVALID_OPERATION);
  EQUAL(clGetMemObjectInfo(new_buffer(4, NULL), CL_MEM_DEVICE_ADDRESS_EXT, 0, NULL, NULL), CL_INVALID_OPERATION);
}
