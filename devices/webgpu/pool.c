#include "devices/webgpu/pool.h"

#include "devices/launch.h"

#include <string.h>

enum {
  UNIFORM_BYTES = 256 << 10,
  MIN_BUFFER_BYTES = 4096,
  KEPT_STAGING_BUFFERS = 16,
  KEPT_STAGING_BYTES = 256 << 20,
  KEPT_TEMPORARY_BYTES = 64 << 20
};

static _Alignas(16) uint8_t uniform_bytes[UNIFORM_BYTES];

static struct {
  GpuHandle uniforms, query_set, query_results, move_pipeline;
  /* Writes are ordered with submissions, so the uniforms of one may overwrite those of the one before. */
  uint32_t uniforms_sent, uniforms_used;
  Staging temporaries[POOL_TEMPORARIES];
  /* The most recently returned is the last. */
  Staging staging[KEPT_STAGING_BUFFERS];
  uint32_t staging_count;
  size_t staging_bytes;
} pool;

void pool_flush(void) {
  uint32_t sent = pool.uniforms_sent;
  if (pool.uniforms_used > sent) wcl_gpu_write(pool.uniforms, sent, uniform_bytes + sent, pool.uniforms_used - sent);
  pool.uniforms_sent = pool.uniforms_used;
  wcl_gpu_flush();
}

void pool_make_room(uint32_t size) {
  if (pool.uniforms_used + size <= UNIFORM_BYTES) return;
  pool_flush();
  pool.uniforms_sent = pool.uniforms_used = 0;
}

Uniforms pool_uniforms(uint32_t size) {
  size = (uint32_t)divide_up(size, POOL_UNIFORM_ALIGN) * POOL_UNIFORM_ALIGN;
  if (!pool.uniforms) pool.uniforms = wcl_gpu_create_buffer(UNIFORM_BYTES, GPU_UNIFORMS, NULL);
  pool_make_room(size);
  Uniforms uniforms = {pool.uniforms, pool.uniforms_used, uniform_bytes + pool.uniforms_used};
  pool.uniforms_used += size;
  return uniforms;
}

/* Rounded up, by a quarter at most, so that it serves similar requests too. */
static Staging create_buffer(size_t size, GpuUsage usage) {
  size_t step = MIN_BUFFER_BYTES;
  while (step * 8 <= size) step *= 2;
  size_t capacity = min_u64(divide_up(size, step) * step, gpu.facts.max_buffer_size);
  return (Staging){wcl_gpu_create_buffer(capacity, usage, NULL), capacity};
}

GpuHandle pool_temporary(uint32_t index, size_t size) {
  Staging *temporary = &pool.temporaries[index];
  if (temporary->capacity < size) {
    if (temporary->buffer) pool_flush();
    wcl_gpu_release(temporary->buffer);
    *temporary = create_buffer(size, GPU_STORAGE);
  }
  return temporary->buffer;
}

static Staging remove_staging(uint32_t index) {
  Staging staging = pool.staging[index];
  memmove(&pool.staging[index], &pool.staging[index + 1], (--pool.staging_count - index) * sizeof staging);
  pool.staging_bytes -= staging.capacity;
  return staging;
}

static Staging take_staging(size_t size) {
  for (uint32_t i = pool.staging_count; i--;) {
    size_t capacity = pool.staging[i].capacity;
    if (capacity >= size && capacity / 4 <= max_u64(size, MIN_BUFFER_BYTES)) return remove_staging(i);
  }
  return create_buffer(size, GPU_STAGING);
}

Staging pool_stage(GpuHandle from, size_t offset, size_t size) {
  Staging staging = take_staging(size);
  wcl_gpu_copy(staging.buffer, 0, from, offset, size);
  wcl_gpu_map_at_end(staging.buffer, size);
  return staging;
}

void pool_return(Staging staging, bool is_fit) {
  if (!staging.buffer) return;
  if (!is_fit || staging.capacity > KEPT_STAGING_BYTES) {
    wcl_gpu_release(staging.buffer);
    return;
  }
  wcl_gpu_unmap(staging.buffer);
  while (pool.staging_count == KEPT_STAGING_BUFFERS || pool.staging_bytes + staging.capacity > KEPT_STAGING_BYTES)
    wcl_gpu_release(remove_staging(0).buffer);
  pool.staging[pool.staging_count++] = staging;
  pool.staging_bytes += staging.capacity;
}

GpuHandle pool_query_set(void) {
  if (!pool.query_set) {
    pool.query_set = wcl_gpu_create_query_set(POOL_TIMESTAMPS);
    pool.query_results = wcl_gpu_create_buffer(POOL_TIMESTAMPS * sizeof(uint64_t), GPU_QUERY_RESULTS, NULL);
  }
  return pool.query_set;
}

Staging pool_stage_timestamps(uint32_t count) {
  wcl_gpu_resolve_queries(pool.query_set, count, pool.query_results);
  return pool_stage(pool.query_results, 0, count * sizeof(uint64_t));
}

GpuHandle pool_move_pipeline(const char *wgsl) {
  if (!pool.move_pipeline) pool.move_pipeline = wcl_gpu_create_pipeline(wgsl, 2, 1, NULL, 0, NULL);
  return pool.move_pipeline;
}

static void release_temporaries_above(size_t size) {
  for (Staging *temporary = pool.temporaries; temporary < pool.temporaries + POOL_TEMPORARIES; temporary++) {
    if (temporary->capacity <= size) continue;
    wcl_gpu_release(temporary->buffer);
    *temporary = (Staging){0};
  }
}

void pool_trim(void) { release_temporaries_above(KEPT_TEMPORARY_BYTES); }

void pool_discard(void) {
  release_temporaries_above(0);
  while (pool.staging_count) wcl_gpu_release(remove_staging(0).buffer);
  wcl_gpu_release(pool.uniforms);
  wcl_gpu_release(pool.query_set);
  wcl_gpu_release(pool.query_results);
  wcl_gpu_release(pool.move_pipeline);
  memset(&pool, 0, sizeof pool);
}
