#include "runtime/core/commands/replay.h"

#include "runtime/core/commands/printing.h"
#include "runtime/core/memory/coherence.h"

#include <stdlib.h>

/* A buffer's commands at one moment, and the memory that they use, each range once. */
typedef struct Sequence {
  Object object;
  Recorded **recorded;
  DeviceCommand **works;
  Access *accesses;
  uint32_t count, access_count;
  bool prints, reaches_allocations, follows_declared_pointers;
} Sequence;

/* The device gets the whole sequence at once, but for each launch that prints, whose output is collected after it. */
typedef struct Replay {
  Command command;
  CommandBuffer *buffer;
  const Sequence *sequence;
  uint32_t next;
  uint64_t start_time;
} Replay;

static void destroy_sequence(Object *object) {
  Sequence *sequence = (Sequence *)object;
  while (sequence->count) object_release(sequence->recorded[--sequence->count]);
}

static const ObjectClass sequence_class = {.destroy = destroy_sequence, .dies_at_once = true};

static int compare_accesses(const void *left, const void *right) {
  const Access *a = left, *b = right;
  if (a->storage != b->storage) return a->storage < b->storage ? -1 : 1;
  if (a->holder != b->holder) return a->holder < b->holder ? -1 : 1;
  if (a->writes != b->writes) return a->writes ? -1 : 1;
  return (a->range.start > b->range.start) - (a->range.start < b->range.start);
}

static void merge_accesses(Sequence *sequence) {
  Access *accesses = sequence->accesses, *last = NULL;
  qsort(accesses, sequence->access_count, sizeof *accesses, compare_accesses);
  for (const Access *access = accesses; access < accesses + sequence->access_count; access++) {
    if (!last || last->storage != access->storage || last->holder != access->holder || last->writes != access->writes ||
        last->range.end < access->range.start) {
      last = last ? last + 1 : accesses;
      *last = *access;
      /* A replay may fail before it comes to the command that would have replaced the bytes. */
      last->needs = true;
    } else if (last->range.end < access->range.end) {
      last->range.end = access->range.end;
    }
  }
  sequence->access_count = last ? (uint32_t)(last + 1 - accesses) : 0;
}

static void add_to_sequence(Sequence *sequence, Recorded *recorded) {
  Command *command = recorded->command;
  sequence->recorded[sequence->count] = object_retain(recorded);
  sequence->works[sequence->count++] = &command->work;
  sequence->prints |= command->prints;
  sequence->reaches_allocations |= command->reaches_allocations;
  sequence->follows_declared_pointers |= command->follows_declared_pointers;
  for (const Access *access = command->accesses; access < command->accesses + command->access_count; access++)
    if (access->storage != &command->event.object.context->printf_buffer)
      sequence->accesses[sequence->access_count++] = *access;
}

static Sequence *new_sequence(const CommandBuffer *buffer) {
  const CommandBufferEntry *entries = buffer->entries;
  size_t access_count = 0;
  for (uint32_t i = 0; i < buffer->count; i++)
    if (entries[i].recorded) access_count += entries[i].recorded->command->access_count;
  size_t size = sizeof(Sequence) + 2 * sizeof(void *) * buffer->count + access_count * sizeof(Access);
  Sequence *sequence = object_new(&sequence_class, size, NULL);
  if (!sequence) return NULL;
  sequence->recorded = (Recorded **)(sequence + 1);
  sequence->works = (DeviceCommand **)(sequence->recorded + buffer->count);
  sequence->accesses = (Access *)(sequence->works + buffer->count);
  for (uint32_t i = 0; i < buffer->count; i++)
    if (entries[i].recorded) add_to_sequence(sequence, entries[i].recorded);
  merge_accesses(sequence);
  return sequence;
}

static void submit_up_to(Replay *replay, uint32_t end, Step *next) {
  DeviceCommand *work = &replay->command.work;
  work->kind = DEVICE_SEQUENCE;
  work->sequence = (DeviceSequence){replay->sequence->works + replay->next, end - replay->next};
  replay->next = end;
  command_submit(&replay->command, next);
}

static void run_whole(Command *command) {
  Replay *replay = (Replay *)command;
  if (command_gather(command, command->event.queue->device->side)) submit_up_to(replay, replay->sequence->count, NULL);
}

static void run_printing_launch(Command *command) {
  Replay *replay = (Replay *)command;
  const Command *launch = replay->sequence->recorded[replay->next]->command;
  Side side = command->event.queue->device->side;
  if (!printing_take_turn(command) || !coherence_gather(command, launch->accesses, launch->access_count, side)) return;
  command->work.kind = DEVICE_LAUNCH;
  command->work.launch = launch->work.launch;
  replay->next++;
  command_submit(command, printing_collect);
}

static void run_next_part(Command *command) {
  Replay *replay = (Replay *)command;
  const Sequence *sequence = replay->sequence;
  printing_pass_turn(command);
  if (!replay->start_time) replay->start_time = command->work.start_time;
  if (replay->next == sequence->count) {
    command->work.start_time = replay->start_time;
    command_continue(command, NULL);
    return;
  }
  uint32_t end = replay->next;
  while (end < sequence->count && !sequence->recorded[end]->command->prints) end++;
  if (end > replay->next)
    submit_up_to(replay, end, run_next_part);
  else
    command_continue(command, run_printing_launch);
}

static void run_in_parts(Command *command) {
  if (command_gather(command, command->event.queue->device->side)) command_continue(command, run_next_part);
}

static void end_replay(Command *command) {
  printing_pass_turn(command);
  ((Replay *)command)->buffer->pending--;
}

cl_int enqueue_replay(const Request *request, CommandBuffer *buffer) {
  if (!buffer->sequence) buffer->sequence = (Object *)new_sequence(buffer);
  Sequence *sequence = (Sequence *)buffer->sequence;
  if (!sequence) return fail_out_of_memory();
  Step *first_step = !sequence->count ? NULL : sequence->prints ? run_in_parts : run_whole;
  Replay *replay = command_new(request, sizeof *replay, 2 + sequence->access_count, first_step);
  if (!replay) return fail_out_of_memory();
  Command *command = &replay->command;
  replay->buffer = buffer;
  replay->sequence = sequence;
  buffer->pending++;
  command->clean_up = end_replay;
  command->after_printing = run_next_part;
  command->reaches_allocations = sequence->reaches_allocations;
  command->follows_declared_pointers = sequence->follows_declared_pointers;
  command->may_pipeline = !sequence->prints;
  command_use(command, (Access){.holder = &buffer->object});
  command_use(command, (Access){.holder = &sequence->object});
  for (uint32_t i = 0; i < sequence->access_count; i++) command_use(command, sequence->accesses[i]);
  return command_enqueue(command, request);
}
