/* The GPU device: kernels run as WGSL on WebGPU. This file finds the device, and hears of its loss. */
#include "devices/webgpu/device.h"

#include "compiler/wgsl/wgsl.h"
#include "devices/code_cache.h"
#include "devices/launch.h"
#include "devices/webgpu/memory.h"
#include "devices/webgpu/plan.h"
#include "devices/webgpu/pool.h"
#include "devices/webgpu/queue.h"
#include "devices/webgpu/sequence.h"
#include "runtime/host.h"

#include <string.h>

enum {
  FULL_PROFILE_LOCAL_BYTES = 32 << 10,
  CONSTANT_BUFFER_BYTES = 16 << 20,
  MAX_ALLOCATION = 1 << 30,
  LARGE_LAUNCH = 1 << 19,
  /* WebGPU tells neither. Programs size their ranges by them, and too many work-items do less harm than too few. */
  HARDWARE_COMPUTE_UNITS = 32,
  PREFERRED_GROUP_MULTIPLE = 32
};

Gpu gpu;
static bool is_open;
/* Who waits for the device to open, and then for its loss. The runtime makes one search at a time. */
static struct {
  DeviceFound *found;
  void *user;
} listener;

void wcl_gpu_settle(GpuWaiter *waiter, DeviceStatus status, const char *message) {
  waiter->settled(waiter, status, message);
}

static void report_found(void) {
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
                     .timer_resolution = facts->timestamp_step,
                     .target = {.back_end = WCL_WGSL,
                                .has_fma = facts->has_fma,
                                .embedded_profile = facts->workgroup_storage < FULL_PROFILE_LOCAL_BYTES}};
  memcpy(info.name, facts->name, sizeof info.name);
  memcpy(info.vendor, facts->vendor, sizeof info.vendor);
  memcpy(info.max_group_dimensions, facts->max_group_dimensions, sizeof info.max_group_dimensions);
  listener.found(listener.user, &info, NULL);
}

static void report_absent(const char *reason) {
  is_open = false;
  listener.found(listener.user, NULL, reason);
}

static void on_opened(GpuWaiter *waiter, DeviceStatus status, const char *message) {
  (void)waiter;
  if (status != DEVICE_OK) {
    report_absent(message);
    return;
  }
  is_open = true;
  gpu.generation++;
  /* Allocations are padded, and the largest has to fit a binding even so. */
  gpu.facts.max_buffer_size = (uint32_t)min_u64(gpu.facts.max_buffer_size, MAX_ALLOCATION) & -WGSL_OFFSET_ALIGN;
  outcome_clear(&gpu.loss);
  report_found();
}

static void on_lost(GpuWaiter *waiter, DeviceStatus status, const char *message) {
  (void)waiter;
  outcome_fail(&gpu.loss, status, "%s", message);
  pool_discard();
  report_absent(message);
  queue_resume();
}

static void open_device(HostTask *task) {
  static GpuWaiter opened = {on_opened}, lost = {on_lost};
  (void)task;
  if (is_open) {
    report_found();
    return;
  }
  int32_t large_launch = host_setting("WASMCL_GPU_LARGE_LAUNCH", LARGE_LAUNCH);
  if (large_launch < 0) {
    report_absent("WASMCL_GPU_LARGE_LAUNCH must be a number of work-items");
    return;
  }
  gpu.large_launch = (uint32_t)large_launch;
  gpu.has_spare_cores = host_worker_count() > 2;
  host_warm_up();
  wcl_gpu_open(host_setting("WASMCL_GPU_DEFAULT_LIMITS", 0) != 0, &gpu.facts, &opened, &lost);
}

static void discover(DeviceFound *found, void *user) {
  static HostTask opening = {.run = open_device};
  listener.found = found;
  listener.user = user;
  host_run_on_main(&opening);
}

static uint32_t segment_address(WclSegmentKind kind, const DeviceMemory *memory) {
  (void)memory;
  return kind == WCL_SEGMENT_CONSTANT ? WGSL_CONSTANTS_ADDRESS : WGSL_GLOBALS_ADDRESS;
}

const DeviceDriver webgpu_driver = {.discover = discover,
                                    .choose_local_size = plan_choose_local_size,
                                    .segment_address = segment_address,
                                    .submit = queue_submit,
                                    .help = queue_await,
                                    .release_memory = gpu_memory_release,
                                    .release_program = code_cache_free,
                                    .release_recorded = gpu_sequence_release_recorded};
