#include "runtime/core/commands/command_buffer.h"

#include <stdlib.h>

static void destroy_recorded(Object *object) {
  Command *command = ((Recorded *)object)->command;
  monitor_unlock();
  if (command->work.state) command->event.queue->device->driver->release_recorded(&command->work);
  monitor_lock();
  command_discard(command);
}

static const ObjectClass recorded_class = {.destroy = destroy_recorded};

static void destroy_command_buffer(Object *object) {
  CommandBuffer *buffer = (CommandBuffer *)object;
  command_buffer_truncate(buffer, 0);
  free(buffer->entries);
  object_release(buffer->sequence);
  object_release(buffer->queue);
}

const ObjectClass command_buffer_class = {.name = "command buffer",
                                          .invalid = CL_INVALID_COMMAND_BUFFER_KHR,
                                          .destroy = destroy_command_buffer,
                                          .dies_at_once = true};

static bool make_room(CommandBuffer *buffer) {
  enum { MAX_ENTRIES = 1 << 24 };
  if (buffer->count < buffer->capacity) return true;
  uint32_t capacity = 2 * buffer->capacity + 8;
  CommandBufferEntry *grown = capacity <= MAX_ENTRIES ? realloc(buffer->entries, capacity * sizeof *grown) : NULL;
  if (!grown) return false;
  buffer->entries = grown;
  buffer->capacity = capacity;
  return true;
}

static cl_int append(const Request *request, Command *command) {
  CommandBuffer *buffer = request->recording.buffer;
  bool has_room = make_room(buffer), has_work = command->step;
  Recorded *recorded = has_room && has_work ? object_new(&recorded_class, sizeof *recorded, NULL) : NULL;
  if (recorded)
    recorded->command = command;
  else
    command_discard(command);
  if (!has_room || (has_work && !recorded)) return fail_out_of_memory();
  buffer->entries[buffer->count++] = (CommandBufferEntry){.recorded = recorded};
  if (request->recording.sync_point) *request->recording.sync_point = buffer->count;
  return CL_SUCCESS;
}

Request command_buffer_request(CommandBuffer *buffer, cl_command_type type, cl_sync_point_khr *sync_point) {
  return (Request){.queue = buffer->queue, .type = type, .recording = {append, buffer, sync_point}};
}

void command_buffer_swap(CommandBuffer *buffer, uint32_t a, uint32_t b) {
  Recorded *recorded = buffer->entries[a].recorded;
  buffer->entries[a].recorded = buffer->entries[b].recorded;
  buffer->entries[b].recorded = recorded;
  object_release(buffer->sequence);
  buffer->sequence = NULL;
}

void command_buffer_truncate(CommandBuffer *buffer, uint32_t count) {
  while (buffer->count > count) {
    const CommandBufferEntry *entry = &buffer->entries[--buffer->count];
    object_release(entry->recorded);
    object_release(entry->mutable_command);
  }
}
