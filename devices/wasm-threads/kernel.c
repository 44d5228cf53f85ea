#include "devices/wasm-threads/kernel.h"

#include "devices/launch.h"
#include "devices/wasm-threads/block.h"
#include "devices/wasm-threads/code.h"
#include "devices/wasm-threads/engine.h"
#include "devices/wasm-threads/scheduler.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
  GROUPS_PER_WORKER = 8,
  MAX_CHOSEN_GROUP_SIZE = 1024,
  LOCAL_ARGUMENT_ALIGN = 16,
  /* Work-items that are worth a call of their own. */
  LONG_ROW = 64,
  TILE_ROWS = 16,
  /* Guesses in nanoseconds, for code that has not run yet. */
  UNKNOWN_GROUP_TIME = 10000,
  UNKNOWN_ITEM_TIME = 20
};

/* The units are work-groups. */
typedef struct KernelJob {
  Job job;
  const WclKernel *kernel;
  Code *code;
  WasmLaunch launch;
  uint64_t scratch_size;
  Specialization known;
  ArgumentBlock block;
  LaunchFacts facts;
  _Atomic bool has_reported;
} KernelJob;

static double items_for_each_worker(const uint32_t global_size[3]) {
  return (double)global_size[0] * global_size[1] * global_size[2] / scheduler_workers();
}

/* Long rows suit the vectorizer and the prefetcher, as long as every worker still gets several groups. A few
 * work-items may each be long, so for them workers count for more than lanes. */
void kernel_choose_local_size(const WclKernel *kernel, uint32_t dimensions, const uint32_t global_size[3],
                              uint32_t local_size[3]) {
  (void)dimensions;
  double share = items_for_each_worker(global_size);
  uint32_t room = share >= WASM_MAX_WIDTH ? WASM_MAX_WIDTH : share >= 8 ? 8 : share >= 4 ? 4 : 1;
  while (room < MAX_CHOSEN_GROUP_SIZE && room * 2 * GROUPS_PER_WORKER <= share) room *= 2;
  for (int i = 0; i < 3; i++) {
    local_size[i] = choose_extent(kernel, global_size[i], room, i ? 1 : WASM_MAX_WIDTH);
    room /= local_size[i];
  }
}

/* A kernel that cannot tell runs neighbouring groups as one, so small ones cost nothing. They keep each call short,
 * which lets the engine bring in its optimized code early. A tile that the user chose is kept, for the caches' sake. */
static void regroup(KernelJob *k, bool local_size_is_free) {
  uint32_t *size = k->launch.local_size;
  if (!local_size_is_free && size[0] >= WASM_MAX_WIDTH && size[1] * size[2] > 1) return;
  if (k->launch.global_size[0] < LONG_ROW || items_for_each_worker(k->launch.global_size) < WASM_MAX_WIDTH) {
    kernel_choose_local_size(k->kernel, k->launch.dimensions, k->launch.global_size, size);
    return;
  }
  size[0] = WASM_MAX_WIDTH;
  size[1] = size[2] = 1;
}

static void describe_range(KernelJob *k, const DeviceLaunch *launch) {
  WasmLaunch *range = &k->launch;
  range->dimensions = launch->dimensions;
  memcpy(range->global_offset, launch->global_offset, sizeof range->global_offset);
  memcpy(range->global_size, launch->global_size, sizeof range->global_size);
  memcpy(range->local_size, launch->local_size, sizeof range->local_size);
  k->facts = (LaunchFacts){range->local_size, range->global_size, range->global_offset, k->block.bytes, 0};
  if (!k->kernel->sees_groups) regroup(k, launch->local_size_is_free);
}

static void cut_into_groups(KernelJob *k, const DeviceLaunch *launch) {
  WasmLaunch *range = &k->launch;
  for (int i = 0; i < 3; i++) range->group_count[i] = (uint32_t)divide_up(range->global_size[i], range->local_size[i]);
  k->job.units = count_groups(range->global_size, range->local_size);
  k->known = code_specialization(launch, range->local_size);
  k->code = code_find(launch, &k->known, &k->facts);
}

/* Only code that has been made can tell, so a kernel's first launch runs in rows. */
static uint32_t tile_rows(const KernelJob *k) {
  const uint32_t *size = k->launch.local_size;
  uint32_t rows = (uint32_t)min_u64(k->launch.global_size[1], TILE_ROWS);
  bool uses_tiles = k->code && k->code->needs.prefers_tiles && !k->kernel->sees_groups && size[0] == WASM_MAX_WIDTH &&
                    size[1] == 1 && k->job.units / rows >= (uint64_t)scheduler_workers() * GROUPS_PER_WORKER;
  return uses_tiles ? rows : 1;
}

/* Without lanes a group gains nothing, and a few large ones share out badly. */
static bool should_use_single_items(const KernelJob *k) {
  return k->code && k->code->needs.width == 1 && !k->kernel->sees_groups && k->launch.local_size[0] > 1 &&
         k->job.units < (uint64_t)scheduler_workers() * GROUPS_PER_WORKER;
}

static float group_items(const KernelJob *k) {
  return (float)(k->launch.local_size[0] * k->launch.local_size[1] * k->launch.local_size[2]);
}

static void bind_command(Job *job) { ((KernelJob *)job)->launch.cancel = engine_address(&job->command->cancelled); }

