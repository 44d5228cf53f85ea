/* Command buffers. The functions that record a transfer stand beside those that enqueue it. */
#include "runtime/api/properties.h"
#include "runtime/api/recording.h"
#include "runtime/api/reply.h"
#include "runtime/core/commands/replay.h"

#include <string.h>

static cl_int create_command_buffer(cl_uint count, const cl_command_queue *queues, const cl_properties *properties,
                                    CommandBuffer **result) {
  static const cl_properties known[] = {CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, 0};
  if (count != 1 || !queues) return fail(CL_INVALID_VALUE, "a command buffer takes exactly one queue");
  Queue *queue = find_queue(*queues);
  if (!queue) return CL_INVALID_COMMAND_QUEUE;
  size_t size = 0;
  TRY(check_properties(properties, known, CL_INVALID_VALUE, &size));
  TRY(check_property_bits(properties, CL_COMMAND_BUFFER_FLAGS_KHR,
                          CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR, CL_INVALID_VALUE));
  TRY(check_property_bits(properties, CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR,
                          CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR, CL_INVALID_VALUE));
  CommandBuffer *buffer = *result = object_new(&command_buffer_class, sizeof *buffer, queue->object.context);
  if (!buffer) return fail_out_of_memory();
  buffer->queue = object_retain(queue);
  buffer->properties_size = size;
  if (size) memcpy(buffer->properties, properties, size);
  return CL_SUCCESS;
}

cl_command_buffer_khr clCreateCommandBufferKHR(cl_uint num_queues, const cl_command_queue *queues,
                                               const cl_command_buffer_properties_khr *properties,
                                               cl_int *errcode_ret) {
  API_CALL;
  CommandBuffer *buffer = NULL;
  cl_int status = create_command_buffer(num_queues, queues, properties, &buffer);
  return object_hand_over(buffer, status, errcode_ret);
}

cl_int clRetainCommandBufferKHR(cl_command_buffer_khr command_buffer) {
  API_CALL;
  return object_retain_for_user(&command_buffer_class, command_buffer);
}

cl_int clReleaseCommandBufferKHR(cl_command_buffer_khr command_buffer) {
  API_CALL;
  return object_release_for_user(&command_buffer_class, command_buffer);
}

static cl_int find_recording(cl_command_buffer_khr handle, CommandBuffer **buffer) {
  *buffer = find_command_buffer(handle);
  if (!*buffer) return CL_INVALID_COMMAND_BUFFER_KHR;
  return (*buffer)->is_finalized ? fail(CL_INVALID_OPERATION, "the command buffer has been finalized") : CL_SUCCESS;
}

static cl_int check_sync_points(const CommandBuffer *buffer, cl_uint count, const cl_sync_point_khr *points) {
  if (!points != !count)
    return fail(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "the wait list is %s, but its length is %u",
                points ? "set" : "NULL", count);
  for (cl_uint i = 0; i < count; i++)
    if (!points[i] || points[i] > buffer->count)
      return fail(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "item %u of the wait list is no sync point of this buffer", i);
  return CL_SUCCESS;
}

cl_int open_recording(Request *request, cl_command_type type, Recording recording) {
  CommandBuffer *buffer = NULL;
  TRY(find_recording(recording.buffer, &buffer));
  if (recording.queue) return fail(CL_INVALID_COMMAND_QUEUE, "command_queue has to be NULL: the buffer has its queue");
  if (recording.properties && *recording.properties)
    return fail(CL_INVALID_VALUE, "only a launch is recorded with properties");
  if (recording.mutable_handle) return fail(CL_INVALID_VALUE, "only a launch gives a mutable handle");
  TRY(check_sync_points(buffer, recording.wait_count, recording.wait_list));
  *request = command_buffer_request(buffer, type, recording.sync_point);
  return CL_SUCCESS;
}

