/* Events: their status, their callbacks, and waiting for them. */
#ifndef WCL_CORE_GRAPH_EVENT_H
#define WCL_CORE_GRAPH_EVENT_H

#include "runtime/core/platform/context.h"

typedef struct Queue Queue;
typedef struct Edge Edge;

typedef void CL_CALLBACK EventNotify(cl_event event, cl_int status, void *user_data);

typedef struct EventCallback {
  EventNotify *notify;
  void *user_data;
  struct EventCallback *next;
} EventCallback;

typedef struct Event {
  Object object;
  /* Retained. NULL for a user event; any other event is the first member of a Command. */
  Queue *queue;
  cl_command_type type;
  cl_int status;
  /* Why it failed. NULL if there was no memory for the sentence. */
  char *message;
  /* The commands that wait for it, in the order of their arrival. */
  Edge *first_dependant, *last_dependant;
  /* By the status that they wait for. */
  EventCallback *callbacks[CL_SUBMITTED + 1];
  DeferredCall notification;
  bool is_notifying, is_awaited;
  /* It has finished, its callbacks have returned, and what only its command kept alive is gone. */
  bool is_settled;
} Event;

extern const ObjectClass event_class;

static inline Event *find_event(cl_event handle) { return object_find(&event_class, handle); }
static inline bool event_has_finished(const Event *event) { return event->status <= CL_COMPLETE; }

/* `size` is that of the struct that starts with the event. NULL when memory runs out. */
Event *event_new(Context *context, size_t size, cl_command_type type, cl_int status);
void event_set_status(Event *event, cl_int status);
cl_int event_add_callback(Event *event, cl_int status, EventNotify *notify, void *user_data);
/* Empty unless it has failed. */
const char *event_message(const Event *event);

/* Whether a wait of this thread would return at once. */
bool event_is_over(const Event *event);
/* Fails only on the main thread. The caller holds a reference. */
cl_int event_wait(Event *event);

#endif
