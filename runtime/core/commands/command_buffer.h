/* Command buffers. Recording a command makes it as an enqueue would, checked and bound, and keeps it instead of running
 * it. The commands run in the order of their recording, which satisfies every sync point. */
#ifndef WCL_CORE_COMMANDS_COMMAND_BUFFER_H
#define WCL_CORE_COMMANDS_COMMAND_BUFFER_H

#include "runtime/core/graph/command.h"

enum { MAX_COMMAND_BUFFER_PROPERTIES = 5 };

/* A command that never enters the graph, and never changes: replays in flight hold on to it while it is replaced. */
typedef struct Recorded {
  Object object;
  Command *command;
} Recorded;

typedef struct CommandBufferEntry {
  /* NULL for a command that does nothing, such as a barrier. */
  Recorded *recorded;
  /* The object behind the entry's mutable handle, or NULL. The buffer has the user's reference to it. */
  Object *mutable_command;
} CommandBufferEntry;

typedef struct CommandBuffer {
  Object object;
  Queue *queue;
  cl_command_buffer_properties_khr properties[MAX_COMMAND_BUFFER_PROPERTIES];
  size_t properties_size;
  bool is_finalized;
  /* Replays that have not finished. */
  uint32_t pending;
  /* Entry i has the sync point i + 1. */
  CommandBufferEntry *entries;
  uint32_t count, capacity;
  /* What replays share, made from the entries by the first after a change. */
  Object *sequence;
} CommandBuffer;

extern const ObjectClass command_buffer_class;

static inline CommandBuffer *find_command_buffer(cl_command_buffer_khr handle) {
  return object_find(&command_buffer_class, handle);
}

/* A request whose command becomes the buffer's last entry. `sync_point` may be NULL. */
Request command_buffer_request(CommandBuffer *buffer, cl_command_type type, cl_sync_point_khr *sync_point);
/* Swaps the commands of two entries. */
void command_buffer_swap(CommandBuffer *buffer, uint32_t a, uint32_t b);
/* Drops the entries from `count` on. */
void command_buffer_truncate(CommandBuffer *buffer, uint32_t count);

#endif
