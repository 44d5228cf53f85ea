#include "devices/webgpu/memory.h"

#include "compiler/wgsl/wgsl.h"
#include "devices/launch.h"
#include "devices/webgpu/queue.h"
#include "runtime/host.h"

#include <stdlib.h>

typedef struct Allocation {
  HostTask release;
  GpuWaiter created;
  GpuHandle buffer;
  uint32_t generation;
  bool is_pending;
  GpuOutcome outcome;
} Allocation;

static void on_created(GpuWaiter *waiter, DeviceStatus status, const char *message) {
  Allocation *allocation = CONTAINER_OF(waiter, Allocation, created);
  allocation->is_pending = false;
  if (status != DEVICE_OK) {
    outcome_fail(&allocation->outcome, DEVICE_OUT_OF_MEMORY, "the GPU could not allocate a buffer: %s", message);
    wcl_gpu_release(allocation->buffer);
    allocation->buffer = 0;
  }
  queue_resume();
}

static void release(HostTask *task) {
  Allocation *allocation = (Allocation *)task;
  wcl_gpu_release(allocation->buffer);
  outcome_clear(&allocation->outcome);
  free(allocation);
}

static Allocation *allocation_of(DeviceMemory *memory) {
  if (memory->state) return memory->state;
  Allocation *allocation = malloc(sizeof *allocation);
  if (allocation) *allocation = (Allocation){{.run = release}, {on_created}, .generation = gpu.generation};
  memory->state = allocation;
  return allocation;
}

void gpu_memory_request(DeviceMemory *memory) {
  Allocation *allocation = memory ? allocation_of(memory) : NULL;
  if (!allocation || allocation->buffer) return;
  outcome_clear(&allocation->outcome);
  allocation->is_pending = true;
  allocation->generation = gpu.generation;
  /* WebGPU may send a store past the end to the last element. Such stores are common and harmless elsewhere, so that
   * element is a spare one. */
  uint64_t granules = divide_up(memory->size, WGSL_BINDING_GRANULE) + 1;
  size_t size = min_u64(granules, gpu.facts.max_buffer_size / WGSL_BINDING_GRANULE) * WGSL_BINDING_GRANULE;
  allocation->buffer = wcl_gpu_create_buffer(size, GPU_STORAGE, &allocation->created);
}

bool gpu_memory_is_settled(const DeviceMemory *memory, GpuOutcome *outcome) {
  if (!memory) return true;
  const Allocation *allocation = memory->state;
  if (!allocation)
    outcome_fail(outcome, DEVICE_OUT_OF_HOST_MEMORY, "memory ran out while allocating a buffer on the GPU");
  else if (allocation->generation != gpu.generation)
    outcome_fail(outcome, DEVICE_LOST, "a buffer was on a GPU device that has been lost");
  else
    outcome_merge(outcome, &allocation->outcome);
  return !allocation || !allocation->is_pending;
}

GpuHandle wcl_gpu_memory_buffer(const DeviceMemory *memory) {
  return memory->state ? ((const Allocation *)memory->state)->buffer : 0;
}

bool wcl_gpu_memory_adopt(DeviceMemory *memory, GpuHandle buffer) {
  Allocation *allocation = memory->state ? NULL : allocation_of(memory);
  if (allocation)
    allocation->buffer = buffer;
  else
    wcl_gpu_release(buffer);
  return allocation;
}

void gpu_memory_release(DeviceMemory *memory) {
  if (memory->state) host_run_on_main(memory->state);
  memory->state = NULL;
}
