/* Events, ordering, callbacks and failure. */
#include "check.h"

static const cl_int failed_dependency = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

/* Fills the buffer's first int, after `gate` unless that is NULL. */
static cl_event store(cl_command_queue on, cl_mem buffer, cl_int value, cl_event gate) {
  cl_event *event = kept_event();
  OK(clEnqueueFillBuffer(on, buffer, &value, 4, 0, 4, gate ? 1 : 0, gate ? &gate : NULL, event));
  return *event;
}

TEST(events_describe_themselves) {
  cl_event gate = new_user_event(), event = store(queue, new_buffer(4, NULL), 1, gate);
  EQUAL(status_of(gate), CL_SUBMITTED);
  EQUAL(status_of(event), CL_QUEUED);
  EQUAL(INFO(cl_command_type, clGetEventInfo, gate, CL_EVENT_COMMAND_TYPE), CL_COMMAND_USER);
  EQUAL(INFO(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE), CL_COMMAND_FILL_BUFFER);
  CHECK(!INFO(cl_command_queue, clGetEventInfo, gate, CL_EVENT_COMMAND_QUEUE));
  CHECK(INFO(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE) == queue);
  CHECK(INFO(cl_context, clGetEventInfo, event, CL_EVENT_CONTEXT) == context);
  OK(clRetainEvent(event));
  EQUAL(INFO(cl_uint, clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT), 2);
  OK(clReleaseEvent(event));
  EQUAL(clSetUserEventStatus(event, CL_COMPLETE), CL_INVALID_EVENT);
  EQUAL(clSetUserEventStatus(gate, CL_RUNNING), CL_INVALID_VALUE);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EQUAL(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
  OK(clFlush(queue));
  OK(clWaitForEvents(1, &event));
  EQUAL(status_of(event), CL_COMPLETE);
  EQUAL(clWaitForEvents(0, &event), CL_INVALID_VALUE);
  EQUAL(clEnqueueMarker(queue, NULL), CL_INVALID_VALUE);
  EQUAL(clEnqueueWaitForEvents(queue, 0, NULL), CL_INVALID_VALUE);
}

TEST(completing_a_user_event_runs_waiters_on_every_queue) {
  cl_event gate = new_user_event();
  cl_mem buffers[] = {new_buffer(4, NULL), new_buffer(4, NULL)};
  cl_event events[] = {store(queue, buffers[0], 1, gate), store(new_queue(0), buffers[1], 2, gate)};
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clWaitForEvents(2, events));
  CHECK(read_int(buffers[0], 0) == 1 && read_int(buffers[1], 0) == 2);
}

TEST(a_command_is_not_running_while_one_that_it_waits_for_is) {
  cl_kernel kernel =
      new_kernel("kernel void k(global uint *x) { for (int i = 0; i < 50000; i++) *x += *x * *x + i; }", NULL);
  SET_ARG(kernel, 0, cl_mem, new_buffer(4, NULL));
  cl_event gate = new_user_event(), *events[4];
  for (size_t i = 0; i < COUNT_OF(events); i++)
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, SIZES(1), NULL, 1, &gate, events[i] = kept_event()));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  bool overlapped = false;
  while (status_of(*events[COUNT_OF(events) - 1]) > CL_COMPLETE)
    for (size_t i = 1; i < COUNT_OF(events); i++)
      overlapped |= status_of(*events[i]) <= CL_RUNNING && status_of(*events[i - 1]) != CL_COMPLETE;
  CHECK(!overlapped);
}

TEST(out_of_order_queues_wait_only_where_told) {
  cl_command_queue loose = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_mem buffer = new_buffer(4, NULL);
  cl_event gate = new_user_event(), *marker = kept_event(), *narrow_marker = kept_event();
  cl_event held = store(loose, buffer, 1, gate);
  OK(clEnqueueMarker(loose, marker));
  cl_event overtaker = store(loose, buffer, 2, NULL);
  OK(clEnqueueMarkerWithWaitList(loose, 1, &overtaker, narrow_marker));
  OK(clWaitForEvents(1, narrow_marker));
  OK(clEnqueueBarrier(loose));
  cl_event last = store(loose, buffer, 3, NULL);
  sleep_milliseconds(10);
  CHECK(status_of(held) == CL_QUEUED && status_of(*marker) == CL_QUEUED && status_of(last) == CL_QUEUED);
  EQUAL(read_int(buffer, 0), 2);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(loose));
  EQUAL(status_of(*marker), CL_COMPLETE);
  EQUAL(read_int(buffer, 0), 3);
}

