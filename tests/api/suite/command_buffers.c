/* Command buffers, and mutable dispatch. */
#include "check.h"

#define NO_POINTS 0, NULL, NULL, NULL

static const char step_source[] =
    "kernel void k(global uint *p, uint add) { p[get_global_id(0)] = p[get_global_id(0)] * 3 + add; }";

static cl_command_buffer_khr new_command_buffer(cl_command_queue on, cl_command_buffer_flags_khr flags) {
  const cl_command_buffer_properties_khr properties[] = {CL_COMMAND_BUFFER_FLAGS_KHR, flags, 0};
  cl_command_buffer_khr buffer = EXT(clCreateCommandBufferKHR)(1, &on, properties, &error);
  return keep((Owned){buffer, (cl_int(*)(void *))EXT(clReleaseCommandBufferKHR)}, "the buffer", __FILE__, __LINE__);
}

static void record(cl_command_buffer_khr commands, cl_kernel kernel, size_t size, cl_mutable_command_khr *handle) {
  OK(EXT(clCommandNDRangeKernelKHR)(commands, NULL, NULL, kernel, 1, NULL, &size, NULL, 0, NULL, NULL, handle));
}

static cl_int replay(cl_command_buffer_khr commands) {
  return EXT(clEnqueueCommandBufferKHR)(0, NULL, commands, NO_EVENTS);
}

static cl_int update(cl_command_buffer_khr commands, cl_uint count, const cl_mutable_dispatch_config_khr *configs) {
  const cl_command_buffer_update_type_khr types[2] = {0};
  return EXT(clUpdateMutableCommandsKHR)(commands, count, types, (const void *[]){configs, configs + 1});
}

static cl_uint state_of(cl_command_buffer_khr commands) {
  return INFO(cl_uint, EXT(clGetCommandBufferInfoKHR), commands, CL_COMMAND_BUFFER_STATE_KHR);
}

/* Short and long launches, copies and fills, of which the CPU device runs some alone and shares others out. */
TEST(random_command_buffers_agree_with_a_model) {
  enum { BUFFERS = 3, ITEMS = 1 << 16, COMMANDS = 60, REPLAYS = 4 };
  static cl_uint model[BUFFERS][ITEMS], actual[ITEMS];
  fill_random(model, sizeof model, 1);
  cl_mem buffers[BUFFERS];
  for (int i = 0; i < BUFFERS; i++) buffers[i] = new_buffer(sizeof *model, model[i]);
  cl_kernel kernel = new_kernel(step_source, NULL);
  cl_command_buffer_khr commands = new_command_buffer(queue, 0);
  for (int round = 0; round < REPLAYS; round++) {
    uint32_t seed = 7;
    for (int i = 0; i < COMMANDS; i++) {
      cl_uint kind = next_random(&seed) % 8, to = next_random(&seed) % BUFFERS, value = next_random(&seed);
      size_t count = next_random(&seed) % 5 ? 32 : ITEMS - 64, from = (to + 1) % BUFFERS, at = value % 64;
      for (size_t j = 0; j < count; j++)
        model[to][kind < 2 ? at + j : j] = kind == 0 ? value : kind == 1 ? model[from][j] : model[to][j] * 3 + value;
      if (round) continue;
      SET_ARG(kernel, 0, cl_mem, buffers[to]);
      SET_ARG(kernel, 1, cl_uint, value);
      if (kind == 0)
        OK(EXT(clCommandFillBufferKHR)(commands, NULL, NULL, buffers[to], &value, 4, 4 * at, 4 * count, NO_POINTS));
      if (kind == 1)
        OK(EXT(clCommandCopyBufferKHR)(commands, NULL, NULL, buffers[from], buffers[to], 0, 4 * at, 4 * count,
                                       NO_POINTS));
      if (kind > 1) record(commands, kernel, count, NULL);
    }
    if (!round) OK(EXT(clFinalizeCommandBufferKHR)(commands));
    OK(replay(commands));
    for (int i = 0; i < BUFFERS; i++) {
      read_buffer(buffers[i], sizeof actual, actual);
      SAME_BYTES(actual, model[i], sizeof actual);
    }
    model[0][1] = round;
    OK(clEnqueueWriteBuffer(queue, buffers[0], CL_TRUE, 4, 4, &model[0][1], NO_EVENTS));
    OK(clFinish(queue));
  }
}

