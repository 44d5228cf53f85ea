#include "runtime/core/graph/queue.h"

#include "runtime/core/graph/command.h"

#include <stdlib.h>

static void destroy_queue(Object *object) {
  Queue *queue = (Queue *)object;
  *queue->link = queue->next;
  if (queue->next) queue->next->link = queue->link;
  queue_forget_failure(queue);
}

const ObjectClass queue_class = {
    .name = "command queue", .invalid = CL_INVALID_COMMAND_QUEUE, .destroy = destroy_queue, .dies_at_once = true};

Queue *queue_new(Context *context, Device *device) {
  Queue *queue = object_new(&queue_class, sizeof *queue, context);
  if (!queue) return NULL;
  queue->device = device;
  queue->link = &context->queues;
  queue->next = context->queues;
  if (queue->next) queue->next->link = &queue->next;
  return context->queues = queue;
}

Command *queue_next_predecessor(const Queue *queue, const Command *previous) {
  if (previous && previous->follows_all) return NULL;
  Command *command = previous ? previous->earlier : queue->last;
  while (command && event_has_finished(&command->event)) {
    if (command->follows_all && command->event.status == CL_COMPLETE) return NULL;
    command = command->earlier;
  }
  return command;
}

void queue_append(Command *command) {
  Queue *queue = command->event.queue;
  command->number = ++queue->enqueued_count;
  command->earlier = queue->last;
  *(queue->last ? &queue->last->later : &queue->first) = object_retain(command);
  queue->last = command;
  if (command->is_barrier) queue->barrier = command;
}

void queue_note_finished(const Command *command) {
  Queue *queue = command->event.queue;
  if (queue->barrier != command) return;
  /* A barrier that fails need not have waited for the one before it. */
  Command *barrier = command->event.status < 0 ? command->earlier : NULL;
  while (barrier && (!barrier->is_barrier || event_has_finished(&barrier->event))) barrier = barrier->earlier;
  queue->barrier = barrier;
}

void queue_remove(Command *command) {
  Queue *queue = command->event.queue;
  *(command->earlier ? &command->earlier->later : &queue->first) = command->later;
  *(command->later ? &command->later->earlier : &queue->last) = command->earlier;
  object_release(command);
}

static Command *latest_pending(const Queue *queue, uint64_t last_number) {
  Command *command = queue->last;
  while (command && (command->number > last_number || event_is_over(&command->event))) command = command->earlier;
  return command;
}

static cl_int wait_for_all(const Queue *queue) {
  uint64_t last_number = queue->enqueued_count;
  for (Command *command; (command = latest_pending(queue, last_number));) {
    cl_int status = event_wait(object_retain(command));
    object_release(command);
    TRY(status);
  }
  return CL_SUCCESS;
}

cl_int queue_finish(Queue *queue) {
  cl_int status = wait_for_all(object_retain(queue));
  if (status == CL_SUCCESS && queue->unreported_status) {
    status = fail(queue->unreported_status, "a command failed: %s", queue_failure_message(queue));
    queue_forget_failure(queue);
  }
  object_release(queue);
  return status;
}

static bool may_use(const Command *command, const Object *allocation) {
  for (uint32_t i = 0; i < command->access_count; i++)
    if (command->accesses[i].holder == allocation) return true;
  return command->follows_declared_pointers;
}

/* Each queue is walked once, from its last command back, and again only after a wait. */
cl_int queues_wait_for_users(const Context *context, const Object *allocation) {
  cl_int status = CL_SUCCESS;
  for (Queue *queue = object_retain(context->queues), *next; queue; queue = next) {
    for (Command *command = queue->last; command && status == CL_SUCCESS;) {
      if (event_is_over(&command->event) || !may_use(command, allocation)) {
        command = command->earlier;
        continue;
      }
      uint64_t number = command->number;
      status = event_wait(object_retain(command));
      object_release(command);
      command = latest_pending(queue, number);
    }
    next = object_retain(queue->next);
    object_release(queue);
  }
  return status;
}

void queue_remember_failure(const Command *command) {
  Queue *queue = command->event.queue;
  if (queue->unreported_status) return;
  queue->unreported_status = command->event.status;
  queue->unreported_number = command->number;
  queue->unreported_message = duplicate_text(event_message(&command->event));
}

void queue_forget_failure(Queue *queue) {
  free(queue->unreported_message);
  queue->unreported_message = NULL;
  queue->unreported_status = CL_SUCCESS;
}

void queue_note_seen(const Event *event) {
  if (event->status < 0 && event->queue && ((const Command *)event)->number >= event->queue->unreported_number)
    queue_forget_failure(event->queue);
}

const char *queue_failure_message(const Queue *queue) {
  return queue->unreported_message ? queue->unreported_message : "the host is out of memory";
}