TEST(barriers_with_lists_hold_later_commands) {
  cl_command_queue loose = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_event first = new_user_event(), second = new_user_event(), *barrier = kept_event();
  OK(clEnqueueWaitForEvents(loose, 1, &first));
  OK(clEnqueueBarrierWithWaitList(loose, 1, &second, barrier));
  OK(clSetUserEventStatus(second, -1));
  EQUAL(clWaitForEvents(1, barrier), failed_dependency);
  cl_event later = store(loose, new_buffer(4, NULL), 1, NULL);
  sleep_milliseconds(10);
  EQUAL(status_of(later), CL_QUEUED);
  OK(clSetUserEventStatus(first, CL_COMPLETE));
  OK(clWaitForEvents(1, &later));
}

typedef struct Heard {
  atomic_int count;
  cl_int statuses[4];
} Heard;

static void CL_CALLBACK hear(cl_event event, cl_int status, void *user_data) {
  Heard *heard = user_data;
  CHECK(status_of(event) <= status);
  heard->statuses[heard->count] = status;
  heard->count++;
}

TEST(callbacks_follow_the_status) {
  cl_event gate = new_user_event(), event = store(queue, new_buffer(4, NULL), 1, gate);
  Heard heard = {0};
  for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
    OK(clSetEventCallback(event, status, hear, &heard));
  EQUAL(clSetEventCallback(event, CL_QUEUED, hear, &heard), CL_INVALID_VALUE);
  EQUAL(clSetEventCallback(event, CL_COMPLETE, NULL, NULL), CL_INVALID_VALUE);
  EQUAL(heard.count, 0);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(queue));
  OK(clSetEventCallback(event, CL_RUNNING, hear, &heard));
  await_count(&heard.count, 4);
  SAME_BYTES(heard.statuses, ((cl_int[]){CL_SUBMITTED, CL_RUNNING, CL_COMPLETE, CL_RUNNING}), sizeof heard.statuses);
}

TEST(failure_reaches_dependants_and_their_callbacks) {
  cl_mem buffer = new_buffer(4, &(cl_int){5});
  cl_event gate = new_user_event(), never = new_user_event(), *marker = kept_event();
  cl_event direct = store(queue, buffer, 1, gate), behind = store(queue, buffer, 2, NULL);
  OK(clEnqueueMarkerWithWaitList(new_queue(0), 2, (cl_event[]){never, behind}, marker));
  Heard of_gate = {0}, of_marker = {0};
  OK(clSetEventCallback(gate, CL_COMPLETE, hear, &of_gate));
  OK(clSetEventCallback(*marker, CL_COMPLETE, hear, &of_marker));
  OK(clSetUserEventStatus(gate, -77));
  await_count(&of_gate.count, 1);
  await_count(&of_marker.count, 1);
  CHECK(of_gate.statuses[0] == -77 && of_marker.statuses[0] == failed_dependency);
  CONTAINS(INFO_TEXT(clGetEventInfo, *marker, CL_EVENT_ERROR_MESSAGE_WASMCL), "-77");
  EQUAL(clWaitForEvents(1, &direct), failed_dependency);
  EQUAL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, info_text, 1, &gate, NULL), failed_dependency);
  REFUSED(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4, 1, &gate, NULL, &error), failed_dependency);
  EQUAL(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 0);
  OK(clFinish(queue));
  EQUAL(read_int(buffer, 0), 5);
}

TEST(a_command_after_a_failed_one_still_waits_for_earlier_ones) {
  cl_mem buffer = new_buffer(4, NULL);
  cl_event slow = new_user_event(), failing = new_user_event();
  store(queue, buffer, 1, slow);
  cl_event doomed = store(queue, buffer, 2, failing);
  OK(clSetUserEventStatus(failing, -1));
  EQUAL(clWaitForEvents(1, &doomed), failed_dependency);
  store(queue, buffer, 3, NULL);
  sleep_milliseconds(10);
  OK(clSetUserEventStatus(slow, CL_COMPLETE));
  EQUAL(read_int(buffer, 0), 3);
}

