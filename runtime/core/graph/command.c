#include "runtime/core/graph/command.h"

#include "runtime/core/commands/printing.h"
#include "runtime/core/memory/coherence.h"
#include "runtime/host.h"

#include <stdlib.h>

static void run_step(DeferredCall *deferred);

static void resume(Command *command) {
  if (!command->is_busy && !event_has_finished(&command->event)) monitor_defer(&command->deferred, run_step);
}

static void unpark(Command *command) {
  WaitQueue *waiters = command->parked_in;
  Command **link = &waiters->first, *previous = NULL;
  for (; *link != command; link = &previous->next_parked) previous = *link;
  *link = command->next_parked;
  if (waiters->last == command) waiters->last = previous;
  command->parked_in = NULL;
}

/* The command fails as soon as nothing is working on it. The first cause stands. */
static void mark_failed(Command *command, cl_int status, const char *message, bool by_itself) {
  if (event_has_finished(&command->event) || command->failure) return;
  command->failure = status;
  command->failed_by_itself = by_itself;
  command->event.message = duplicate_text(message);
  command->work.cancelled = true;
  if (command->parked_in) {
    unpark(command);
    command->is_busy = false;
  }
  resume(command);
}

static void propagate_failure(Command *command, const char *message) {
  mark_failed(command, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, message, false);
}

static void raise_time(uint64_t *time, uint64_t earliest) {
  if (*time < earliest) *time = earliest;
}

/* A device may start a whole pipeline of commands at once, but each counts as running only after its predecessors. */
static void show_start(Command *command) {
  if (command->has_started && !command->unfinished && command->event.status > CL_RUNNING)
    event_set_status(&command->event, CL_RUNNING);
}

static void release_dependants(Event *event) {
  for (Edge *edge = event->first_dependant, *next; edge; edge = next) {
    Command *dependant = edge->dependant;
    next = edge->next;
    dependant->unfinished--;
    dependant->blockers -= edge->blocks;
    if (event->queue) raise_time(&dependant->times[TIME_STARTED], ((Command *)event)->times[TIME_ENDED]);
    if (event->status < 0) propagate_failure(dependant, event_message(event));
    show_start(dependant);
    if (!dependant->unfinished || (edge->blocks && !dependant->blockers)) resume(dependant);
    object_release(dependant);
  }
  event->first_dependant = event->last_dependant = NULL;
}

/* A device's clock may differ a little from the host's, but the times have to be in order. */
static void record_times(Command *command) {
  uint64_t *times = command->times, now = host_now();
  raise_time(&times[TIME_SUBMITTED], times[TIME_QUEUED]);
  raise_time(&times[TIME_STARTED], times[TIME_SUBMITTED]);
  raise_time(&times[TIME_STARTED], command->work.start_time);
  bool is_measured = command->work.end_time;
  times[TIME_ENDED] = is_measured ? times[TIME_STARTED] + command->work.end_time - command->work.start_time : now;
  if (times[TIME_ENDED] > now) times[TIME_ENDED] = now;
  raise_time(&times[TIME_ENDED], times[TIME_STARTED]);
}

static void finish(Command *command) {
  Event *event = &command->event;
  if (command->failed_by_itself) {
    /* Until the status is set, nobody who waits can miss the report. */
    command->is_busy = true;
    report_error(event->object.context, "a command failed",
                 event->message ? event->message : "the host is out of memory");
  }
  if (command->is_timed) record_times(command);
  if (command->clean_up) command->clean_up(command);
  event->status = command->failure;
  queue_note_finished(command);
  if (command->failed_by_itself) queue_remember_failure(command);
  if (command->gives_results) queue_note_seen(event);
  /* The dependants' steps are deferred first, so that a slow callback does not hold them up. */
  release_dependants(event);
  event_set_status(event, command->failure);
}

static void run_step(DeferredCall *deferred) {
  Command *command = CONTAINER_OF(deferred, Command, deferred);
  const Device *device = command->event.queue->device;
  if (command->event.status == CL_QUEUED && !command->failure) {
    if (command->is_timed) command->times[TIME_SUBMITTED] = host_now();
    event_set_status(&command->event, CL_SUBMITTED);
  }
  if (!command->step && command->writes_back) command->step = coherence_write_back;
  if (command->failure || (!command->step && !command->unfinished)) {
    finish(command);
  } else if (command->step && device->is_lost && !command->gives_results) {
    command_fail(command, CL_DEVICE_LOST_WASMCL, device->why_lost);
  } else if (command->step) {
    command->is_busy = true;
    command->step(command);
  }
}

static bool may_follow(const Command *command, const Command *predecessor) {
  const Queue *queue = command->event.queue, *other = predecessor->event.queue;
  return command->may_pipeline && predecessor->is_in_pipeline && queue->device == other->device &&
         queue->priority == other->priority;
}

