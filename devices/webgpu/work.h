/* A command on its way through the GPU device. The queue takes it in, and asks for what it needs; once that has
 * settled it is recorded into a batch, a long launch or transfer in several slices; it finishes with its last batch. */
#ifndef WCL_WEBGPU_WORK_H
#define WCL_WEBGPU_WORK_H

#include "devices/webgpu/pacing.h"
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

/* The part of a command that is in one batch. */
typedef struct Slice {
  /* In nanoseconds. */
  double expected_time;
  /* Of a launch. */
  Cost cost;
  double items;
  Download download;
  /* Among its batch's timestamps. The last is 0 when it has none. */
  uint32_t first_stamp, last_stamp;
} Slice;

/* DeviceCommand.state, from calloc. */
typedef struct Work {
  DeviceCommand *command;
  /* The command's, or that of the sequence that it is part of. */
  const _Atomic uint32_t *cancelled;
  GpuOutcome outcome;
  bool has_started;
  /* The latest. */
  Slice slice;
  /* When it began, on the GPU's clock; 0 until that is known. */
  uint64_t first_stamp;

  /* Of a transfer: what the slices after the latest have to move. */
  size_t bytes_left;

  /* Of a launch. */
  WgslLaunch launch;
  Shader *shader;
  /* Where a recorded launch keeps its bind group; else NULL. */
  struct BindGroup *own_bind_group;
  BoundMemory *memories;
  uint32_t memory_count;
  /* Bit i is set when binding i is a temporary that holds copies of several buffers. */
  uint32_t packed_bindings;
  WgslDispatch last_dispatch;
  uint64_t groups_left;
} Work;

#endif
