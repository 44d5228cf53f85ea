/* The command graph. A command is a chain of steps, each deferred once the one before has ended; none of them
 * waits. A command that fails takes with it every command that waits for it at that moment. */
#ifndef WCL_CORE_GRAPH_COMMAND_H
#define WCL_CORE_GRAPH_COMMAND_H

#include "runtime/core/graph/queue.h"

/* What every clEnqueue function is given, after the checks. */
typedef struct Request {
  Queue *queue;
  cl_command_type type;
  bool is_blocking;
  cl_uint wait_count;
  const cl_event *wait_list;
  cl_event *event;
  /* For a clCommand function: `keep` takes over the command, in place of the graph. */
  struct {
    cl_int (*keep)(const struct Request *request, Command *command);
    struct CommandBuffer *buffer;
    cl_sync_point_khr *sync_point;
  } recording;
} Request;

/* Bytes that a command uses. It `needs` their contents unless it replaces them all. Without `storage`, it only keeps
 * `holder` alive. */
typedef struct Access {
  Storage *storage;
  /* What keeps the storage alive; retained. */
  Object *holder;
  Range range;
  bool needs, writes;
} Access;

struct Edge {
  /* Retained. */
  Command *dependant;
  Edge *next;
  /* False once the dependant may be submitted behind its predecessor. */
  bool blocks;
};

/* A step ends by calling one of command_continue, command_fail, command_submit and command_park, or when
 * command_is_clear or another function that says so has returned false. It is then run again later. */
typedef void Step(Command *command);

enum { TIME_QUEUED, TIME_SUBMITTED, TIME_STARTED, TIME_ENDED, TIME_COUNT };

struct Command {
  Event event;
  /* NULL when only finishing is left. */
  Step *step;
  /* Called when it finishes, well or not. May be NULL. */
  void (*clean_up)(Command *command);
  Access *accesses;
  uint32_t access_count;
  /* It may go to a device that runs in order while its predecessors are still there. */
  bool may_pipeline;
  /* It, or a predecessor that it was pipelined behind, writes to the host's memory. */
  bool follows_download;
  /* It hands data to the user. */
  bool gives_results;
  /* A launch of it has REACH_ALLOCATIONS; the user has said that one follows pointers. */
  bool reaches_allocations, follows_declared_pointers;
  AddressSnapshot *allocations;
  /* For imported memory: it has made the GPU fetch its bytes anew; it has results to bring to the host in the end. */
  bool has_refreshed, writes_back;
  /* Its launch needs the printf buffer. */
  bool prints;
  /* The step that follows once the output is collected, or NULL. */
  Step *after_printing;
  bool is_timed;
  uint64_t times[TIME_COUNT];
  DeviceCommand work;

  /* The graph's own. */
  DeferredCall deferred;
  Edge *spare_edges;
  /* Predecessors that hold up its first step, and those that have not finished. */
  uint32_t blockers, unfinished;
  bool is_busy, is_in_pipeline, has_started, failed_by_itself;
  cl_int failure;
  /* NULL unless it is parked. */
  WaitQueue *parked_in;
  Command *next_parked;

  /* The queue's own. */
  uint64_t number;
  Command *earlier, *later;
  bool follows_all, is_barrier;
};

/* A zeroed struct of `size` bytes that starts with a Command, or NULL when memory runs out. */
void *command_new(const Request *request, size_t size, uint32_t max_accesses, Step *first_step);
void command_use(Command *command, Access access);
/* Takes over the command, which may be NULL, and waits for it if the request is blocking. The monitor has been held
 * since the request was checked. */
cl_int command_enqueue(Command *command, const Request *request);
/* Frees a command that has not been enqueued. */
void command_discard(Command *command);
/* A command that only waits. */
cl_int enqueue_marker(const Request *request);

void command_continue(Command *command, Step *next);
void command_fail(Command *command, cl_int status, const char *message);
/* Hands `work` to the queue's device. */
void command_submit(Command *command, Step *next);
void command_park(Command *command, WaitQueue *waiters);
/* Takes the first command from the wait queue, for the caller to continue or fail; NULL if it is empty. */
Command *wait_queue_take(WaitQueue *waiters);
/* Whether every predecessor has finished, which a command that may pipeline cannot take for granted. */
bool command_is_clear(Command *command);
/* For a step that does its work on the host: sets the status to CL_RUNNING. */
void command_note_start(Command *command);
cl_int status_of_device(DeviceStatus status);

/* Releases the lock meanwhile. */
void command_cancel(Command *command);
/* `message` says why, if the status is a failure. */
void user_event_finish(Event *event, cl_int status, const char *message);

/* For events. Releases what the finished command holds, and returns false if that was nothing. */
bool command_let_go(Command *command);
/* Whether a thread that waits for the command should run the device's work meanwhile. */
bool command_wants_help(const Command *command);

#endif