static void unblock_if_possible(Edge *edge, const Command *predecessor) {
  if (!edge->blocks || !may_follow(edge->dependant, predecessor)) return;
  edge->blocks = false;
  edge->dependant->blockers--;
  edge->dependant->follows_download |= predecessor->follows_download;
}

static void wait_for(Command *command, Event *event) {
  if (event->status < 0) propagate_failure(command, event_message(event));
  if (event_has_finished(event)) return;
  Edge *edge = command->spare_edges++;
  *edge = (Edge){.dependant = object_retain(command), .blocks = true};
  *(event->last_dependant ? &event->last_dependant->next : &event->first_dependant) = edge;
  event->last_dependant = edge;
  command->blockers++;
  command->unfinished++;
  if (event->queue) unblock_if_possible(edge, (Command *)event);
}

static bool follows_all(const Request *request) {
  bool only_waits = request->type == CL_COMMAND_MARKER || request->type == CL_COMMAND_BARRIER;
  if (request->recording.keep) return false;
  return queue_is_in_order(request->queue) || (only_waits && !request->wait_count);
}

void *command_new(const Request *request, size_t size, uint32_t max_accesses, Step *first_step) {
  Queue *queue = request->queue;
  uint64_t edge_count = request->wait_count + 1ULL;
  if (follows_all(request))
    for (Command *other = NULL; (other = queue_next_predecessor(queue, other));) edge_count++;
  size = (size + _Alignof(Access) - 1) & -_Alignof(Access);
  uint64_t total = size + (uint64_t)max_accesses * sizeof(Access) + edge_count * sizeof(Edge);
  if (total > SIZE_MAX) return NULL;
  Command *command = (Command *)event_new(queue->object.context, (size_t)total, request->type, CL_QUEUED);
  if (!command) return NULL;
  command->event.queue = object_retain(queue);
  command->step = first_step;
  command->accesses = (Access *)((char *)command + size);
  command->spare_edges = (Edge *)(command->accesses + max_accesses);
  command->follows_all = follows_all(request);
  command->is_barrier = queue_is_in_order(queue) || request->type == CL_COMMAND_BARRIER;
  /* Without an event nobody can ask for the times, and a GPU pays for each. */
  command->is_timed = queue->flags & CL_QUEUE_PROFILING_ENABLE && request->event;
  if (command->is_timed) command->times[TIME_QUEUED] = host_now();
  return command;
}

void command_use(Command *command, Access access) {
  object_retain(access.holder);
  if (access.storage && access.storage->is_imported) command->may_pipeline = false;
  command->accesses[command->access_count++] = access;
}

bool command_let_go(Command *command) {
  bool held = command->access_count;
  object_release(command->allocations);
  command->allocations = NULL;
  while (command->access_count) object_release(command->accesses[--command->access_count].holder);
  return held;
}

static void link_into_graph(Command *command, const Request *request) {
  Queue *queue = request->queue;
  for (cl_uint i = 0; i < request->wait_count; i++)
    wait_for(command, object_lookup(&event_class, request->wait_list[i]));
  if (command->follows_all)
    for (Command *other = NULL; (other = queue_next_predecessor(queue, other));) wait_for(command, &other->event);
  else if (queue->barrier)
    wait_for(command, &queue->barrier->event);
  if (command->gives_results && queue->unreported_status) propagate_failure(command, queue_failure_message(queue));
  queue_append(command);
  if (!command->blockers) resume(command);
}

static cl_int wait_for_outcome(Command *command) {
  Event *event = &command->event;
  TRY(event_wait(event));
  if (event->status == CL_COMPLETE) return CL_SUCCESS;
  queue_note_seen(event);
  bool is_own = event->status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  return fail(event->status, "%s failed: %s", is_own ? "the command" : "an earlier command", event_message(event));
}

void command_discard(Command *command) {
  if (command->clean_up) command->clean_up(command);
  command_let_go(command);
  object_release(command);
}

cl_int command_enqueue(Command *command, const Request *request) {
  if (!command) return fail_out_of_memory();
  if (request->recording.keep) return request->recording.keep(request, command);
  if (request->event && !object_publish(command)) {
    command_discard(command);
    return fail_out_of_memory();
  }
  link_into_graph(command, request);
  /* Not a callback, which could go on enqueuing for ever. */
  command->work.caller_may_run = !command->blockers && !monitor_in_deferred();
  cl_int status = CL_SUCCESS;
  if (request->is_blocking) {
    command->work.caller_will_help = !command->blockers && !request->queue->device->commands_in_flight;
    status = wait_for_outcome(command);
  }
  if (request->event && status == CL_SUCCESS)
    *request->event = command->event.object.handle;
  else if (request->event)
    object_release_for_user(&event_class, command->event.object.handle);
  object_release(command);
  return status;
}

cl_int enqueue_marker(const Request *request) {
  return command_enqueue(command_new(request, sizeof(Command), 0, NULL), request);
}

void command_continue(Command *command, Step *next) {
  command->step = next;
  command->is_busy = false;
  resume(command);
}