/* Fills in the local slots, and all else that depends on the code. */
static void bind(KernelJob *k) {
  const DeviceLaunch *launch = &k->job.command->launch;
  uint32_t local_end = k->code->needs.local_bytes;
  for (uint32_t i = 0; i < k->kernel->slot_count; i++) {
    const WclSlot *slot = &k->kernel->slots[i];
    if (slot->space != WCL_LOCAL) continue;
    uint32_t offset =
        align_up(local_end, (uint32_t)max_u64(k->kernel->arguments[slot->argument].align, LOCAL_ARGUMENT_ALIGN));
    local_end = offset + (uint32_t)launch->bindings[i].size;
    memcpy(k->block.bytes + slot->offset, &offset, sizeof offset);
  }
  k->launch.arguments = engine_address(k->block.bytes);
  bind_command(&k->job);
  k->launch.local_end = align_up(local_end, WASM_SCRATCH_ALIGN);
  k->scratch_size = wasm_scratch_size(&k->code->needs, &k->launch);
  k->launch.scratch_size = (uint32_t)k->scratch_size;
  float per_item = k->code->nanoseconds_per_item;
  k->job.is_unmeasured = per_item < 0;
  k->job.is_predictable = k->code->is_straight;
  /* A few groups may each be long, and so are shared out at once. */
  float units = (float)k->job.units;
  float first_groups = (float)min_u64(k->job.units, 2ULL * scheduler_workers());
  k->job.nanoseconds_per_unit = per_item < 0
                                    ? UNKNOWN_GROUP_TIME * first_groups / units + UNKNOWN_ITEM_TIME * group_items(k)
                                    : per_item * group_items(k);
}

static bool prepare(Job *job) {
  KernelJob *k = (KernelJob *)job;
  /* A launch that was ahead of this one may have made it by now. */
  k->code = code_find(&job->command->launch, &k->known, &k->facts);
  if (!k->code) k->code = code_generate(job, &k->known, &k->facts);
  if (k->code) bind(k);
  return k->code;
}

static bool fail_in_engine(KernelJob *k, const char *what) {
  char reason[JOB_MESSAGE_SIZE];
  wcl_engine_last_error(reason, sizeof reason);
  return job_fail(&k->job, DEVICE_FAULT, "kernel %s %s: %s", k->kernel->name, what, reason);
}

static bool join(Job *job, WorkerSlot *worker) {
  KernelJob *k = (KernelJob *)job;
  if (worker->scratch_size < k->scratch_size) {
    free(worker->scratch);
    size_t size = align_up((uint32_t)k->scratch_size, WASM_SCRATCH_ALIGN);
    worker->scratch = k->scratch_size < INT32_MAX ? aligned_alloc(WASM_SCRATCH_ALIGN, size) : NULL;
    worker->scratch_size = worker->scratch ? size : 0;
    if (!worker->scratch)
      return job_fail(job, DEVICE_OUT_OF_MEMORY,
                      "kernel %s needs %llu bytes of private and local memory for a work-group, and there is no room",
                      k->kernel->name, k->scratch_size);
  }
  return wcl_engine_select(k->code->id, engine_address(&k->code->id), engine_address(k->code->bytes), k->code->size) ||
         fail_in_engine(k, "could not be loaded");
}

static void report_strays(KernelJob *k) {
  const DeviceLaunch *launch = &k->job.command->launch;
  uint32_t stray = *k->block.stray_store;
  if (stray && !atomic_exchange(&k->has_reported, true))
    launch->program->report_stray_store(launch->program, launch->kernel_index, stray);
}

static bool run_groups(Job *job, WorkerSlot *worker, uint64_t first, uint32_t count) {
  KernelJob *k = (KernelJob *)job;
  const uint32_t *groups = k->launch.group_count;
  uint64_t row = first / groups[0];
  int outcome = wcl_engine_run(engine_address(&k->launch), engine_address(worker->scratch), first % groups[0],
                               row % groups[1], row / groups[1], count);
  report_strays(k);
  switch (outcome) {
  case ENGINE_DONE: return true;
  case ENGINE_CANCELLED: return job_fail(job, DEVICE_CANCELLED, "kernel %s was cancelled", k->kernel->name);
  default: return fail_in_engine(k, "trapped");
  }
}

static void end(Job *job) {
  KernelJob *k = (KernelJob *)job;
  free(k->block.bytes);
  if (!k->code) return;
  k->code->nanoseconds_per_item = job->status == DEVICE_OK ? job->nanoseconds_per_unit / group_items(k) : -1;
  k->code->busy_nanoseconds += job->busy_nanoseconds;
  code_release(&k->code->cached);
}

static const JobKind kernel_kind = {
    .prepare = prepare, .rebind = bind_command, .join = join, .run = run_groups, .end = end};

Job *kernel_new_job(DeviceCommand *command) {
  const DeviceLaunch *launch = &command->launch;
  const WclKernel *kernel = launch_kernel(launch);
  KernelJob *k = calloc(1, sizeof(KernelJob));
  if (k) k->block = block_new(command);
  if (!k || !k->block.bytes) {
    free(k);
    return NULL;
  }
  k->job.is_single_use = kernel->writes_through_unknown;
  k->job.kind = &kernel_kind;
  k->job.command = command;
  k->kernel = kernel;
  describe_range(k, launch);
  cut_into_groups(k, launch);
  uint32_t rows = tile_rows(k);
  if (rows > 1 || should_use_single_items(k)) {
    code_release(&k->code->cached);
    uint32_t *size = k->launch.local_size;
    if (rows > 1)
      size[1] = rows;
    else
      size[0] = size[1] = size[2] = 1;
    cut_into_groups(k, launch);
  }
  k->job.prepared = k->code;
  if (k->code) bind(k);
  return &k->job;
}

void kernel_submit(DeviceCommand *command) {
  Job *job = kernel_new_job(command);
  if (job)
    scheduler_submit(job);
  else
    command->finished(command, DEVICE_OUT_OF_HOST_MEMORY, "memory ran out while launching a kernel");
}
