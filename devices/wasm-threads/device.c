/* The CPU device: kernels run as wasm SIMD on the host's background threads, in the host's memory. */
#include "devices/wasm-threads/code.h"
#include "devices/wasm-threads/engine.h"
#include "devices/wasm-threads/kernel.h"
#include "devices/wasm-threads/scheduler.h"
#include "devices/wasm-threads/sequence.h"
#include "devices/wasm-threads/transfer.h"
#include "runtime/host.h"

enum { LOCAL_MEMORY_BYTES = 256 << 10, CONSTANT_BUFFER_BYTES = 16 << 20 };

static void discover(DeviceFound *found, void *user) {
  uint32_t workers = host_worker_count();
  int32_t width = host_setting("WASMCL_VECTOR_WIDTH", 0);
  if (!workers) {
    found(user, NULL, "the number of workers (WASMCL_WORKERS) must be from 1 to 128");
    return;
  }
  if (width != 0 && width != 1 && width != 4 && width != 8 && width != WASM_MAX_WIDTH) {
    found(user, NULL, "WASMCL_VECTOR_WIDTH must be 1, 4, 8 or 16");
    return;
  }
  scheduler_set_workers(workers);
  code_set_vector_width((uint32_t)width);
  host_warm_up();
  DeviceInfo info = {.name = "WebAssembly SIMD",
                     .vendor = "wasmcl",
                     .compute_units = scheduler_workers(),
                     .max_group_size = WCL_MAX_CPU_GROUP_SIZE,
                     .max_group_dimensions = {WCL_MAX_CPU_GROUP_SIZE, WCL_MAX_CPU_GROUP_SIZE, WCL_MAX_CPU_GROUP_SIZE},
                     .preferred_group_multiple = WASM_MAX_WIDTH,
                     .local_memory_size = LOCAL_MEMORY_BYTES,
                     .constant_buffer_size = CONSTANT_BUFFER_BYTES,
                     .global_memory_size = host_memory_limit(),
                     .max_allocation_size = host_memory_limit() / 2,
                     .shares_host_memory = true,
                     .target = {.back_end = WCL_WASM}};
  engine_probe(&info.target);
  found(user, &info, NULL);
}

static uint32_t segment_address(WclSegmentKind kind, const DeviceMemory *memory) {
  (void)kind;
  return (uint32_t)(uintptr_t)memory->host;
}

static void submit(DeviceCommand *command) {
  if (command->kind == DEVICE_LAUNCH)
    kernel_submit(command);
  else if (command->kind == DEVICE_SEQUENCE)
    sequence_submit(command);
  else
    transfer_submit(command);
}

static void release_memory(DeviceMemory *memory) { (void)memory; }

const DeviceDriver wasm_threads_driver = {.discover = discover,
                                          .choose_local_size = kernel_choose_local_size,
                                          .segment_address = segment_address,
                                          .submit = submit,
                                          .help = scheduler_help,
                                          .drop_cancelled = scheduler_drop_cancelled,
                                          .release_memory = release_memory,
                                          .release_program = code_cache_free,
                                          .release_recorded = sequence_release_recorded};