void command_fail(Command *command, cl_int status, const char *message) {
  mark_failed(command, status, message, status != CL_COMMAND_CANCELLED_WASMCL);
  command_continue(command, NULL);
}

static void drop_cancelled(const DeviceDriver *driver) {
  if (!driver->drop_cancelled) return;
  monitor_unlock();
  driver->drop_cancelled();
  monitor_lock();
}

void command_cancel(Command *command) {
  mark_failed(command, CL_COMMAND_CANCELLED_WASMCL, "the command was cancelled", false);
  if (command->is_busy && !event_has_finished(&command->event)) drop_cancelled(command->event.queue->device->driver);
}

bool command_is_clear(Command *command) {
  if (command->unfinished) command->is_busy = false;
  return !command->unfinished;
}

void command_note_start(Command *command) {
  if (command->is_timed) command->work.start_time = host_now();
  event_set_status(&command->event, CL_RUNNING);
}

void command_park(Command *command, WaitQueue *waiters) {
  /* Another thread will take the next step. */
  command->work.caller_will_help = command->work.caller_may_run = false;
  command->parked_in = waiters;
  command->next_parked = NULL;
  *(waiters->first ? &waiters->last->next_parked : &waiters->first) = command;
  waiters->last = command;
}

Command *wait_queue_take(WaitQueue *waiters) {
  Command *command = waiters->first;
  if (command) unpark(command);
  return command;
}

cl_int status_of_device(DeviceStatus status) {
  switch (status) {
  case DEVICE_OK: return CL_SUCCESS;
  case DEVICE_OUT_OF_HOST_MEMORY: return CL_OUT_OF_HOST_MEMORY;
  case DEVICE_OUT_OF_MEMORY: return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  case DEVICE_CANCELLED: return CL_COMMAND_CANCELLED_WASMCL;
  case DEVICE_LOST: return CL_DEVICE_LOST_WASMCL;
  default: return CL_OUT_OF_RESOURCES;
  }
}

static void on_started(DeviceCommand *work) {
  Command *command = CONTAINER_OF(work, Command, work);
  monitor_lock();
  command->has_started = true;
  show_start(command);
  monitor_leave();
}

static void on_finished(DeviceCommand *work, DeviceStatus status, const char *message) {
  Command *command = CONTAINER_OF(work, Command, work);
  monitor_lock();
  command->event.queue->commands_in_flight--;
  command->event.queue->device->commands_in_flight--;
  if (status == DEVICE_OK || (status == DEVICE_FAULT && printing_holds_fault(command)))
    command_continue(command, command->step);
  else
    command_fail(command, status_of_device(status), message);
  monitor_leave();
}

static void open_pipeline(Command *command) {
  command->is_in_pipeline = true;
  for (Edge *edge = command->event.first_dependant; edge; edge = edge->next) {
    if (!edge->blocks) continue;
    unblock_if_possible(edge, command);
    if (!edge->dependant->blockers) resume(edge->dependant);
  }
}

void command_submit(Command *command, Step *next) {
  Queue *queue = command->event.queue;
  Device *device = queue->device;
  if (device->is_lost) {
    command_fail(command, CL_DEVICE_LOST_WASMCL, device->why_lost);
    return;
  }
  if (command->reaches_allocations && !command->allocations) {
    /* As late as this, since the host may make an allocation and hand it over while the launch waits. */
    command->allocations = address_map_snapshot(&queue->object.context->addresses);
    if (!command->allocations) {
      command_fail(command, CL_OUT_OF_HOST_MEMORY, "the host is out of memory");
      return;
    }
    command->work.allocations = command->allocations->ranges;
  }
  command->step = next;
  command->work.priority = queue->priority;
  command->work.timed = command->is_timed;
  /* Without a handle nobody can see the status. */
  command->work.started = command->event.object.handle ? on_started : NULL;
  command->work.finished = on_finished;
  queue->commands_in_flight++;
  device->commands_in_flight++;
  object_retain(command);
  monitor_unlock();
  device->driver->submit(&command->work);
  monitor_lock();
  if (device->info.runs_in_order && !next && !command->writes_back && !command->failure) open_pipeline(command);
  /* It may have been cancelled before the device knew of it. */
  if (command->failure == CL_COMMAND_CANCELLED_WASMCL) drop_cancelled(device->driver);
  object_release(command);
}

/* A helper cannot leave a work-group halfway, so it must not pick up work that it is not waiting for. */
bool command_wants_help(const Command *command) {
  const Queue *queue = command->event.queue;
  if (command->work.caller_will_help) return true;
  return queue->last == command && (command->follows_all || queue->first == command) &&
         queue->commands_in_flight == queue->device->commands_in_flight;
}

void user_event_finish(Event *event, cl_int status, const char *message) {
  event->status = status;
  if (status < 0) event->message = duplicate_text(message);
  release_dependants(event);
  event_set_status(event, status);
}
