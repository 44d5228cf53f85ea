#define BLOCK 8

// For each block of a frame, the offset into the previous frame at which the absolute differences sum to the least.
kernel void search(global const uchar *frame, global const uchar *previous, global short2 *vectors, int width,
                   int height, int reach) {
  int left = get_global_id(0) * BLOCK, top = get_global_id(1) * BLOCK;
  uint least = UINT_MAX;
  short2 best = 0;
  for (int dy = -reach; dy <= reach; dy++) {
    for (int dx = -reach; dx <= reach; dx++) {
      if (left + dx < 0 || top + dy < 0 || left + dx + BLOCK > width || top + dy + BLOCK > height) continue;
      uint cost = 0;
      for (int y = top; y < top + BLOCK; y++)
        for (int x = left; x < left + BLOCK; x++)
          cost += abs_diff(frame[y * width + x], previous[(y + dy) * width + x + dx]);
      if (cost < least) {
        least = cost;
        best = (short2)(dx, dy);
      }
    }
  }
  vectors[get_global_id(1) * get_global_size(0) + get_global_id(0)] = best;
}