TEST(an_abandoned_user_event_fails_its_waiters) {
  cl_event gate = new_user_event(), event = store(queue, new_buffer(4, NULL), 1, gate);
  release(gate);
  EQUAL(clWaitForEvents(1, &event), failed_dependency);
  CONTAINS(clGetLastErrorWASMCL(), "released before");
}

TEST(a_waiting_command_can_be_cancelled) {
  cl_mem buffer = new_buffer(4, &(cl_int){5});
  cl_event gate = new_user_event(), event = store(queue, buffer, 1, gate);
  OK(clCancelCommandWASMCL(event));
  OK(clFinish(queue));
  EQUAL(status_of(event), CL_COMMAND_CANCELLED_WASMCL);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EQUAL(read_int(buffer, 0), 5);
  EQUAL(clCancelCommandWASMCL(gate), CL_INVALID_EVENT);
}

TEST(an_unseen_fault_fails_the_next_read_or_finish_once) {
  cl_kernel kernel = new_kernel("kernel void k(global int *p, int i) { p[i] = 1; }", "-wasmcl-check");
  cl_mem buffer = new_buffer(4, NULL);
  SET_ARG(kernel, 0, cl_mem, buffer);
  SET_ARG(kernel, 1, cl_int, 1);
  for (int pause = 0; pause <= 200; pause += 200) {
    run_kernel(queue, kernel, 1);
    sleep_milliseconds(pause);
    EQUAL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, info_text, NO_EVENTS), failed_dependency);
    CONTAINS(clGetLastErrorWASMCL(), "<source>:1:");
    OK(clFinish(queue));
  }
  run_kernel(queue, kernel, 1);
  EQUAL(clFinish(queue), CL_OUT_OF_RESOURCES);
  SET_ARG(kernel, 1, cl_int, 0);
  run_kernel(queue, kernel, 1);
  EQUAL(read_int(buffer, 0), 1);
}

static void CL_CALLBACK release_own_event(cl_event event, cl_int status, void *counter) {
  OK(clReleaseEvent(event));
  EQUAL(status_of(event), status);
  ++*(atomic_int *)counter;
}

TEST(a_callback_may_release_its_event) {
  atomic_int calls = 0;
  cl_event gate = clCreateUserEvent(context, NULL), marker = NULL;
  OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, &marker));
  OK(clSetEventCallback(gate, CL_COMPLETE, release_own_event, &calls));
  OK(clSetEventCallback(marker, CL_COMPLETE, release_own_event, &calls));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  await_count(&calls, 2);
}

enum { LINKS = 50000 };

static void CL_CALLBACK enqueue_next(cl_event event, cl_int status, void *counter) {
  OK(status);
  OK(clReleaseEvent(event));
  if (++*(atomic_int *)counter == LINKS) return;
  OK(clEnqueueMarker(queue, &event));
  OK(clSetEventCallback(event, CL_COMPLETE, enqueue_next, counter));
}

TEST(long_chains_need_no_stack) {
  atomic_int links = 0;
  cl_event gate = new_user_event(), event = NULL;
  for (int i = 0; i < LINKS; i++) OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
  OK(clEnqueueMarker(queue, &event));
  OK(clSetEventCallback(event, CL_COMPLETE, enqueue_next, &links));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  await_count(&links, LINKS);
}

static cl_mem shared_buffer;

static void CL_CALLBACK read_in_callback(cl_event event, cl_int status, void *result) {
  OK(status);
  OK(clWaitForEvents(1, &event));
  *(atomic_int *)result = read_int(shared_buffer, 0);
}

TEST_ON(CPU_DEVICE, a_callback_may_block) {
  atomic_int result = 0;
  shared_buffer = new_buffer(4, NULL);
  cl_event gate = new_user_event(), first = store(queue, shared_buffer, 1, gate);
  store(queue, shared_buffer, 2, NULL);
  OK(clSetEventCallback(first, CL_COMPLETE, read_in_callback, &result));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  await_count(&result, 2);
}

