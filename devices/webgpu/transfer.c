#include "devices/webgpu/transfer.h"

#include "devices/launch.h"
#include "devices/webgpu/batch.h"
#include "devices/webgpu/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
  /* An upload this short travels with the uniforms, and needs no submission of its own. */
  SHORT_UPLOAD = 2048,
  /* No transfer takes more uniforms than this. */
  TRANSFER_UNIFORMS = 2 * SHORT_UPLOAD,
  /* Staging memory is then reused, and the host copies one slice while the GPU moves another. */
  SLICE_BYTES = 4 << 20,
  MOVE_GROUP_ITEMS = 128,
  MOVE_MAX_GROUPS = 16384,
  BYTES_PER_NANOSECOND = 8
};

/* Each invocation assembles words of the destination. Rows may share a word, and so partial ones change atomically.
 * A place is an offset and two pitches. The source's rows repeat after `period` bytes. */
static const char move_wgsl[] =
    "struct Move { to: vec3u, row_words: u32, source: vec3u, period: u32, region: vec3u }\n"
    "@group(0) @binding(0) var<uniform> m: Move;\n"
    "@group(0) @binding(1) var<storage, read_write> to: array<atomic<u32>>;\n"
    "@group(0) @binding(2) var<storage> source: array<u32>;\n"
    "@compute @workgroup_size(128)\n"
    "fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {\n"
    "  for (var i = id.x; i < m.row_words * m.region.y * m.region.z; i += groups.x * 128) {\n"
    "    let row = i / m.row_words;\n"
    "    let at = vec3u(1, row % m.region.y, row / m.region.y);\n"
    "    let start = dot(m.to, at);\n"
    "    let word = start / 4 + i % m.row_words;\n"
    "    var value = 0u;\n"
    "    var mask = 0u;\n"
    "    for (var b = 0u; b < 4; b++) {\n"
    "      let x = word * 4 + b - start;\n"
    "      if (x >= m.region.x) { continue; }\n"
    "      let address = dot(m.source, at) + x % m.period;\n"
    "      value |= extractBits(source[address / 4], address % 4 * 8, 8) << (b * 8);\n"
    "      mask |= 255u << (b * 8);\n"
    "    }\n"
    "    if (mask == ~0u) { atomicStore(&to[word], value); }\n"
    "    else if (mask != 0) { atomicAnd(&to[word], ~mask); atomicOr(&to[word], value); }\n"
    "  }\n"
    "}\n";

typedef struct MoveUniforms {
  uint32_t to[3], row_words, source[3], period, region[3], padding;
} MoveUniforms;

/* A place in any GPUBuffer. */
typedef struct BufferLocation {
  GpuHandle buffer;
  size_t offset, row_pitch, slice_pitch;
} BufferLocation;

static size_t byte_count(const size_t region[3]) { return region[0] * region[1] * region[2]; }
static bool is_one_row(const size_t region[3]) { return region[1] * region[2] == 1; }
static size_t whole_words(size_t size) { return divide_up(size, 4) * 4; }

static BufferLocation location_of(const DeviceLocation *place) {
  return (BufferLocation){wcl_gpu_memory_buffer(place->memory), place->offset, place->row_pitch, place->slice_pitch};
}

static BufferLocation dense(GpuHandle buffer, size_t offset, const size_t region[3]) {
  return (BufferLocation){buffer, offset, region[0], region[0] * region[1]};
}

static BufferLocation temporary_for(const size_t region[3]) {
  return dense(pool_temporary(POOL_TRANSFER, whole_words(byte_count(region))), 0, region);
}

static void move_by_shader(BufferLocation to, BufferLocation from, const size_t region[3], uint32_t period) {
  MoveUniforms move = {.to = {to.offset, to.row_pitch, to.slice_pitch},
                       .row_words = divide_up(region[0] + 3, 4),
                       .source = {from.offset, from.row_pitch, from.slice_pitch},
                       .period = period,
                       .region = {region[0], region[1], region[2]}};
  Uniforms uniforms = pool_uniforms(sizeof move);
  memcpy(uniforms.bytes, &move, sizeof move);
  GpuHandle pipeline = pool_move_pipeline(move_wgsl);
  GpuHandle group =
      wcl_gpu_create_bind_group(pipeline, uniforms.buffer, sizeof move, (GpuHandle[]){to.buffer, from.buffer}, 2);
  uint64_t groups = divide_up((uint64_t)move.row_words * region[1] * region[2], MOVE_GROUP_ITEMS);
  wcl_gpu_dispatch(pipeline, group, uniforms.offset, (uint32_t)min_u64(groups, MOVE_MAX_GROUPS), 1, 1);
  wcl_gpu_release(group);
}

/* Between different buffers. */
static void move(BufferLocation to, BufferLocation from, const size_t region[3]) {
  if (is_one_row(region) && (to.offset | from.offset | region[0]) % 4 == 0)
    wcl_gpu_copy(to.buffer, to.offset, from.buffer, from.offset, region[0]);
  else
    move_by_shader(to, from, region, UINT32_MAX);
}

static void copy_on_gpu(BufferLocation to, BufferLocation from, const size_t region[3]) {
  if (to.buffer == from.buffer) {
    BufferLocation temporary = temporary_for(region);
    move(temporary, from, region);
    from = temporary;
  }
  move(to, from, region);
}

static void gather_rows(uint8_t *to, const DeviceLocation *from, const size_t region[3]) {
  for (size_t row = 0; row < region[1] * region[2]; row++)
    memcpy(to + row * region[0], from->host + row_offset(from, region[1], row), region[0]);
}

