/* The GPU device: kernels run as WGSL on WebGPU. This file finds the device, and hears of its loss. */
#include "devices/webgpu/device.h"

#include "compiler/wgsl/wgsl.h"
#include "devices/code_cache.h"
#include "devices/launch.h"
#include "devices/webgpu/memory.h"
#include "devices/webgpu/plan.h"
#include "devices/webgpu/pool.h"
#include "devices/webgpu/queue.h"
#include "runtime/host.h"

#include <stdlib.h>
#include <string.h>

enum {
  FULL_PROFILE_LOCAL_BYTES = 32 << 10,
  CONSTANT_BUFFER_BYTES = 16 << 20,
  MAX_ALLOCATION = 1 << 30,
  /* WebGPU tells neither. Programs size their ranges by them, and too many work-items do less harm than too few. */
  HARDWARE_COMPUTE_UNITS = 32,
  PREFERRED_GROUP_MULTIPLE = 32
};

typedef struct Listener {
  HostTask task;
  DeviceFound *found;
  void *user;
  struct Listener *next;
} Listener;

Gpu gpu;
static enum { CLOSED, OPENING, OPEN } state;
/* Those who wait for the device to open, and then for its loss. */
static Listener *listeners;

void gpu_settle(GpuWaiter *waiter, DeviceStatus status, const char *message) {
  waiter->settled(waiter, status, message);
}

static void report_found(const Listener *listener) {
  const GpuFacts *facts = &gpu.facts;
  DeviceInfo info = {.is_gpu = true,
                     .compute_units = facts->is_software ? host_worker_count() : HARDWARE_COMPUTE_UNITS,
                     .max_group_size = facts->max_group_size,
                     .preferred_group_multiple = PREFERRED_GROUP_MULTIPLE,
                     .local_memory_size = (uint32_t)max_u64(facts->workgroup_storage, FULL_PROFILE_LOCAL_BYTES),
                     .constant_buffer_size = CONSTANT_BUFFER_BYTES,
                     .global_memory_size = min_u64(4ULL * facts->max_buffer_size, -(uint32_t)WGSL_BUFFERS_ADDRESS),
                     .max_allocation_size = facts->max_buffer_size,
                     .runs_in_order = true,
                     .target = {.back_end = WCL_WGSL,
                                .has_fma = facts->has_fma,
                                .embedded_profile = facts->workgroup_storage < FULL_PROFILE_LOCAL_BYTES}};
  memcpy(info.name, facts->name, sizeof info.name);
  memcpy(info.vendor, facts->vendor, sizeof info.vendor);
  memcpy(info.max_group_dimensions, facts->max_group_dimensions, sizeof info.max_group_dimensions);
  listener->found(listener->user, &info, NULL);
}

static void report_absent(const char *reason) {
  state = CLOSED;
  while (listeners) {
    Listener *listener = listeners;
    listeners = listener->next;
    listener->found(listener->user, NULL, reason);
    free(listener);
  }
}

static void on_opened(GpuWaiter *waiter, DeviceStatus status, const char *message) {
  (void)waiter;
  if (status != DEVICE_OK) {
    report_absent(message);
    return;
  }
  state = OPEN;
  gpu.generation++;
  gpu.facts.max_buffer_size = (uint32_t)min_u64(gpu.facts.max_buffer_size, MAX_ALLOCATION);
  outcome_clear(&gpu.loss);
  for (const Listener *listener = listeners; listener; listener = listener->next) report_found(listener);
}

static void on_lost(GpuWaiter *waiter, DeviceStatus status, const char *message) {
  (void)waiter;
  outcome_fail(&gpu.loss, status, "%s", message);
  pool_discard();
  report_absent(message);
  queue_resume();
}

static void add_listener(HostTask *task) {
  static GpuWaiter opened = {on_opened}, lost = {on_lost};
  Listener *listener = (Listener *)task;
  listener->next = listeners;
  listeners = listener;
  if (state == OPEN) report_found(listener);
  if (state != CLOSED) return;
  state = OPENING;
  host_warm_up();
  gpu_open(host_setting("WASMCL_GPU_DEFAULT_LIMITS", 0) != 0, &gpu.facts, &opened, &lost);
}

static void discover(DeviceFound *found, void *user) {
  Listener *listener = malloc(sizeof *listener);
  if (!listener) {
    found(user, NULL, "memory ran out");
    return;
  }
  *listener = (Listener){.task = {.run = add_listener}, .found = found, .user = user};
  host_run_on_main(&listener->task);
}

static uint32_t segment_address(WclSegmentKind kind, const DeviceMemory *memory) {
  (void)memory;
  return kind == WCL_SEGMENT_CONSTANT ? WGSL_CONSTANTS_ADDRESS : WGSL_GLOBALS_ADDRESS;
}

const Device webgpu_device = {.discover = discover,
                              .choose_local_size = plan_choose_local_size,
                              .segment_address = segment_address,
                              .submit = queue_submit,
                              .release_memory = gpu_memory_release,
                              .release_program = code_cache_free};
