/* A command on its way through the GPU device. The queue takes it in, and asks for what it needs; once that has
 * settled it is recorded into a batch, a long launch or transfer in several slices; it finishes with its last batch. */
#ifndef WCL_WEBGPU_WORK_H
#define WCL_WEBGPU_WORK_H

#include "devices/webgpu/pool.h"

typedef struct Shader Shader;

/* A root buffer of a launch, and where it lies in its binding. */
typedef struct BoundMemory {
  DeviceMemory *memory;
  uint32_t binding, offset;
  bool is_written;
} BoundMemory;

/* Rows on their way to the host, which lie one after another in the staging buffer from `offset` on. */
typedef struct Download {
  Staging staging;
  size_t offset;
  DeviceLocation to;
  size_t region[3];
} Download;

/* DeviceCommand.state, from calloc. */
typedef struct Work {
  DeviceCommand *command;
  GpuOutcome outcome;
  bool has_started;
  /* The index of the second of its two timestamps in its batch, or 0. */
  uint32_t end_stamp;

  /* Of a transfer: what its latest slice brings, and what the slices after that have to move. */
  Download download;
  size_t bytes_left;

  /* Of a launch. */
  WgslLaunch launch;
  Shader *shader;
  BoundMemory *memories;
  uint32_t memory_count;
  /* Bit i is set when binding i is a temporary that holds copies of several buffers. */
  uint32_t packed_bindings;
  WgslDispatch last_dispatch;
  uint64_t groups_left;
  /* What its latest slice was expected to take. */
  float nanoseconds_per_item;
} Work;

#endif
