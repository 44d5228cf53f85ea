/* Command queues. A queue only decides what a new command waits for; the graph in command.h does the rest. */
#ifndef WCL_CORE_GRAPH_QUEUE_H
#define WCL_CORE_GRAPH_QUEUE_H

#include "runtime/core/graph/event.h"

enum { MAX_QUEUE_PROPERTIES = 5 };

struct Queue {
  Object object;
  Device *device;
  cl_command_queue_properties flags;
  cl_queue_properties properties[MAX_QUEUE_PROPERTIES];
  size_t properties_size;
  int priority;
  /* Among those of the context. */
  Queue *next, **link;

  /* The commands that have not settled, each retained. */
  Command *first, *last;
  /* The latest unfinished one that every later command waits for. */
  Command *barrier;
  uint64_t enqueued_count;
  uint32_t commands_in_flight;
  /* A command whose failure on the device the user has yet to hear of. The next read or map fails with it,
   * or else the next clFinish, so that no wrong result passes for a right one. */
  cl_int unreported_status;
  uint64_t unreported_number;
  char *unreported_message;
};

extern const ObjectClass queue_class;

static inline Queue *find_queue(cl_command_queue handle) { return object_find(&queue_class, handle); }
static inline bool queue_is_in_order(const Queue *queue) {
  return !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

/* NULL when memory runs out. */
Queue *queue_new(Context *context, Device *device);

/* Walks back through the unfinished commands that a new one has to wait for if it is to follow all. Start with NULL. */
Command *queue_next_predecessor(const Queue *queue, const Command *previous);
void queue_append(Command *command);
void queue_note_finished(const Command *command);
void queue_remove(Command *command);
cl_int queue_finish(Queue *queue);
/* Waits for the commands of all queues that may use an allocation. */
cl_int queues_wait_for_users(const Context *context, const Object *allocation);

void queue_remember_failure(const Command *command);
void queue_forget_failure(Queue *queue);
/* The user has been told the event's status. */
void queue_note_seen(const Event *event);
const char *queue_failure_message(const Queue *queue);

#endif
