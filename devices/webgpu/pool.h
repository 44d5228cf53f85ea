/* WebGPU objects that serve one batch after another. They are made within a batch, which fails if they do. */
#ifndef WCL_WEBGPU_POOL_H
#define WCL_WEBGPU_POOL_H

#include "compiler/wgsl/wgsl.h"
#include "devices/webgpu/device.h"

enum { POOL_UNIFORM_ALIGN = 256, POOL_TIMESTAMPS = 512 };

/* Small data that travels with the commands: uniform blocks, patterns and short uploads. */
typedef struct Uniforms {
  GpuHandle buffer;
  uint32_t offset;
  uint8_t *bytes;
} Uniforms;

/* Fill `bytes` before the next call into the pool. They stay on the GPU until the pool next has to make room. */
Uniforms pool_uniforms(uint32_t size);
/* So that the next `size` bytes of uniforms can be had without making room, which ends a pass. */
void pool_make_room(uint32_t size);
/* Submits what has been recorded, with its uniforms. */
void pool_flush(void);

/* Temporary i holds the buffers that are packed into binding i. */
enum { POOL_SCRATCH = WGSL_MAX_BINDINGS, POOL_TRANSFER, POOL_TEMPORARIES };
/* A storage buffer of at least `size` bytes, whose contents last for one command. */
GpuHandle pool_temporary(uint32_t index, size_t size);

typedef struct Staging {
  GpuHandle buffer;
  size_t capacity;
} Staging;

/* Copies from a buffer, in multiples of 4, into one that will be mapped when the batch is done. */
Staging pool_stage(GpuHandle from, size_t offset, size_t size);
/* Unless its batch succeeded, it is not fit for reuse. Takes a zeroed one too. */
void pool_return(Staging staging, bool is_fit);

GpuHandle pool_query_set(void);
Staging pool_stage_timestamps(uint32_t count);

/* The pipeline that transfer.c moves bytes with, which has one writable binding and one more. */
GpuHandle pool_move_pipeline(const char *wgsl);

/* Between batches: frees what is large, or everything. */
void pool_trim(void);
void pool_discard(void);

#endif