cl_int clCommandBarrierWithWaitListKHR(cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
                                       const cl_command_properties_khr *properties,
                                       cl_uint num_sync_points_in_wait_list,
                                       const cl_sync_point_khr *sync_point_wait_list, cl_sync_point_khr *sync_point,
                                       cl_mutable_command_khr *mutable_handle) {
  API_CALL;
  Request request;
  TRY(open_recording(&request, CL_COMMAND_BARRIER,
                     (Recording){command_buffer, command_queue, properties, num_sync_points_in_wait_list,
                                 sync_point_wait_list, sync_point, mutable_handle}));
  return enqueue_marker(&request);
}

cl_int clFinalizeCommandBufferKHR(cl_command_buffer_khr command_buffer) {
  API_CALL;
  CommandBuffer *buffer = NULL;
  TRY(find_recording(command_buffer, &buffer));
  buffer->is_finalized = true;
  return CL_SUCCESS;
}

static cl_int check_substitute(const CommandBuffer *buffer, cl_uint count, const cl_command_queue *queues) {
  if (!queues != !count || count > 1) return fail(CL_INVALID_VALUE, "queues has to be NULL, or a list of one");
  const Queue *queue = queues ? find_queue(*queues) : buffer->queue;
  if (!queue) return CL_INVALID_COMMAND_QUEUE;
  if (queue->device == buffer->queue->device) return check_same_context(queue, buffer->object.context);
  return fail(CL_INVALID_DEVICE, "the commands were recorded for another device than the queue's");
}

cl_int clEnqueueCommandBufferKHR(cl_uint num_queues, cl_command_queue *queues, cl_command_buffer_khr command_buffer,
                                 cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  CommandBuffer *buffer = find_command_buffer(command_buffer);
  if (!buffer) return CL_INVALID_COMMAND_BUFFER_KHR;
  if (!buffer->is_finalized) return fail(CL_INVALID_OPERATION, "the command buffer has not been finalized");
  TRY(check_substitute(buffer, num_queues, queues));
  Request request;
  TRY(open_request(&request, queues ? *queues : buffer->queue->object.handle, CL_COMMAND_COMMAND_BUFFER_KHR, CL_FALSE,
                   num_events_in_wait_list, event_wait_list, event));
  cl_bitfield flags = property_value(buffer->properties, CL_COMMAND_BUFFER_FLAGS_KHR, 0);
  if (buffer->pending && !(flags & CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR))
    return fail(CL_INVALID_OPERATION,
                "the command buffer is pending, and was created without CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR");
  return enqueue_replay(&request, buffer);
}

static cl_command_buffer_state_khr state_of(const CommandBuffer *buffer) {
  if (!buffer->is_finalized) return CL_COMMAND_BUFFER_STATE_RECORDING_KHR;
  return buffer->pending ? CL_COMMAND_BUFFER_STATE_PENDING_KHR : CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR;
}

cl_int clGetCommandBufferInfoKHR(cl_command_buffer_khr command_buffer, cl_command_buffer_info_khr param_name,
                                 size_t param_value_size, void *param_value, size_t *param_value_size_ret) {
  API_CALL;
  const CommandBuffer *buffer = find_command_buffer(command_buffer);
  if (!buffer) return CL_INVALID_COMMAND_BUFFER_KHR;
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  switch (param_name) {
  case CL_COMMAND_BUFFER_NUM_QUEUES_KHR: return reply_uint(reply, 1);
  case CL_COMMAND_BUFFER_QUEUES_KHR: return reply_object(reply, buffer->queue);
  case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR: return reply_uint(reply, buffer->object.user_references);
  case CL_COMMAND_BUFFER_STATE_KHR: return reply_uint(reply, state_of(buffer));
  case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR: return reply_bytes(reply, buffer->properties, buffer->properties_size);
  case CL_COMMAND_BUFFER_CONTEXT_KHR: return reply_object(reply, buffer->object.context);
  default: return fail_unknown_query(param_name);
  }
}
