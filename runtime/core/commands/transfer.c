#include "runtime/core/commands/transfer.h"

#include "runtime/core/memory/allocations.h"
#include "runtime/core/memory/coherence.h"

#include <string.h>

/* In bytes. A copy below the first is over before the lock could change hands; one below the second, before a worker
 * could wake. */
enum { SMALL_COPY = 4 << 10, INLINE_COPY = 128 << 10 };

typedef struct Transfer {
  Command command;
  Location to, from;
} Transfer;

Range location_range(const Location *place, const size_t region[3]) {
  size_t last_row = (region[2] - 1) * place->slice_pitch + (region[1] - 1) * place->row_pitch;
  return (Range){place->offset, place->offset + last_row + region[0]};
}

static size_t volume(const size_t region[3]) { return region[0] * region[1] * region[2]; }

bool location_is_dense(const Location *place, const size_t region[3]) {
  return location_range(place, region).end - place->offset == volume(region);
}

static size_t row_start(const Location *place, size_t index, size_t rows) {
  return place->memory->offset + place->offset + index / rows * place->slice_pitch + index % rows * place->row_pitch;
}

/* The rows of each place ascend, so one pass through both finds any two that meet. */
bool locations_overlap(const Location *a, const Location *b, const size_t region[3]) {
  if (a->memory->storage != b->memory->storage) return false;
  size_t count = region[1] * region[2];
  for (size_t i = 0, j = 0; i < count && j < count;) {
    size_t x = row_start(a, i, region[1]), y = row_start(b, j, region[1]);
    if (x + region[0] <= y)
      i++;
    else if (y + region[0] <= x)
      j++;
    else
      return true;
  }
  return false;
}

Access memory_access(Memory *memory, Range range, bool needs, bool writes) {
  return (Access){.storage = memory->storage,
                  .holder = &memory->object,
                  .range = {memory->offset + range.start, memory->offset + range.end},
                  .needs = needs,
                  .writes = writes};
}

static DeviceLocation on_side(const Location *place, Side side) {
  DeviceLocation result = {NULL, place->host, place->offset, place->row_pitch, place->slice_pitch};
  if (!place->memory) return result;
  result.offset += place->memory->offset;
  result.memory = &place->memory->storage->copies[side];
  return result;
}

static uint8_t *row_address(const DeviceLocation *place, size_t row, size_t slice) {
  return (place->memory ? place->memory->host : place->host) + place->offset + row * place->row_pitch +
         slice * place->slice_pitch;
}

void copy_on_host(Location to, Location from, const size_t region[3]) {
  DeviceLocation target = on_side(&to, SIDE_HOST), source = on_side(&from, SIDE_HOST);
  bool is_small = volume(region) < SMALL_COPY;
  if (!is_small) monitor_unlock();
  for (size_t slice = 0; slice < region[2]; slice++)
    for (size_t row = 0; row < region[1]; row++)
      memmove(row_address(&target, row, slice), row_address(&source, row, slice), region[0]);
  if (!is_small) monitor_lock();
}

/* The GPU has no part in a read of what the host holds too. */
static Side side_of_copy(const Transfer *transfer) {
  const Command *command = &transfer->command;
  const Device *device = command->event.queue->device;
  if (device->side == SIDE_HOST || transfer->to.memory) return device->side;
  if (!transfer->from.memory) return SIDE_HOST;
  const Access *source = &command->accesses[0];
  Range stale;
  bool has_copy = source->storage->copies[SIDE_HOST].host || device->is_lost;
  return has_copy && !storage_find_stale(source->storage, SIDE_HOST, source->range, &stale) ? SIDE_HOST : SIDE_GPU;
}

