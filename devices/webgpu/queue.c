#include "devices/webgpu/queue.h"

#include "devices/launch.h"
#include "devices/webgpu/batch.h"
#include "devices/webgpu/dispatch.h"
#include "devices/webgpu/memory.h"
#include "devices/webgpu/plan.h"
#include "devices/webgpu/sequence.h"
#include "devices/webgpu/shader.h"
#include "devices/webgpu/transfer.h"
#include "runtime/host.h"

#include <stdatomic.h>
#include <stdlib.h>

/* What other threads have handed over, the latest first. */
static DeviceCommand *_Atomic submitted;
/* Ends that list while the main thread watches it, so that nobody has to wake it. */
static DeviceCommand watched;
static DeviceCommand *first, *last;

/* When a program waits for each small command, waking its thread and then the main one takes about as long as the
 * command. So each of the two looks out for the other for a moment. */
enum { WAITER_SPIN_NANOSECONDS = 200000, MAIN_SPIN_NANOSECONDS = 30000 };
/* Both are cleared when all commands have finished. They only decide about spinning, so a race does no harm. */
static _Atomic bool is_busy, is_awaited;

static uint32_t memory_count(const DeviceCommand *command) {
  if (command->kind == DEVICE_LAUNCH) return launch_kernel(&command->launch)->slot_count;
  return command->kind == DEVICE_COPY ? 2 : 1;
}

static DeviceMemory *memory_at(const DeviceCommand *command, uint32_t index) {
  if (command->kind == DEVICE_LAUNCH) return command->launch.bindings[index].memory;
  if (command->kind == DEVICE_FILL) return command->fill.to.memory;
  return index ? command->copy.from.memory : command->copy.to.memory;
}

/* Buffers and shaders are made while the commands ahead still wait for theirs. */
void queue_take_in(DeviceCommand *command, Work *work, const _Atomic uint32_t *cancelled) {
  command->state = work;
  command->start_time = command->end_time = 0;
  command->next = NULL;
  *(first ? &last->next : &first) = command;
  last = command;
  if (!work) return;
  work->command = command;
  work->cancelled = cancelled;
  outcome_merge(&work->outcome, &gpu.loss);
  if (work->outcome.status != DEVICE_OK) return;
  for (uint32_t i = 0, count = memory_count(command); i < count; i++) gpu_memory_request(memory_at(command, i));
  if (command->kind == DEVICE_LAUNCH && !work->shader) shader_request(work);
}

static void take_in(DeviceCommand *command) {
  Work *work = NULL;
  if (command->kind != DEVICE_SEQUENCE)
    work = command->kind == DEVICE_LAUNCH ? plan_launch(command) : calloc(1, sizeof(Work));
  else if (gpu_sequence_take_in(command))
    return;
  queue_take_in(command, work, &command->cancelled);
}

static bool is_settled(Work *work) {
  const DeviceCommand *command = work->command;
  outcome_merge(&work->outcome, &gpu.loss);
  if (*work->cancelled) outcome_fail(&work->outcome, DEVICE_CANCELLED, "the command was cancelled");
  for (uint32_t i = 0, count = memory_count(command); i < count; i++)
    if (!gpu_memory_is_settled(memory_at(command, i), &work->outcome)) return false;
  return !work->shader || shader_is_settled(work->shader, &work->outcome);
}

/* A failure is reported after the commands ahead, and before those behind are recorded: they may depend on it. */
static bool fail_first(void) {
  if (!batch_none_pending()) return false;
  DeviceCommand *command = first;
  first = command->next;
  if (command->state)
    work_finish(command->state);
  else
    command->finished(command, DEVICE_OUT_OF_HOST_MEMORY, "memory ran out while sending a command to the GPU");
  return true;
}

static void record_transfer(Work *work, bool with_timestamps) {
  if (with_timestamps) batch_time_point(work);
  transfer_record(work);
  if (with_timestamps) batch_time_point(work);
}

/* Whether the host's clock has to tell when the work ends, which it can only while nothing else is behind it. */
static bool ends_by_host_clock(const Work *work) {
  return work->command->timed && (!gpu.facts.timestamp_step || work->slice.download.staging.buffer);
}

static void record(Work *work) {
  DeviceCommand *command = work->command;
  bool with_timestamps = command->timed && gpu.facts.timestamp_step;
  /* A guess at a new shader's time would spoil what the batch tells of the others. */
  bool is_new = work->shader && !pace_is_known(&work->shader->pace);
  if (is_new || (command->timed && !with_timestamps)) batch_close();
  if (!batch_open()) {
    outcome_fail(&work->outcome, DEVICE_OUT_OF_HOST_MEMORY, "memory ran out while sending a command to the GPU");
    return;
  }
  if (!work->has_started && command->started) command->started(command);
  work->has_started = true;
  work->slice = (Slice){0};
  (work->shader ? dispatch_slice : record_transfer)(work, with_timestamps);
  if (work->outcome.status != DEVICE_OK) return;
  bool is_last = !work->groups_left && !work->bytes_left;
  if (is_last) first = command->next;
  bool sizes_next_slice = !is_last && work->shader && !work->shader->pace.is_steady;
  batch_add(work, is_last, is_new || sizes_next_slice || (is_last && ends_by_host_clock(work)));
}

/* Takes the first command a step further, or returns false if it has to wait. */
static bool advance(void) {
  Work *work = first->state;
  if (work && !is_settled(work)) return false;
  if (!work || work->outcome.status != DEVICE_OK) return fail_first();
  if (batch_enough_pending() || transfer_must_wait(first)) return false;
  record(work);
  return true;
}

void queue_resume(void) {
  while (first && advance()) continue;
  batch_close();
  if (!first && batch_none_pending()) is_busy = false;
}

static void collect(HostTask *task) {
  (void)task;
  DeviceCommand *oldest = NULL, *next = NULL;
  for (DeviceCommand *command = atomic_exchange(&submitted, NULL); command && command != &watched; command = next) {
    next = command->next;
    command->next = oldest;
    oldest = command;
  }
  for (DeviceCommand *command = oldest; command; command = next) {
    next = command->next;
    take_in(command);
  }
  queue_resume();
}

void queue_submit(DeviceCommand *command) {
  static HostTask collector = {.run = collect};
  is_busy = true;
  DeviceCommand *previous = submitted;
  do command->next = previous;
  while (!atomic_compare_exchange_weak(&submitted, &previous, command));
  if (!previous) host_run_on_main(&collector);
}

/* The readings are counted too, since a page's clock may be coarse or frozen. */
static void spin_while(bool (*goes_on)(void), uint32_t nanoseconds) {
  enum { QUICKEST_READING = 16 };
  uint64_t deadline = host_now() + nanoseconds;
  for (uint32_t left = nanoseconds / QUICKEST_READING; left && goes_on() && host_now() < deadline;) left--;
}

static bool has_commands(void) { return is_busy; }
static bool nothing_is_submitted(void) { return submitted == &watched; }

bool queue_await(void) {
  if (!HOST_HAS_THREADS) return false;
  is_awaited = true;
  if (gpu.has_spare_cores) spin_while(has_commands, WAITER_SPIN_NANOSECONDS);
  return false;
}

void queue_linger(void) {
  if (!HOST_HAS_THREADS || is_busy || !atomic_exchange(&is_awaited, false)) return;
  if (!atomic_compare_exchange_strong(&submitted, &(DeviceCommand *){NULL}, &watched)) return;
  spin_while(nothing_is_submitted, MAIN_SPIN_NANOSECONDS);
  collect(NULL);
}