TEST(a_command_buffer_goes_through_its_states) {
  cl_command_buffer_khr commands = new_command_buffer(queue, 0);
  cl_mem buffer = new_buffer(16, NULL);
  cl_sync_point_khr point = 0, wrong = 77;
  EQUAL(state_of(commands), CL_COMMAND_BUFFER_STATE_RECORDING_KHR);
  EQUAL(replay(commands), CL_INVALID_OPERATION);
  OK(EXT(clCommandFillBufferKHR)(commands, NULL, NULL, buffer, "a", 1, 0, 16, 0, NULL, &point, NULL));
  OK(EXT(clCommandBarrierWithWaitListKHR)(commands, NULL, NULL, 1, &point, NULL, NULL));
  EQUAL(EXT(clCommandBarrierWithWaitListKHR)(commands, NULL, NULL, 1, &wrong, NULL, NULL),
        CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
  EQUAL(EXT(clCommandCopyBufferKHR)(commands, NULL, NULL, buffer, buffer, 0, 4, 8, NO_POINTS), CL_MEM_COPY_OVERLAP);
  EQUAL(EXT(clCommandFillBufferKHR)(commands, NULL, NULL, buffer, "a", 1, 8, 9, NO_POINTS), CL_INVALID_VALUE);
  OK(EXT(clFinalizeCommandBufferKHR)(commands));
  EQUAL(EXT(clFinalizeCommandBufferKHR)(commands), CL_INVALID_OPERATION);
  EQUAL(EXT(clCommandBarrierWithWaitListKHR)(commands, NULL, NULL, NO_POINTS), CL_INVALID_OPERATION);
  EQUAL(state_of(commands), CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
  OK(replay(commands));
  EQUAL(read_int(buffer, 3), 0x61616161);
}

static cl_command_buffer_khr recorded_fill(cl_mem buffer) {
  cl_command_buffer_khr commands = new_command_buffer(queue, 0);
  OK(EXT(clCommandFillBufferKHR)(commands, NULL, NULL, buffer, "a", 1, 0, 16, NO_POINTS));
  OK(EXT(clFinalizeCommandBufferKHR)(commands));
  return commands;
}

TEST(a_pending_command_buffer_is_not_enqueued_again) {
  cl_command_buffer_khr commands = recorded_fill(new_buffer(16, NULL));
  cl_event gate = new_user_event();
  OK(EXT(clEnqueueCommandBufferKHR)(0, NULL, commands, 1, &gate, NULL));
  EQUAL(state_of(commands), CL_COMMAND_BUFFER_STATE_PENDING_KHR);
  EQUAL(replay(commands), CL_INVALID_OPERATION);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(queue));
  EQUAL(state_of(commands), CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
}

TEST(a_command_buffer_runs_on_a_queue_with_other_properties) {
  cl_mem buffer = new_buffer(16, NULL);
  cl_command_queue timed = new_queue(CL_QUEUE_PROFILING_ENABLE);
  cl_event *done = kept_event();
  OK(EXT(clEnqueueCommandBufferKHR)(1, &timed, recorded_fill(buffer), 0, NULL, done));
  OK(clFinish(timed));
  EQUAL(INFO(cl_uint, clGetEventInfo, *done, CL_EVENT_COMMAND_TYPE), CL_COMMAND_COMMAND_BUFFER_KHR);
  CHECK(INFO(cl_ulong, clGetEventProfilingInfo, *done, CL_PROFILING_COMMAND_START) <=
        INFO(cl_ulong, clGetEventProfilingInfo, *done, CL_PROFILING_COMMAND_END));
  EQUAL(read_int(buffer, 3), 0x61616161);
}

TEST(only_a_launch_is_mutable) {
  cl_command_buffer_khr commands = new_command_buffer(queue, 0);
  cl_mutable_command_khr handle;
  EQUAL(EXT(clCommandBarrierWithWaitListKHR)(commands, NULL, NULL, 0, NULL, NULL, &handle), CL_INVALID_VALUE);
}

TEST(an_update_gives_a_launch_another_range) {
  cl_command_buffer_khr commands = new_command_buffer(queue, CL_COMMAND_BUFFER_MUTABLE_KHR);
  cl_kernel kernel = new_kernel(step_source, NULL);
  cl_uint values[4] = {0};
  cl_mem buffer = new_buffer(sizeof values, values);
  SET_ARG(kernel, 0, cl_mem, buffer);
  SET_ARG(kernel, 1, cl_uint, 1);
  cl_mutable_command_khr launch = NULL;
  OK(EXT(clCommandNDRangeKernelKHR)(commands, NULL, NULL, kernel, 1, NULL, SIZES(2), SIZES(1), 0, NULL, NULL, &launch));
  const cl_mutable_dispatch_config_khr config = {
      .command = launch, .work_dim = 1, .global_work_offset = SIZES(1), .global_work_size = SIZES(3)};
  EQUAL(update(commands, 1, &config), CL_INVALID_OPERATION);
  OK(EXT(clFinalizeCommandBufferKHR)(commands));
  OK(replay(commands));
  OK(clFinish(queue));
  OK(update(commands, 1, &config));
  OK(replay(commands));
  read_buffer(buffer, sizeof values, values);
  SAME_BYTES(values, ((cl_uint[]){1, 4, 1, 1}), sizeof values);
}

TEST(an_update_changes_later_replays_only) {
  cl_command_buffer_khr commands =
      new_command_buffer(queue, CL_COMMAND_BUFFER_MUTABLE_KHR | CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR);
  cl_kernel kernel = new_kernel(step_source, NULL);
  const cl_uint zeros[8] = {0}, ten = 10;
  cl_mem first = new_buffer(sizeof zeros, zeros), second = new_buffer(sizeof zeros, zeros);
  SET_ARG(kernel, 0, cl_mem, first);
  SET_ARG(kernel, 1, cl_uint, 1);
  cl_mutable_command_khr launch = NULL;
  record(commands, kernel, 2, &launch);
  OK(EXT(clFinalizeCommandBufferKHR)(commands));
  cl_event gate = new_user_event();
  OK(EXT(clEnqueueCommandBufferKHR)(0, NULL, commands, 1, &gate, NULL));

  const cl_mutable_dispatch_arg_khr arguments[] = {{0, sizeof(cl_mem), (void *)&second}, {1, sizeof ten, &ten}};
  const cl_mutable_dispatch_config_khr configs[] = {
      {.command = launch, .num_args = 2, .arg_list = arguments},
      {.command = launch, .work_dim = 1, .global_work_offset = SIZES(4), .global_work_size = SIZES(3)}};
  OK(update(commands, 2, configs));
  EQUAL(INFO(size_t, EXT(clGetMutableCommandInfoKHR), launch, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR), 3);
  CHECK(INFO(cl_kernel, EXT(clGetMutableCommandInfoKHR), launch, CL_MUTABLE_DISPATCH_KERNEL_KHR) == kernel);
  OK(replay(commands));
  OK(replay(commands));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  cl_uint values[8];
  read_buffer(first, sizeof values, values);
  SAME_BYTES(values, ((cl_uint[8]){1, 1}), sizeof values);
  read_buffer(second, sizeof values, values);
  SAME_BYTES(values, ((cl_uint[8]){0, 0, 0, 0, 40, 40, 40}), sizeof values);
}

/* The second of two changes is the wrong one. */
static void check_refused_update(cl_mutable_dispatch_config_khr wrong, bool names_a_launch, cl_int code) {
  cl_command_buffer_khr commands = new_command_buffer(queue, CL_COMMAND_BUFFER_MUTABLE_KHR);
  cl_kernel kernel = new_kernel(step_source, NULL);
  cl_mem buffer = new_buffer(4, &(cl_uint){0});
  SET_ARG(kernel, 0, cl_mem, buffer);
  SET_ARG(kernel, 1, cl_uint, 1);
  cl_mutable_command_khr launches[2];
  record(commands, kernel, 1, &launches[0]);
  const cl_command_properties_khr fields[] = {CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR,
                                              CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR, 0};
  OK(EXT(clCommandNDRangeKernelKHR)(commands, NULL, fields, kernel, 1, NULL, SIZES(1), NULL, 0, NULL, NULL,
                                    &launches[1]));
  wrong.command = names_a_launch ? launches[1] : NULL;
  const cl_mutable_dispatch_config_khr configs[] = {
      {.command = launches[0], .num_args = 1, .arg_list = &(cl_mutable_dispatch_arg_khr){1, 4, &(cl_uint){50}}}, wrong};
  OK(EXT(clFinalizeCommandBufferKHR)(commands));
  EQUAL(update(commands, 2, configs), code);
  OK(replay(commands));
  EQUAL(read_int(buffer, 0), 4);
}

TEST(a_refused_update_changes_nothing) {
  const cl_mutable_dispatch_config_khr fixed_field = {.work_dim = 1, .global_work_size = SIZES(2)};
  check_refused_update(fixed_field, true, CL_INVALID_OPERATION);
  check_refused_update((cl_mutable_dispatch_config_khr){0}, false, CL_INVALID_MUTABLE_COMMAND_KHR);
}

TEST(an_update_to_a_local_size_that_is_too_large_is_refused) {
  const cl_mutable_dispatch_config_khr too_large = {.work_dim = 1, .local_work_size = SIZES(1 << 20)};
  check_refused_update(too_large, true, CL_INVALID_WORK_GROUP_SIZE);
}

OWN_TEST(a_replay_keeps_its_objects_and_can_be_cancelled) {
  cl_command_buffer_khr commands = new_command_buffer(queue, 0);
  cl_kernel step = new_kernel(step_source, NULL);
  cl_kernel vast = new_kernel("kernel void k(global uint *p) { if (get_global_id(1) == p[1] - 2) p[1] = 0; }", NULL);
  cl_mem kept = new_buffer(8, NULL), dropped = new_buffer(8, NULL);
  SET_ARG(vast, 0, cl_mem, dropped);
  SET_ARG(step, 0, cl_mem, kept);
  SET_ARG(step, 1, cl_uint, 1);
  OK(EXT(clCommandNDRangeKernelKHR)(commands, NULL, NULL, vast, 2, NULL, SIZES(1 << 30, 1 << 30), NULL, NO_POINTS));
  record(commands, step, 1, NULL);
  OK(EXT(clFinalizeCommandBufferKHR)(commands));
  release(vast);
  release(dropped);
  cl_event *done = kept_event();
  OK(EXT(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, done));
  release(commands);
  while (status_of(*done) > CL_RUNNING) sleep_milliseconds(1);
  OK(clCancelCommandWASMCL(*done));
  EQUAL(clWaitForEvents(1, done), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EQUAL(status_of(*done), CL_COMMAND_CANCELLED_WASMCL);
  EQUAL(read_int(kept, 0), 0);
}

/* A device may keep what it has worked out for a recorded launch, but not where that may store. */
OWN_TEST_ON(CPU_DEVICE, replayed_stores_reach_the_allocations_of_the_moment_and_nothing_else) {
  static cl_int outside;
  cl_int **link = EXT(clSharedMemAllocINTEL)(context, device, NULL, sizeof *link, 0, &error);
  cl_kernel kernel = new_kernel("typedef struct { global int *to; } Link;"
                                "kernel void k(global Link *link) { *link->to = 5; }",
                                NULL);
  OK(EXT(clSetKernelArgMemPointerINTEL)(kernel, 0, (void *)link));
  OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL, sizeof(cl_bool),
                         &(cl_bool){CL_TRUE}));
  cl_command_buffer_khr commands = new_command_buffer(queue, 0);
  record(commands, kernel, 1, NULL);
  OK(EXT(clFinalizeCommandBufferKHR)(commands));
  for (int round = 0; round < 6; round++) {
    cl_int *later = EXT(clSharedMemAllocINTEL)(context, device, NULL, 4, 0, &error);
    *later = 0;
    *link = round % 2 ? &outside : later;
    OK(replay(commands) | clFinish(queue));
    EQUAL(*later, round % 2 ? 0 : 5);
    EQUAL(outside, 0);
    OK(EXT(clMemBlockingFreeINTEL)(context, later));
  }
  CONTAINS(last_report, "such stores are dropped");
  OK(EXT(clMemFreeINTEL)(context, (void *)link));
}

OWN_TEST(an_update_cannot_make_a_launch_store_outside_its_allocation) {
  enum { ALLOCATIONS = 8, WORDS = 16 };
  cl_uint *allocations[ALLOCATIONS], words[WORDS];
  for (int i = 0; i < ALLOCATIONS; i++) {
    allocations[i] = EXT(clDeviceMemAllocINTEL)(context, device, NULL, sizeof words, 0, &error);
    OK(EXT(clEnqueueMemsetINTEL)(queue, allocations[i], 0, sizeof words, NO_EVENTS));
  }
  cl_kernel kernel =
      new_kernel("kernel void k(global uint *p, int shift) { p[(int)get_global_id(0) + shift] = 1; }", NULL);
  OK(EXT(clSetKernelArgMemPointerINTEL)(kernel, 0, allocations[3] + 4));
  SET_ARG(kernel, 1, cl_int, 0);
  cl_command_buffer_khr commands = new_command_buffer(queue, CL_COMMAND_BUFFER_MUTABLE_KHR);
  cl_mutable_command_khr launch = NULL;
  record(commands, kernel, 1, &launch);
  OK(EXT(clFinalizeCommandBufferKHR)(commands));
  for (int round = 0; round < 4; round++) OK(replay(commands) | clFinish(queue));
  const cl_mutable_dispatch_arg_khr shift = {1, sizeof(cl_int), &(cl_int){-4096}};
  const cl_mutable_dispatch_config_khr config = {
      .command = launch, .num_args = 1, .arg_list = &shift, .global_work_size = SIZES(8192)};
  OK(update(commands, 1, &config));
  for (int round = 0; round < 4; round++) OK(replay(commands) | clFinish(queue));
  for (int i = 0; i < ALLOCATIONS; i++) {
    OK(EXT(clEnqueueMemcpyINTEL)(queue, CL_TRUE, words, allocations[i], sizeof words, NO_EVENTS));
    for (int j = 0; j < WORDS; j++) EQUAL(words[j], i == 3);
    OK(EXT(clMemFreeINTEL)(context, allocations[i]));
  }
}

TEST_ON(BOTH_DEVICES, replays_on_two_devices_see_each_others_results) {
  cl_kernel kernel = new_kernel(step_source, NULL);
  cl_mem buffer = new_buffer(4, NULL);
  SET_ARG(kernel, 0, cl_mem, buffer);
  cl_command_queue queues[] = {queue, gpu_queue};
  cl_command_buffer_khr commands[2];
  for (cl_uint i = 0; i < 2; i++) {
    commands[i] = new_command_buffer(queues[i], 0);
    SET_ARG(kernel, 1, cl_uint, i + 1);
    record(commands[i], kernel, 1, NULL);
    OK(EXT(clFinalizeCommandBufferKHR)(commands[i]));
  }
  for (int i = 0; i < 4; i++) OK(replay(commands[i % 2]) | clFinish(queues[i % 2]));
  EQUAL(read_int(buffer, 0), ((1 * 3 + 2) * 3 + 1) * 3 + 2);
  EQUAL(EXT(clEnqueueCommandBufferKHR)(1, &gpu_queue, commands[0], NO_EVENTS), CL_INVALID_DEVICE);
}
