/* Events. */
#include "runtime/api/reply.h"
#include "runtime/core/graph/command.h"
#include "runtime/host.h"

#include <stdio.h>

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret) {
  API_CALL;
  Context *owner = find_context(context);
  if (!owner) return no_object(CL_INVALID_CONTEXT, errcode_ret);
  Event *event = event_new(owner, sizeof *event, CL_COMMAND_USER, CL_SUBMITTED);
  return object_hand_over(event, event ? CL_SUCCESS : fail_out_of_memory(), errcode_ret);
}

cl_int clSetUserEventStatus(cl_event event, cl_int execution_status) {
  API_CALL;
  Event *found = find_event(event);
  if (!found) return CL_INVALID_EVENT;
  if (found->queue) return fail(CL_INVALID_EVENT, "the event is a command's, not a user event");
  if (execution_status > CL_COMPLETE)
    return fail(CL_INVALID_VALUE, "the status is %d, not CL_COMPLETE or a negative error", execution_status);
  if (event_has_finished(found)) return fail(CL_INVALID_OPERATION, "the event's status has been set already");
  char message[64];
  (void)snprintf(message, sizeof message, "a user event was set to the error %d", execution_status);
  user_event_finish(found, execution_status, message);
  return CL_SUCCESS;
}

cl_int clRetainEvent(cl_event event) {
  API_CALL;
  return object_retain_for_user(&event_class, event);
}

cl_int clReleaseEvent(cl_event event) {
  API_CALL;
  /* Nobody could complete it any more, so its dependants would wait for ever. */
  Event *found = object_lookup(&event_class, event);
  if (found && !found->queue && found->object.user_references == 1 && !event_has_finished(found))
    user_event_finish(found, CL_INVALID_EVENT, "a user event was released before its status was set");
  return object_release_for_user(&event_class, event);
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type, EventNotify *pfn_notify, void *user_data) {
  API_CALL;
  Event *found = find_event(event);
  if (!found) return CL_INVALID_EVENT;
  if (!pfn_notify) return fail(CL_INVALID_VALUE, "pfn_notify is NULL");
  if (command_exec_callback_type < CL_COMPLETE || command_exec_callback_type > CL_SUBMITTED)
    return fail(CL_INVALID_VALUE, "a callback is for CL_SUBMITTED, CL_RUNNING or CL_COMPLETE");
  return event_add_callback(found, command_exec_callback_type, pfn_notify, user_data);
}

/* `event` is NULL if another thread has released it meanwhile, which a finished event allows. */
static cl_int wait_for_one(Event *event, cl_uint index, cl_int *outcome) {
  if (!event) return CL_SUCCESS;
  cl_int status = event_wait(object_retain(event));
  if (event->status < 0) {
    queue_note_seen(event);
    if (*outcome == CL_SUCCESS)
      *outcome = fail(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "event %u failed: %s", index, event_message(event));
  }
  object_release(event);
  return status;
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list) {
  API_CALL;
  if (!num_events || !event_list) return fail(CL_INVALID_VALUE, "the list of events is empty");
  const Context *context = NULL;
  for (cl_uint i = 0; i < num_events; i++) {
    const Event *event = find_event(event_list[i]);
    if (!event) return CL_INVALID_EVENT;
    if (!context) context = event->object.context;
    TRY(check_same_context(event, context));
  }
  cl_int outcome = CL_SUCCESS;
  /* The last is likely to end last, and then the thread wakes only once. */
  Event *last = object_retain(object_lookup(&event_class, event_list[num_events - 1]));
  cl_int status = event_wait(last);
  for (cl_uint i = 0; i < num_events && !status; i++)
    status = wait_for_one(object_lookup(&event_class, event_list[i]), i, &outcome);
  object_release(last);
  return status ? status : outcome;
}

cl_int clGetEventInfo(cl_event event, cl_event_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
  if (param_name == CL_EVENT_COMMAND_EXECUTION_STATUS) wcl_host_work_for(0);
  API_CALL;
  const Event *found = find_event(event);
  if (!found) return CL_INVALID_EVENT;
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  switch (param_name) {
  case CL_EVENT_COMMAND_QUEUE: return reply_object(reply, found->queue);
  case CL_EVENT_CONTEXT: return reply_object(reply, found->object.context);
  case CL_EVENT_COMMAND_TYPE: return reply_uint(reply, found->type);
  case CL_EVENT_REFERENCE_COUNT: return reply_uint(reply, found->object.user_references);
  case CL_EVENT_COMMAND_EXECUTION_STATUS: queue_note_seen(found); return reply_uint(reply, found->status);
  case CL_EVENT_ERROR_MESSAGE_WASMCL: queue_note_seen(found); return reply_text(reply, event_message(found));
  default: return fail_unknown_query(param_name);
  }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
  API_CALL;
  const Event *found = find_event(event);
  if (!found) return CL_INVALID_EVENT;
  const Command *command = (const Command *)found;
  if (!found->queue) return fail(CL_PROFILING_INFO_NOT_AVAILABLE, "a user event has no times");
  if (!command->is_timed) return fail(CL_PROFILING_INFO_NOT_AVAILABLE, "the queue lacks CL_QUEUE_PROFILING_ENABLE");
  if (found->status != CL_COMPLETE) return fail(CL_PROFILING_INFO_NOT_AVAILABLE, "the command has not completed");
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  switch (param_name) {
  case CL_PROFILING_COMMAND_QUEUED: return reply_ulong(reply, command->times[TIME_QUEUED]);
  case CL_PROFILING_COMMAND_SUBMIT: return reply_ulong(reply, command->times[TIME_SUBMITTED]);
  case CL_PROFILING_COMMAND_START: return reply_ulong(reply, command->times[TIME_STARTED]);
  case CL_PROFILING_COMMAND_END:
  case CL_PROFILING_COMMAND_COMPLETE: return reply_ulong(reply, command->times[TIME_ENDED]);
  default: return fail_unknown_query(param_name);
  }
}

cl_int clCancelCommandWASMCL(cl_event event) {
  API_CALL;
  Event *found = find_event(event);
  if (!found) return CL_INVALID_EVENT;
  if (!found->queue) return fail(CL_INVALID_EVENT, "a user event has no command");
  command_cancel((Command *)found);
  return CL_SUCCESS;
}