static void upload_short(BufferLocation to, const DeviceLocation *from, const size_t region[3]) {
  if (!byte_count(region)) return;
  Uniforms uniforms = pool_uniforms(byte_count(region));
  gather_rows(uniforms.bytes, from, region);
  move(to, dense(uniforms.buffer, uniforms.offset, region), region);
}

static void write_in_order(GpuHandle buffer, size_t offset, const void *bytes, size_t size) {
  pool_flush();
  wcl_gpu_write(buffer, offset, bytes, size);
}

static void upload_row(BufferLocation to, DeviceLocation from, size_t size) {
  size_t head = whole_words(to.offset) - to.offset, tail = (size - head) % 4;
  write_in_order(to.buffer, to.offset + head, from.host + from.offset + head, size - head - tail);
  upload_short(to, &from, (size_t[]){head, 1, 1});
  to.offset += size - tail;
  from.offset += size - tail;
  upload_short(to, &from, (size_t[]){tail, 1, 1});
}

static void upload_rows(Work *work, BufferLocation to, const DeviceLocation *from, const size_t region[3]) {
  uint8_t *rows = malloc(whole_words(byte_count(region)));
  if (!rows) {
    outcome_fail(&work->outcome, DEVICE_OUT_OF_HOST_MEMORY, "memory ran out while uploading a region");
    return;
  }
  gather_rows(rows, from, region);
  BufferLocation temporary = temporary_for(region);
  write_in_order(temporary.buffer, 0, rows, whole_words(byte_count(region)));
  free(rows);
  move(to, temporary, region);
}

static Download start_download(DeviceLocation to, BufferLocation from, const size_t region[3]) {
  if (!is_one_row(region)) {
    BufferLocation temporary = temporary_for(region);
    move(temporary, from, region);
    from = temporary;
  }
  size_t offset = from.offset % 4;
  Staging staging = pool_stage(from.buffer, from.offset - offset, whole_words(offset + byte_count(region)));
  return (Download){staging, offset, to, {region[0], region[1], region[2]}};
}

void transfer_deliver(const Download *download, GpuOutcome *outcome) {
  const size_t *region = download->region;
  for (size_t row = 0; row < region[1] * region[2]; row++) {
    uint8_t *to = download->to.host + row_offset(&download->to, region[1], row);
    if (wcl_gpu_read(download->staging.buffer, download->offset + row * region[0], to, region[0])) continue;
    outcome_fail(outcome, DEVICE_OUT_OF_MEMORY, "the GPU's results could not be mapped");
    return;
  }
}

/* One long row to or from the host goes in slices, and any other copy whole. */
static DeviceCopy next_slice(Work *work) {
  DeviceCopy copy = work->command->copy;
  merge_rows(copy.region, &copy.to, &copy.from);
  if (!is_one_row(copy.region) || !copy.to.memory == !copy.from.memory) return copy;
  size_t left = work->bytes_left ? work->bytes_left : copy.region[0], done = copy.region[0] - left;
  copy.to.offset += done;
  copy.from.offset += done;
  copy.region[0] = min_u64(left, SLICE_BYTES);
  work->bytes_left = left - copy.region[0];
  return copy;
}

static void copy_on_host(const DeviceLocation *to, const DeviceLocation *from, const size_t region[3]) {
  for (size_t row = 0; row < region[1] * region[2]; row++)
    memmove(to->host + row_offset(to, region[1], row), from->host + row_offset(from, region[1], row), region[0]);
}

static size_t record_copy(Work *work, DeviceCopy copy) {
  const size_t *region = copy.region;
  if (!copy.to.memory && !copy.from.memory)
    copy_on_host(&copy.to, &copy.from, region);
  else if (!copy.to.memory)
    work->slice.download = start_download(copy.to, location_of(&copy.from), region);
  else if (copy.from.memory)
    copy_on_gpu(location_of(&copy.to), location_of(&copy.from), region);
  else if (byte_count(region) <= SHORT_UPLOAD)
    upload_short(location_of(&copy.to), &copy.from, region);
  else if (is_one_row(region))
    upload_row(location_of(&copy.to), copy.from, region[0]);
  else
    upload_rows(work, location_of(&copy.to), &copy.from, region);
  return byte_count(region);
}

static size_t record_fill(DeviceFill fill) {
  merge_rows(fill.region, &fill.to, NULL);
  BufferLocation to = location_of(&fill.to);
  bool is_zero = !fill.pattern[0] && memcmp(fill.pattern, fill.pattern + 1, fill.pattern_size - 1) == 0;
  if (is_zero && is_one_row(fill.region) && (to.offset | fill.region[0]) % 4 == 0) {
    wcl_gpu_clear(to.buffer, to.offset, fill.region[0]);
  } else {
    Uniforms pattern = pool_uniforms(fill.pattern_size);
    memcpy(pattern.bytes, fill.pattern, fill.pattern_size);
    move_by_shader(to, (BufferLocation){.buffer = pattern.buffer, .offset = pattern.offset}, fill.region,
                   fill.pattern_size);
  }
  return byte_count(fill.region);
}

bool transfer_must_wait(const DeviceCommand *command) {
  const DeviceCopy *copy = &command->copy;
  if (command->kind != DEVICE_COPY || copy->from.memory) return false;
  if (!copy->to.memory) return !batch_none_pending();
  return batch_may_write_host(copy->from.host + copy->from.offset, location_extent(&copy->from, copy->region));
}

void transfer_record(Work *work) {
  const DeviceCommand *command = work->command;
  pool_make_room(TRANSFER_UNIFORMS);
  size_t size = command->kind == DEVICE_FILL ? record_fill(command->fill) : record_copy(work, next_slice(work));
  work->slice.expected_time = (double)size / BYTES_PER_NANOSECOND;
}
