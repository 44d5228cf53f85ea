/* What both devices work out about a launch. */
#ifndef WCL_DEVICES_LAUNCH_H
#define WCL_DEVICES_LAUNCH_H

#include "runtime/device.h"

static inline uint64_t min_u64(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t max_u64(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline uint64_t divide_up(uint64_t a, uint64_t b) { return (a + b - 1) / b; }

static inline const WclKernel *launch_kernel(const DeviceLaunch *launch) {
  return wcl_kernel(launch->program->program, launch->kernel_index);
}

/* Gives `command` the work of a recorded one. */
static inline void take_work(DeviceCommand *command, const DeviceCommand *recorded) {
  command->kind = recorded->kind;
  if (recorded->kind == DEVICE_LAUNCH) command->launch = recorded->launch;
  if (recorded->kind == DEVICE_COPY) command->copy = recorded->copy;
  if (recorded->kind == DEVICE_FILL) command->fill = recorded->fill;
}

/* A local size of at most `limit` for one dimension, if possible a multiple of `multiple`. It divides `global_size`
 * unless the kernel cannot tell. */
uint32_t choose_extent(const WclKernel *kernel, uint32_t global_size, uint32_t limit, uint32_t multiple);

/* Counting partial groups. A range with more than INT64_MAX never ends anyway. */
uint64_t count_groups(const uint32_t global_size[3], const uint32_t local_size[3]);

/* Folds rows and slices that follow one another in both places into longer rows. `from` may be NULL. */
void merge_rows(size_t region[3], DeviceLocation *to, DeviceLocation *from);

/* Where row number `row` starts, counting through the slices of a region with `rows` rows in each. */
static inline size_t row_offset(const DeviceLocation *place, size_t rows, size_t row) {
  return place->offset + row % rows * place->row_pitch + row / rows * place->slice_pitch;
}

/* The bytes from a region's first to its last. */
static inline size_t location_extent(const DeviceLocation *place, const size_t region[3]) {
  return region[0] + (region[1] - 1) * place->row_pitch + (region[2] - 1) * place->slice_pitch;
}

#endif