static void run_copy(Command *command) {
  Transfer *transfer = (Transfer *)command;
  DeviceCopy *copy = &command->work.copy;
  Side side = side_of_copy(transfer);
  /* A download ahead in the pipeline may be what fills the bytes that this command uploads. */
  bool may_overtake = side == SIDE_GPU && (transfer->from.memory || !command->follows_download);
  if (!may_overtake && !command_is_clear(command)) return;
  if (!command_gather(command, side)) return;

  if (side == SIDE_HOST && (volume(copy->region) < INLINE_COPY || command->event.queue->device->side != side)) {
    command_note_start(command);
    copy_on_host(transfer->to, transfer->from, copy->region);
    command_continue(command, NULL);
    return;
  }
  command->follows_download = !transfer->to.memory || (command->follows_download && command->unfinished);
  command_submit(command, NULL);
}

static void run_fill(Command *command) {
  if (command_gather(command, command->event.queue->device->side)) command_submit(command, NULL);
}

/* A host pointer into an allocation on the GPU stands for that memory object. Any other range only has to be kept. */
static cl_int resolve(const Request *request, Location *place, const size_t region[3], Object **holder) {
  const AddressRange *range = NULL;
  if (place->memory || !place->host) return CL_SUCCESS;
  TRY(find_addressed_bytes(request->queue->object.context, place->host, location_range(place, region).end, &range));
  if (range) *holder = range->owner;
  if (!is_on_gpu(range)) return CL_SUCCESS;
  place->offset += (uintptr_t)place->host - range->node.key;
  place->memory = range->buffer;
  place->host = NULL;
  return CL_SUCCESS;
}

static cl_int new_transfer(const Request *request, Location to, Location from, const size_t region[3], Step *step,
                           Transfer **result) {
  Object *to_holder = NULL, *from_holder = NULL;
  TRY(resolve(request, &to, region, &to_holder));
  TRY(resolve(request, &from, region, &from_holder));
  Transfer *transfer = *result = command_new(request, sizeof *transfer, 2, volume(region) ? step : NULL);
  if (!transfer) return fail_out_of_memory();
  Command *command = &transfer->command;
  transfer->to = to;
  transfer->from = from;
  command->may_pipeline = true;
  command_use(command, from.memory ? memory_access(from.memory, location_range(&from, region), true, false)
                                   : (Access){.holder = from_holder});
  command_use(command,
              to.memory ? memory_access(to.memory, location_range(&to, region), !location_is_dense(&to, region), true)
                        : (Access){.holder = to_holder});
  return CL_SUCCESS;
}

cl_int enqueue_copy(const Request *request, Location to, Location from, const size_t region[3]) {
  Transfer *transfer = NULL;
  TRY(new_transfer(request, to, from, region, run_copy, &transfer));
  Command *command = &transfer->command;
  Side side = request->queue->device->side;
  command->gives_results = !transfer->to.memory;
  command->work.kind = DEVICE_COPY;
  command->work.copy =
      (DeviceCopy){on_side(&transfer->to, side), on_side(&transfer->from, side), {region[0], region[1], region[2]}};
  return command_enqueue(command, request);
}

cl_int enqueue_fill(const Request *request, Location to, const size_t region[3], const void *pattern,
                    size_t pattern_size) {
  Transfer *transfer = NULL;
  TRY(new_transfer(request, to, (Location){0}, region, run_fill, &transfer));
  DeviceCommand *work = &transfer->command.work;
  work->kind = DEVICE_FILL;
  work->fill = (DeviceFill){.to = on_side(&transfer->to, request->queue->device->side),
                            .region = {region[0], region[1], region[2]},
                            .pattern_size = (uint32_t)pattern_size};
  memcpy(work->fill.pattern, pattern, pattern_size);
  return command_enqueue(&transfer->command, request);
}

static void migrate_to_host(Command *command) {
  if (command_gather(command, SIDE_HOST)) command_continue(command, NULL);
}

static void migrate_to_gpu(Command *command) {
  if (command_gather(command, SIDE_GPU)) command_continue(command, NULL);
}

Command *new_migration(const Request *request, uint32_t access_count, Side side) {
  return command_new(request, sizeof(Command), access_count, side == SIDE_HOST ? migrate_to_host : migrate_to_gpu);
}
