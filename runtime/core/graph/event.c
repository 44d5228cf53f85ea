#include "runtime/core/graph/event.h"

#include "runtime/core/graph/command.h"

#include <stdlib.h>

static void destroy_event(Object *object) {
  Event *event = (Event *)object;
  free(event->message);
  object_release(event->queue);
}

const ObjectClass event_class = {
    .name = "event", .invalid = CL_INVALID_EVENT, .destroy = destroy_event, .dies_at_once = true};

Event *event_new(Context *context, size_t size, cl_command_type type, cl_int status) {
  Event *event = object_new(&event_class, size, context);
  if (!event) return NULL;
  event->type = type;
  event->status = status;
  return event;
}

/* The earliest status that the event has reached and that has a callback, or -1. */
static cl_int due_status(const Event *event) {
  for (cl_int status = CL_SUBMITTED; status >= CL_COMPLETE && status >= event->status; status--)
    if (event->callbacks[status]) return status;
  return -1;
}

static void run_callbacks(Event *event) {
  for (cl_int status = due_status(event); status >= 0; status = due_status(event)) {
    EventCallback callback = *event->callbacks[status];
    free(event->callbacks[status]);
    event->callbacks[status] = callback.next;
    if (event->status < 0) status = event->status;
    monitor_unlock();
    callback.notify(event->object.handle, status, callback.user_data);
    monitor_lock();
  }
}

static void notify(DeferredCall *deferred) {
  Event *event = CONTAINER_OF(deferred, Event, notification);
  run_callbacks(event);
  if (event_has_finished(event) && !event->is_settled) {
    /* The destructors of what the command lets go are deferred too, and run first. */
    if (event->queue && command_let_go((Command *)event)) {
      monitor_defer(deferred, notify);
      return;
    }
    event->is_settled = true;
    if (event->is_awaited) monitor_wake();
    if (event->queue) queue_remove((Command *)event);
  }
  event->is_notifying = false;
  object_release(event);
}

static void start_notifying(Event *event) {
  if (event->is_notifying) return;
  event->is_notifying = true;
  object_retain(event);
  monitor_defer(&event->notification, notify);
}

void event_set_status(Event *event, cl_int status) {
  event->status = status;
  bool has_callbacks = due_status(event) >= 0;
  if (event->is_awaited && event_has_finished(event) && (has_callbacks || event->is_notifying)) monitor_wake();
  if (has_callbacks || event_has_finished(event)) start_notifying(event);
}

cl_int event_add_callback(Event *event, cl_int status, EventNotify *callback, void *user_data) {
  EventCallback *added = malloc(sizeof *added);
  if (!added) return fail_out_of_memory();
  *added = (EventCallback){callback, user_data, event->callbacks[status]};
  event->callbacks[status] = added;
  if (event->status <= status) start_notifying(event);
  return CL_SUCCESS;
}

const char *event_message(const Event *event) {
  if (event->status >= 0) return "";
  return event->message ? event->message : "the host is out of memory";
}

/* A callback cannot wait for callbacks to return: it may be one of them. */
bool event_is_over(const Event *event) { return monitor_in_deferred() ? event_has_finished(event) : event->is_settled; }

cl_int event_wait(Event *event) {
  for (monitor_run_deferred(); !event_is_over(event); monitor_run_deferred()) {
    TRY(check_may_sleep());
    event->is_awaited = true;
    bool helps = event->queue && command_wants_help((Command *)event);
    monitor_sleep(helps ? event->queue->device->driver->help : NULL);
  }
  return CL_SUCCESS;
}
