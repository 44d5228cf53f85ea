/* WebGPU, as glue.js offers it. All of this is for the main thread. */
#ifndef WCL_WEBGPU_GLUE_H
#define WCL_WEBGPU_GLUE_H

#include "compiler/wgsl/wgsl.h"
#include "runtime/device.h"

/* A WebGPU object. 0 is none, and no number is used twice. */
typedef uint32_t GpuHandle;

/* Hears, from the event loop, how something ended. `message` is NULL for DEVICE_OK, and valid during the call. */
typedef struct GpuWaiter {
  void (*settled)(struct GpuWaiter *waiter, DeviceStatus status, const char *message);
} GpuWaiter;

/* Called by glue.js. */
void wcl_gpu_settle(GpuWaiter *waiter, DeviceStatus status, const char *message);

/* glue.js writes these in this order. */
typedef struct GpuFacts {
  uint32_t max_buffer_size, storage_buffers, workgroup_storage, max_group_size, max_group_dimensions[3];
  /* `timestamp_step` is in nanoseconds, and 0 where there are no timestamps. */
  uint32_t is_software, timestamp_step, has_fma;
  WgslFeatures features;
  char name[128], vendor[64];
} GpuFacts;

/* GPUBufferUsage. */
typedef enum GpuUsage {
  GPU_STAGING = 0x1 | 0x8,
  GPU_STORAGE = 0x80 | 0x4 | 0x8,
  GPU_UNIFORMS = GPU_STORAGE | 0x40,
  GPU_QUERY_RESULTS = 0x200 | 0x4
} GpuUsage;

typedef struct GpuOverride {
  uint32_t number, value;
} GpuOverride;

/* Sets `facts` and settles `opened`. If that went well, `lost` may be settled later. */
void wcl_gpu_open(bool default_limits, GpuFacts *facts, GpuWaiter *opened, GpuWaiter *lost);

/* Without a waiter, these two report a failure through the batch that is being recorded. */
GpuHandle wcl_gpu_create_buffer(size_t size, GpuUsage usage, GpuWaiter *created);
/* The bindings are laid out as compiler/wgsl/wgsl.h says. */
GpuHandle wcl_gpu_create_pipeline(const char *wgsl, uint32_t binding_count, uint32_t writable_bindings,
                                  const GpuOverride *overrides, uint32_t override_count, GpuWaiter *created);
GpuHandle wcl_gpu_create_bind_group(GpuHandle pipeline, GpuHandle uniforms, uint32_t uniform_size,
                                    const GpuHandle *buffers, uint32_t count);
GpuHandle wcl_gpu_create_query_set(uint32_t count);
/* Takes 0 too. Work that has been flushed is not disturbed. */
void wcl_gpu_release(GpuHandle object);

/* The calls from wcl_gpu_begin to wcl_gpu_end record a batch, within one turn of the event loop. */
void wcl_gpu_begin(void);
void wcl_gpu_dispatch(GpuHandle pipeline, GpuHandle bind_group, uint32_t uniform_offset, uint32_t x, uint32_t y,
                      uint32_t z);
/* The dispatches up to wcl_gpu_end_pass lie between timestamps `first` and `first` + 1. */
void wcl_gpu_begin_timed_pass(GpuHandle query_set, uint32_t first);
void wcl_gpu_end_pass(void);
void wcl_gpu_resolve_queries(GpuHandle query_set, uint32_t count, GpuHandle to);
/* Offsets and sizes are multiples of 4. */
void wcl_gpu_copy(GpuHandle to, size_t to_offset, GpuHandle from, size_t from_offset, size_t size);
void wcl_gpu_clear(GpuHandle buffer, size_t offset, size_t size);
/* Takes effect before all that has been recorded and not flushed. */
void wcl_gpu_write(GpuHandle buffer, size_t offset, const void *bytes, size_t size);
void wcl_gpu_flush(void);
/* The first `size` bytes can be read once the batch is done. */
void wcl_gpu_map_at_end(GpuHandle staging, size_t size);
/* Batches settle in order. */
void wcl_gpu_end(GpuWaiter *done);

bool wcl_gpu_read(GpuHandle staging, size_t offset, void *bytes, size_t size);
void wcl_gpu_unmap(GpuHandle staging);

#endif
