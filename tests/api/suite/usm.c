/* Unified shared memory, and pointers to a program's variables. */
#include "check.h"

#define ALLOCATION_INFO(Type, pointer, name) INFO(Type, EXT(clGetMemAllocInfoINTEL), context, pointer, name)

static void *on_device(cl_device_id home, size_t size) {
  void *pointer = EXT(clDeviceMemAllocINTEL)(context, home, NULL, size, 0, &error);
  OK(error);
  return pointer;
}

static cl_int copy(void *to, const void *from, size_t size) {
  return EXT(clEnqueueMemcpyINTEL)(queue, CL_TRUE, to, from, size, NO_EVENTS);
}

static void set_pointer(cl_kernel kernel, cl_uint index, const void *pointer) {
  OK(EXT(clSetKernelArgMemPointerINTEL)(kernel, index, pointer));
}

static void allow_indirect_access(cl_kernel kernel) {
  const cl_kernel_exec_info kinds[] = {CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                       CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                       CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL};
  for (size_t i = 0; i < (is_cpu ? COUNT_OF(kinds) : 1); i++)
    OK(clSetKernelExecInfo(kernel, kinds[i], sizeof(cl_bool), &(cl_bool){CL_TRUE}));
}

static void free_unified(void *pointer) { OK(EXT(clMemBlockingFreeINTEL)(context, pointer)); }

TEST(device_allocations_are_arguments_at_any_offset) {
  enum { SIZE = 512, ITEMS = 8 };
  cl_kernel kernel = new_kernel("kernel void k(global uint *words, global uchar *bytes, global const uint *from) {"
                                "  size_t i = get_global_id(0);"
                                "  vstore4(vload4(i, from) + from[-1], i, words);"
                                "  vstore4(vload4(i, bytes) + (uchar)1, i, bytes);"
                                "}",
                                NULL);
  allow_indirect_access(kernel);
  cl_uchar *first = on_device(device, SIZE);
  cl_uint *second = on_device(device, SIZE), model[SIZE / 4], source[SIZE / 4], actual[SIZE / 4];
  fill_random(model, SIZE, 1);
  fill_random(source, SIZE, 2);
  OK(copy(first, model, SIZE) | copy(second, source, SIZE));
  for (size_t shift = 0; shift < 5; shift++) {
    set_pointer(kernel, 0, first + 4 * shift);
    set_pointer(kernel, 1, first + 256 + shift);
    set_pointer(kernel, 2, second + 4 + shift);
    run_kernel(queue, kernel, ITEMS);
    for (size_t i = 0; i < 4 * ITEMS; i++) {
      model[shift + i] = source[4 + shift + i] + source[3 + shift];
      ((cl_uchar *)model)[256 + shift + i]++;
    }
    OK(copy(actual, first, SIZE));
    SAME_BYTES(actual, model, SIZE);
  }
  free_unified(first);
  free_unified(second);
}

TEST(a_pointer_to_the_end_of_an_allocation_leads_back_into_it) {
  enum { ITEMS = 64 };
  cl_kernel kernel = new_kernel("kernel void k(global int *begin, global int *end) {"
                                "  end[-1 - (int)get_global_id(0)] = end - begin + get_global_id(0);"
                                "}",
                                NULL);
  cl_int *memory = on_device(device, 4 * ITEMS), values[ITEMS];
  set_pointer(kernel, 0, memory);
  set_pointer(kernel, 1, memory + ITEMS);
  run_kernel(queue, kernel, ITEMS);
  OK(copy(values, memory, sizeof values));
  for (int i = 0; i < ITEMS; i++) EQUAL(values[i], 2 * ITEMS - 1 - i);
  free_unified(memory);
}

TEST(unified_commands_have_their_own_types) {
  char *memory = on_device(device, 64), text[9] = "";
  cl_event *events[] = {kept_event(), kept_event()};
  OK(EXT(clEnqueueMemFillINTEL)(queue, memory, "ab", 2, 64, 0, NULL, events[0]));
  OK(EXT(clEnqueueMemFillINTEL)(queue, memory + 1, "x", 1, 2, NO_EVENTS));
  OK(EXT(clEnqueueMemcpyINTEL)(queue, CL_FALSE, memory + 33, memory, 4, 0, NULL, events[1]));
  OK(copy(text, memory + 31, 8));
  SAME_TEXT(text, "baaxxbba");
  for (int i = 0; i < 2; i++)
    EQUAL(INFO(cl_uint, clGetEventInfo, *events[i], CL_EVENT_COMMAND_TYPE), CL_COMMAND_MEMFILL_INTEL + i);
  free_unified(memory);
}

