#include "devices/launch.h"

static uint32_t largest_divisor(uint32_t number, uint32_t limit, uint32_t multiple) {
  uint32_t divisor = limit - limit % multiple;
  while (divisor && number % divisor) divisor -= multiple;
  return divisor;
}

uint32_t choose_extent(const WclKernel *kernel, uint32_t global_size, uint32_t limit, uint32_t multiple) {
  if (global_size <= limit) return global_size;
  uint32_t aligned = largest_divisor(global_size, limit, multiple);
  if (aligned * 4 > limit) return aligned;
  if (!kernel->sees_groups) return limit < multiple ? limit : limit - limit % multiple;
  return aligned ? aligned : largest_divisor(global_size, limit, 1);
}

uint64_t count_groups(const uint32_t global_size[3], const uint32_t local_size[3]) {
  int64_t count = 1;
  for (int i = 0; i < 3; i++)
    if (__builtin_mul_overflow(count, (int64_t)divide_up(global_size[i], local_size[i]), &count)) return INT64_MAX;
  return (uint64_t)count;
}

static void drop_rows(DeviceLocation *place) {
  if (place) place->row_pitch = place->slice_pitch;
}

void merge_rows(size_t region[3], DeviceLocation *to, DeviceLocation *from) {
  for (int pass = 0; pass < 2; pass++) {
    bool contiguous = to->row_pitch == region[0] && (!from || from->row_pitch == region[0]);
    if (region[1] > 1 && !contiguous) return;
    region[0] *= region[1];
    region[1] = region[2];
    region[2] = 1;
    drop_rows(to);
    drop_rows(from);
  }
}