TEST(profiling_times_are_in_order) {
  cl_command_queue timed = new_queue(CL_QUEUE_PROFILING_ENABLE);
  cl_kernel kernel = new_kernel("kernel void k(global uint *p) { for (int i = 0; i < 999; i++) p[get_global_id(0)] += "
                                "p[get_global_id(0)] / 3 + i; }",
                                NULL);
  cl_mem buffer = new_buffer(4 << 12, NULL);
  SET_ARG(kernel, 0, cl_mem, buffer);
  cl_event gate = new_user_event(), *events[] = {kept_event(), kept_event(), kept_event()};
  cl_ulong before = 0, opened = 0, after = 0, previous_end = 0;
  OK(clGetHostTimer(device, &before));
  OK(clEnqueueNDRangeKernel(timed, kernel, 1, NULL, SIZES(1 << 12), NULL, 1, &gate, events[0]));
  OK(clEnqueueReadBuffer(timed, buffer, CL_FALSE, 0, 4, last_report + 900, 0, NULL, events[1]));
  OK(clEnqueueMarker(timed, events[2]));
  EQUAL(clGetEventProfilingInfo(*events[0], CL_PROFILING_COMMAND_END, 0, NULL, NULL), CL_PROFILING_INFO_NOT_AVAILABLE);
  OK(clGetHostTimer(device, &opened));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(timed));
  OK(clGetHostTimer(device, &after));
  for (size_t i = 0; i < COUNT_OF(events); i++) {
    cl_ulong times[5];
    for (cl_uint j = 0; j < 5; j++) {
      times[j] = INFO(cl_ulong, clGetEventProfilingInfo, *events[i], CL_PROFILING_COMMAND_QUEUED + j);
      CHECK(times[j] >= (j ? times[j - 1] : before));
    }
    CHECK(times[0] <= opened && times[2] >= opened && times[2] >= previous_end && times[4] <= after + 1000000);
    if (i == 0) CHECK(times[3] > times[2]);
    previous_end = times[3];
  }
  EQUAL(clGetEventProfilingInfo(gate, CL_PROFILING_COMMAND_END, 0, NULL, NULL), CL_PROFILING_INFO_NOT_AVAILABLE);
  cl_event untimed = store(queue, buffer, 1, NULL);
  OK(clFinish(queue));
  EQUAL(clGetEventProfilingInfo(untimed, CL_PROFILING_COMMAND_END, 0, NULL, NULL), CL_PROFILING_INFO_NOT_AVAILABLE);
  EQUAL(clGetEventProfilingInfo(*events[0], 1, 0, NULL, NULL), CL_INVALID_VALUE);
}

TEST(the_timer_resolution_is_the_true_one) {
  size_t step = INFO(size_t, clGetDeviceInfo, device, CL_DEVICE_PROFILING_TIMER_RESOLUTION);
  /* Node's clock is fine, and Dawn coarsens the GPU's. */
  CHECK(is_cpu ? step > 0 && step < 65536 : step == 65536);
  CHECK(INFO(cl_ulong, clGetPlatformInfo, platform, CL_PLATFORM_HOST_TIMER_RESOLUTION) <= step);
}

TEST(everything_may_be_released_with_work_in_flight) {
  cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue on = clCreateCommandQueue(own, device, 0, NULL);
  const char *source = "constant int table[] = {3, 9}; kernel void k(global int *p) { *p = table[*p]; }";
  cl_program program = clCreateProgramWithSource(own, 1, &source, NULL, NULL);
  OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  cl_int value = 1;
  cl_mem buffer = clCreateBuffer(own, CL_MEM_COPY_HOST_PTR, 4, &value, NULL);
  cl_event gate = MADE(clCreateUserEvent(own, &error)), *read = kept_event();
  SET_ARG(kernel, 0, cl_mem, buffer);
  OK(clEnqueueTask(on, kernel, 1, &gate, NULL));
  OK(clEnqueueReadBuffer(on, buffer, CL_FALSE, 0, 4, &value, 0, NULL, read));
  OK(clReleaseContext(own) | clReleaseCommandQueue(on) | clReleaseProgram(program) | clReleaseKernel(kernel) |
     clReleaseMemObject(buffer));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clWaitForEvents(1, read));
  EQUAL(value, 9);
}