TEST(an_allocation_answers_for_each_of_its_bytes) {
  char *memory = on_device(device, 64), text[9] = "";
  EQUAL(ALLOCATION_INFO(cl_uint, memory + 63, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_DEVICE_INTEL);
  CHECK(ALLOCATION_INFO(void *, memory + 63, CL_MEM_ALLOC_BASE_PTR_INTEL) == memory);
  EQUAL(ALLOCATION_INFO(size_t, memory, CL_MEM_ALLOC_SIZE_INTEL), 64);
  CHECK(ALLOCATION_INFO(cl_device_id, memory, CL_MEM_ALLOC_DEVICE_INTEL) == device);
  EQUAL(ALLOCATION_INFO(cl_uint, text, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
  free_unified(memory);
  EQUAL(ALLOCATION_INFO(cl_uint, memory, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
}

TEST_ON(CPU_DEVICE, a_shared_allocation_migrates) {
  cl_int *memory = EXT(clSharedMemAllocINTEL)(context, device, NULL, 64, 0, &error);
  cl_event *done = kept_event();
  *memory = 5;
  OK(EXT(clEnqueueMigrateMemINTEL)(queue, memory, 64, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, done));
  EQUAL(EXT(clEnqueueMigrateMemINTEL)(queue, memory, 64, 1 << 9, NO_EVENTS), CL_INVALID_VALUE);
  OK(EXT(clEnqueueMigrateMemINTEL)(queue, memory, 64, 0, NO_EVENTS));
  OK(clFinish(queue));
  EQUAL(INFO(cl_uint, clGetEventInfo, *done, CL_EVENT_COMMAND_TYPE), CL_COMMAND_MIGRATEMEM_INTEL);
  EQUAL(*memory, 5);
  free_unified(memory);
}

/* The specification has hints for shared allocations only, and no advice at all. */
OWN_TEST(hints_change_nothing_in_a_device_allocation) {
  char *memory = on_device(device, 64), text[4] = "";
  cl_event *events[] = {kept_event(), kept_event()};
  OK(EXT(clEnqueueMemsetINTEL)(queue, memory + 1, 'x', 2, NO_EVENTS));
  OK(EXT(clEnqueueMigrateMemINTEL)(queue, memory, 64, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, events[0]));
  OK(EXT(clEnqueueMemAdviseINTEL)(queue, memory, 64, 0, 0, NULL, events[1]));
  OK(copy(text, memory + 1, 3));
  SAME_TEXT(text, "xx");
  for (int i = 0; i < 2; i++)
    EQUAL(INFO(cl_uint, clGetEventInfo, *events[i], CL_EVENT_COMMAND_TYPE), CL_COMMAND_MIGRATEMEM_INTEL + i);
  free_unified(memory);
}

static const char follow_source[] = "typedef struct { global int *to; } Link;"
                                    "kernel void k(global Link *links) { *links[get_global_id(0)].to += 5; }";

TEST_ON(CPU_DEVICE, kernels_follow_pointers_into_each_kind_of_allocation) {
  const cl_mem_properties_intel flags[] = {CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_WRITE_COMBINED_INTEL, 0};
  cl_int *host = EXT(clHostMemAllocINTEL)(context, flags, 8, 64, &error), *own = on_device(device, 8), value = 30;
  cl_int *shared = EXT(clSharedMemAllocINTEL)(context, NULL, NULL, 8, 0, &error);
  EQUAL(ALLOCATION_INFO(cl_uint, host, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_HOST_INTEL);
  EQUAL(ALLOCATION_INFO(cl_ulong, host, CL_MEM_ALLOC_FLAGS_INTEL), CL_MEM_ALLOC_WRITE_COMBINED_INTEL);
  EQUAL(ALLOCATION_INFO(cl_uint, shared, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_SHARED_INTEL);
  CHECK(!ALLOCATION_INFO(cl_device_id, shared, CL_MEM_ALLOC_DEVICE_INTEL));
  host[1] = 10;
  shared[0] = 20;
  OK(copy(own, &value, 4));
  cl_int *links[] = {host + 1, shared, own};
  cl_kernel kernel = new_kernel(follow_source, NULL);
  SET_ARG(kernel, 0, cl_mem, new_buffer(sizeof links, (void *)links));
  allow_indirect_access(kernel);
  OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, 2 * sizeof *links, (void *)links));
  run_kernel(queue, kernel, 3);
  OK(copy(&value, own, 4));
  CHECK(host[1] == 15 && shared[0] == 25 && value == 35);
  for (int i = 0; i < 3; i++) free_unified(i ? links[i] : host);
}

TEST(bad_unified_allocations_are_refused) {
  const cl_mem_properties_intel placed[] = {CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
  REFUSED(EXT(clDeviceMemAllocINTEL)(context, NULL, NULL, 4, 0, &error), CL_INVALID_DEVICE);
  REFUSED(EXT(clDeviceMemAllocINTEL)(context, device, NULL, 0, 0, &error), CL_INVALID_BUFFER_SIZE);
  REFUSED(EXT(clDeviceMemAllocINTEL)(context, device, NULL, SIZE_MAX, 0, &error), CL_INVALID_BUFFER_SIZE);
  REFUSED(EXT(clDeviceMemAllocINTEL)(context, device, NULL, 4, 3, &error), CL_INVALID_VALUE);
  REFUSED(EXT(clDeviceMemAllocINTEL)(context, device, placed, 4, 0, &error), CL_INVALID_PROPERTY);
  EQUAL(INFO(cl_ulong, clGetDeviceInfo, device, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL) != 0, is_cpu);
  if (!is_cpu) REFUSED(EXT(clHostMemAllocINTEL)(context, NULL, 4, 0, &error), CL_INVALID_OPERATION);
  char *memory = on_device(device, 64);
  EQUAL(copy(memory, memory + 4, 8), CL_MEM_COPY_OVERLAP);
  EQUAL(EXT(clEnqueueMemFillINTEL)(queue, memory + 2, "abcd", 4, 4, NO_EVENTS), CL_INVALID_VALUE);
  OK(EXT(clMemFreeINTEL)(context, NULL));
  OK(EXT(clMemFreeINTEL)(context, memory));
  EQUAL(EXT(clMemFreeINTEL)(context, memory), CL_INVALID_VALUE);
}

TEST(a_copy_from_null_is_refused) {
  char *memory = on_device(device, 64);
  EQUAL(copy(memory, NULL, 8), CL_INVALID_VALUE);
  free_unified(memory);
}

OWN_TEST(a_store_through_an_end_pointer_stays_in_its_allocation) {
  enum { ALLOCATIONS = 8, WORDS = 16 };
  cl_uint *allocations[ALLOCATIONS], words[WORDS];
  for (int i = 0; i < ALLOCATIONS; i++) allocations[i] = on_device(device, sizeof words);
  cl_kernel kernel = new_kernel("kernel void k(global uint *end) { end[(int)get_global_id(0) - 4096] = 1; }", NULL);
  set_pointer(kernel, 0, allocations[3] + WORDS);
  run_kernel(queue, kernel, 8192);
  for (int i = 0; i < ALLOCATIONS; i++) {
    OK(copy(words, allocations[i], sizeof words));
    for (int j = 0; j < WORDS; j++) EQUAL(words[j], i == 3);
    free_unified(allocations[i]);
  }
  EQUAL(clEnqueueTask(queue, kernel, NO_EVENTS), CL_INVALID_KERNEL_ARGS);
}

OWN_TEST(overruns_and_uses_after_a_free_are_refused) {
  char *memory = on_device(device, 64), *large = on_device(device, 2 << 20);
  cl_kernel kernel = new_kernel("kernel void k(global char *p) { *p = 1; }", NULL);
  EQUAL(copy(info_text, memory + 60, 5), CL_INVALID_VALUE);
  EQUAL(EXT(clMemFreeINTEL)(context, memory + 1), CL_INVALID_VALUE);
  set_pointer(kernel, 0, large);
  free_unified(large);
  EQUAL(clEnqueueTask(queue, kernel, NO_EVENTS), CL_INVALID_KERNEL_ARGS);
  free_unified(memory);
  set_pointer(kernel, 0, memory);
  EQUAL(clEnqueueTask(queue, kernel, NO_EVENTS), CL_INVALID_KERNEL_ARGS);
  CONTAINS(last_report, "has been freed");
  EQUAL(copy(memory, info_text, 4), CL_INVALID_VALUE);
  CONTAINS(last_report, "has been freed");
}

TEST(a_blocking_free_waits_for_the_commands_that_use_the_memory) {
  cl_uint *memory = on_device(device, 4 << 20), last = 0;
  cl_event gate = new_user_event(), *done = kept_event();
  OK(clEnqueueMarkerWithWaitList(new_queue(0), 1, &gate, NULL));
  OK(EXT(clEnqueueMemFillINTEL)(queue, memory, &(cl_uint){7}, 4, 4 << 20, NO_EVENTS));
  OK(EXT(clEnqueueMemcpyINTEL)(queue, CL_FALSE, &last, memory + (1 << 20) - 1, 4, 0, NULL, done));
  OK(clFlush(queue));
  free_unified(memory);
  EQUAL(status_of(*done), CL_COMPLETE);
  EQUAL(last, 7);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
}

TEST_ON(BOTH_DEVICES, the_gpu_takes_only_its_own_allocations_and_follows_no_pointers) {
  cl_int *own = on_device(gpu_device, 16), *other = on_device(device, 16), value = 4;
  cl_kernel twice = new_kernel("kernel void k(global int *p) { *p *= 2; }", NULL);
  OK(clEnqueueReadBuffer(gpu_queue, new_buffer(4, &value), CL_TRUE, 0, 4, own + 1, NO_EVENTS));
  set_pointer(twice, 0, own + 1);
  run_kernel(gpu_queue, twice, 1);
  OK(clFinish(gpu_queue));
  OK(copy(other, own + 1, 4));
  EQUAL(*other, 8);
  set_pointer(twice, 0, other);
  EQUAL(clEnqueueTask(gpu_queue, twice, NO_EVENTS), CL_INVALID_OPERATION);
  cl_kernel follow = new_kernel(follow_source, NULL);
  SET_ARG(follow, 0, cl_mem, new_buffer(sizeof own, (void *)&own));
  allow_indirect_access(follow);
  run_kernel(gpu_queue, follow, 1);
  EQUAL(clFinish(gpu_queue), CL_OUT_OF_RESOURCES);
  CONTAINS(last_report, "not its arguments");
}

TEST_ON(CPU_DEVICE, the_host_reaches_a_programs_variables) {
  cl_program program = built_program("global int first = 3, table[5] = {1, 2};"
                                     "kernel void k(global int *p) { first += table[1] + *p; }",
                                     "-cl-std=CL3.0");
  void *first = NULL, *table = NULL;
  size_t size = 0;
  cl_int value = 20;
  OK(EXT(clGetDeviceGlobalVariablePointerINTEL)(device, program, "first", NULL, &first));
  OK(EXT(clGetDeviceGlobalVariablePointerINTEL)(device, program, "table", &size, &table));
  EQUAL(size, 20);
  OK(copy((cl_int *)table + 1, &value, 4));
  cl_kernel kernel = MADE(clCreateKernel(program, "k", &error));
  set_pointer(kernel, 0, table);
  run_kernel(queue, kernel, 1);
  OK(copy(&value, first, 4));
  EQUAL(value, 24);
  EQUAL(EXT(clGetDeviceGlobalVariablePointerINTEL)(device, program, "none", NULL, &first), CL_INVALID_ARG_VALUE);
  EQUAL(EXT(clGetDeviceGlobalVariablePointerINTEL)(device, program, "first", NULL, NULL), CL_INVALID_VALUE);
  EQUAL(EXT(clGetDeviceGlobalVariablePointerINTEL)(device, new_program(" "), "first", NULL, &first),
        CL_INVALID_PROGRAM_EXECUTABLE);
}
