/* Command queues, and the commands that only order others. */
#include "runtime/api/properties.h"
#include "runtime/api/reply.h"
#include "runtime/api/request.h"
#include "runtime/host.h"

#include <string.h>

static cl_int check_queue_flags(cl_command_queue_properties flags) {
  const cl_bitfield on_host = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
  const cl_bitfield on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  if (!(flags & ~on_host)) return CL_SUCCESS;
  if (flags & ~(on_host | on_device | CL_QUEUE_ON_DEVICE_DEFAULT) || (flags & on_device) != on_device)
    return fail(CL_INVALID_VALUE, "0x%llX is not a valid set of queue properties", flags);
  return fail(CL_INVALID_QUEUE_PROPERTIES, "the device has no queues of its own");
}

static cl_int create_queue(cl_context context, cl_device_id device, cl_command_queue_properties flags,
                           const cl_queue_properties *properties, Queue **result) {
  static const cl_properties known[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PRIORITY_KHR, CL_QUEUE_SIZE, 0};
  Context *owner = find_context(context);
  if (!owner) return CL_INVALID_CONTEXT;
  DeviceList list;
  TRY(find_devices(1, &device, &owner->devices, &list));
  size_t size = 0;
  TRY(check_properties(properties, known, CL_INVALID_VALUE, &size));
  flags = property_value(properties, CL_QUEUE_PROPERTIES, flags);
  TRY(check_queue_flags(flags));
  if (has_property(properties, CL_QUEUE_SIZE))
    return fail(CL_INVALID_VALUE, "CL_QUEUE_SIZE is only for queues on the device");
  cl_properties priority = property_value(properties, CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_MED_KHR);
  if (priority != CL_QUEUE_PRIORITY_HIGH_KHR && priority != CL_QUEUE_PRIORITY_MED_KHR &&
      priority != CL_QUEUE_PRIORITY_LOW_KHR)
    return fail(CL_INVALID_VALUE, "0x%llX is not a queue priority", priority);

  Queue *queue = *result = queue_new(owner, list.items[0]);
  if (!queue) return fail_out_of_memory();
  queue->flags = flags;
  queue->priority = (priority == CL_QUEUE_PRIORITY_HIGH_KHR) - (priority == CL_QUEUE_PRIORITY_LOW_KHR);
  queue->properties_size = size;
  if (size) memcpy(queue->properties, properties, size);
  return CL_SUCCESS;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties, cl_int *errcode_ret) {
  API_CALL;
  Queue *queue = NULL;
  cl_int status = create_queue(context, device, 0, properties, &queue);
  return object_hand_over(queue, status, errcode_ret);
}

cl_command_queue clCreateCommandQueueWithPropertiesKHR(cl_context context, cl_device_id device,
                                                       const cl_queue_properties_khr *properties, cl_int *errcode_ret) {
  return clCreateCommandQueueWithProperties(context, device, properties, errcode_ret);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int *errcode_ret) {
  API_CALL;
  Queue *queue = NULL;
  cl_int status = create_queue(context, device, properties, NULL, &queue);
  return object_hand_over(queue, status, errcode_ret);
}

cl_int clRetainCommandQueue(cl_command_queue command_queue) {
  API_CALL;
  return object_retain_for_user(&queue_class, command_queue);
}

cl_int clReleaseCommandQueue(cl_command_queue command_queue) {
  API_CALL;
  return object_release_for_user(&queue_class, command_queue);
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name, size_t param_value_size,
                             void *param_value, size_t *param_value_size_ret) {
  API_CALL;
  const Queue *queue = find_queue(command_queue);
  if (!queue) return CL_INVALID_COMMAND_QUEUE;
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  switch (param_name) {
  case CL_QUEUE_CONTEXT: return reply_object(reply, queue->object.context);
  case CL_QUEUE_DEVICE: return reply_object(reply, queue->device);
  case CL_QUEUE_REFERENCE_COUNT: return reply_uint(reply, queue->object.user_references);
  case CL_QUEUE_PROPERTIES: return reply_ulong(reply, queue->flags);
  case CL_QUEUE_PROPERTIES_ARRAY: return reply_bytes(reply, queue->properties, queue->properties_size);
  case CL_QUEUE_DEVICE_DEFAULT: return reply_pointer(reply, NULL);
  case CL_QUEUE_SIZE: return fail(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
  default: return fail_unknown_query(param_name);
  }
}

cl_int clSetCommandQueueProperty(cl_command_queue command_queue, cl_command_queue_properties properties, cl_bool enable,
                                 cl_command_queue_properties *old_properties) {
  API_CALL;
  Queue *queue = find_queue(command_queue);
  if (!queue) return CL_INVALID_COMMAND_QUEUE;
  TRY(check_queue_flags(properties));
  if (old_properties) *old_properties = queue->flags;
  queue->flags = enable ? queue->flags | properties : queue->flags & ~properties;
  return CL_SUCCESS;
}

/* Commands start by themselves. */
cl_int clFlush(cl_command_queue command_queue) {
  wcl_host_work_for(0);
  API_CALL;
  return find_queue(command_queue) ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int clFinish(cl_command_queue command_queue) {
  API_CALL;
  Queue *queue = find_queue(command_queue);
  return queue ? queue_finish(queue) : CL_INVALID_COMMAND_QUEUE;
}

static cl_int enqueue_wait(cl_command_queue queue, cl_command_type type, cl_uint wait_count, const cl_event *wait_list,
                           cl_event *event) {
  Request request;
  TRY(open_request(&request, queue, type, CL_FALSE, wait_count, wait_list, event));
  return enqueue_marker(&request);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                   const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  return enqueue_wait(command_queue, CL_COMMAND_MARKER, num_events_in_wait_list, event_wait_list, event);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                    const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  return enqueue_wait(command_queue, CL_COMMAND_BARRIER, num_events_in_wait_list, event_wait_list, event);
}

cl_int clEnqueueMarker(cl_command_queue command_queue, cl_event *event) {
  API_CALL;
  if (!find_queue(command_queue)) return CL_INVALID_COMMAND_QUEUE;
  TRY(check_not_null((void *)event, "event"));
  return enqueue_wait(command_queue, CL_COMMAND_MARKER, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue command_queue) {
  API_CALL;
  return enqueue_wait(command_queue, CL_COMMAND_BARRIER, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue command_queue, cl_uint num_events, const cl_event *event_list) {
  API_CALL;
  if (!find_queue(command_queue)) return CL_INVALID_COMMAND_QUEUE;
  if (!num_events || !event_list) return fail(CL_INVALID_VALUE, "the list of events is empty");
  cl_int status = enqueue_wait(command_queue, CL_COMMAND_BARRIER, num_events, event_list, NULL);
  return status == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : status;
}
