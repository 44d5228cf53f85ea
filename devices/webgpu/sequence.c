#include "devices/webgpu/sequence.h"

#include "devices/launch.h"
#include "devices/webgpu/plan.h"
#include "devices/webgpu/queue.h"
#include "devices/webgpu/shader.h"

#include <stdlib.h>

/* DeviceCommand.state of a recorded launch. Each replay starts from a copy of `work`. */
typedef struct KeptPlan {
  HostTask release;
  Work *work;
  BindGroup bind_group;
} KeptPlan;

typedef struct Replay Replay;

typedef struct Part {
  DeviceCommand command;
  Replay *replay;
} Part;

struct Replay {
  DeviceCommand *whole;
  GpuOutcome outcome;
  Part parts[];
};

static void release(HostTask *task) {
  KeptPlan *kept = (KeptPlan *)task;
  wcl_gpu_release(kept->bind_group.group);
  if (kept->work->shader) code_release(&kept->work->shader->cached);
  outcome_clear(&kept->work->outcome);
  free(kept->work);
  free(kept);
}

void gpu_sequence_release_recorded(DeviceCommand *recorded) { host_run_on_main(recorded->state); }

static void keep_plan(DeviceCommand *recorded) {
  KeptPlan *kept = malloc(sizeof *kept);
  Work *work = kept ? plan_launch(recorded) : NULL;
  if (!work) {
    free(kept);
    return;
  }
  *kept = (KeptPlan){.release.run = release, .work = work};
  work->command = recorded;
  work->own_bind_group = &kept->bind_group;
  if (work->outcome.status == DEVICE_OK) shader_request(work);
  recorded->state = kept;
}

/* A plan that has failed is made anew for each replay, which reports why. */
static Work *work_for(DeviceCommand *recorded, DeviceCommand *part) {
  Work *work = calloc(1, sizeof *work);
  if (!work || recorded->kind != DEVICE_LAUNCH) return work;
  if (!recorded->state && gpu.loss.status == DEVICE_OK) keep_plan(recorded);
  const Work *plan = recorded->state ? ((KeptPlan *)recorded->state)->work : NULL;
  if (!plan || !plan->shader || plan->shader->outcome.status != DEVICE_OK) {
    free(work);
    return plan_launch(part);
  }
  *work = *plan;
  work->shader->cached.references++;
  return work;
}

static void on_part_started(DeviceCommand *command) {
  DeviceCommand *whole = ((Part *)command)->replay->whole;
  whole->started(whole);
}

/* The parts finish in order. */
static void on_part_finished(DeviceCommand *command, DeviceStatus status, const char *message) {
  Replay *replay = ((Part *)command)->replay;
  DeviceCommand *whole = replay->whole;
  if (status != DEVICE_OK) {
    outcome_fail(&replay->outcome, status, "%s", message);
    whole->cancelled = true;
  }
  if (command != &replay->parts[whole->sequence.count - 1].command) return;
  whole->start_time = replay->parts[0].command.start_time;
  whole->end_time = max_u64(command->end_time, whole->start_time);
  GpuOutcome outcome = replay->outcome;
  free(replay);
  whole->finished(whole, outcome.status, outcome_message(&outcome));
  outcome_clear(&outcome);
}

bool gpu_sequence_take_in(DeviceCommand *command) {
  DeviceSequence sequence = command->sequence;
  Replay *replay = calloc(1, sizeof(Replay) + sequence.count * sizeof(Part));
  if (!replay) return false;
  replay->whole = command;
  for (uint32_t i = 0; i < sequence.count; i++) {
    DeviceCommand *part = &replay->parts[i].command;
    replay->parts[i].replay = replay;
    take_work(part, sequence.commands[i]);
    part->timed = command->timed && (i == 0 || i == sequence.count - 1);
    part->started = i == 0 && command->started ? on_part_started : NULL;
    part->finished = on_part_finished;
    queue_take_in(part, work_for(sequence.commands[i], part), &command->cancelled);
  }
  return true;
}