TEST_ON(CPU_DEVICE, a_free_worker_takes_the_most_urgent_queue_first) {
  static atomic_int started, tickets[3], next_ticket, keys;
  cl_kernel blocker = new_kernel("kernel void k(global int *started, volatile global int *keys) {"
                                 "  int own = atomic_inc(started);"
                                 "  while (*keys <= own) {}"
                                 "}",
                                 NULL);
  cl_kernel taker =
      new_kernel("kernel void k(global int *next, global int *own) { *own = 1 + atomic_inc(next); }", NULL);
  int workers = (int)INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
  cl_command_queue loose = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  OK(clSetKernelArgSVMPointer(blocker, 0, &started) | clSetKernelArgSVMPointer(blocker, 1, &keys));
  for (int i = 0; i < workers; i++) run_kernel(loose, blocker, 1);
  await_count(&started, workers);
  const cl_queue_properties priorities[] = {CL_QUEUE_PRIORITY_LOW_KHR, CL_QUEUE_PRIORITY_MED_KHR,
                                            CL_QUEUE_PRIORITY_HIGH_KHR};
  for (int i = 0; i < 3; i++) {
    const cl_queue_properties properties[] = {CL_QUEUE_PRIORITY_KHR, priorities[i], 0};
    OK(clSetKernelArgSVMPointer(taker, 0, &next_ticket) | clSetKernelArgSVMPointer(taker, 1, &tickets[i]));
    run_kernel(MADE(clCreateCommandQueueWithProperties(context, device, properties, &error)), taker, 1);
  }
  keys = 1;
  for (int i = 0; i < 3; i++) await_count(&tickets[i], 3 - i);
  keys = workers;
  OK(clFinish(loose));
}

/* The device may run a launch that has been quick at once, in the call that enqueues it. */
static void launch_until_quick(cl_kernel kernel) {
  for (int i = 0; i < 500; i++) {
    run_kernel(queue, kernel, 1);
    OK(clFinish(queue));
  }
}

OWN_TEST_ON(CPU_DEVICE, a_kernel_that_has_been_quick_may_still_wait_for_the_host) {
  atomic_int *flag = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, sizeof *flag, 0);
  cl_kernel kernel =
      new_kernel("kernel void k(global int *flag) { while (!atomic_or(flag, 0)) {} atomic_inc(flag); }", NULL);
  OK(clSetKernelArgSVMPointer(kernel, 0, flag));
  *flag = 1;
  launch_until_quick(kernel);
  *flag = 0;
  run_kernel(queue, kernel, 1);
  *flag = 7;
  OK(clFinish(queue));
  EQUAL(*flag, 8);
  clSVMFree(context, flag);
}

TEST_ON(CPU_DEVICE, quick_launches_keep_their_order_and_their_times) {
  cl_kernel kernel = new_kernel("kernel void k(global uint *p, uint x) { *p = *p * 3 + x; }", NULL);
  cl_mem buffer = new_buffer(4, &(cl_uint){0});
  SET_ARG(kernel, 0, cl_mem, buffer);
  SET_ARG(kernel, 1, cl_uint, 0);
  launch_until_quick(kernel);
  cl_command_queue timed = new_queue(CL_QUEUE_PROFILING_ENABLE);
  cl_event gate = new_user_event(), events[100];
  cl_uint expected = 0;
  for (cl_uint i = 0; i < COUNT_OF(events); i++) {
    bool waits = i == COUNT_OF(events) / 2;
    SET_ARG(kernel, 1, cl_uint, i);
    OK(clEnqueueNDRangeKernel(timed, kernel, 1, NULL, SIZES(1), NULL, waits, waits ? &gate : NULL, &events[i]));
    expected = expected * 3 + i;
  }
  CHECK(status_of(events[COUNT_OF(events) - 1]) > CL_RUNNING);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(timed));
  EQUAL((cl_uint)read_int(buffer, 0), expected);
  cl_ulong ended = 0;
  for (size_t i = 0; i < COUNT_OF(events); i++) {
    CHECK(INFO(cl_ulong, clGetEventProfilingInfo, events[i], CL_PROFILING_COMMAND_START) >= ended);
    ended = INFO(cl_ulong, clGetEventProfilingInfo, events[i], CL_PROFILING_COMMAND_END);
    OK(clReleaseEvent(events[i]));
  }
}
