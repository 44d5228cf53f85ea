// Counts how often each byte occurs. Work-items may meet at a bin,
// so they count atomically: first in their group's local memory,
// where few compete, and only then in the global bins.
kernel void histogram(global const uchar *values, int count,
                      global uint *bins) {
  local uint own[256];
  int id = get_local_id(0), size = get_local_size(0);

  for (int bin = id; bin < 256; bin += size) own[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Neighbouring work-items read neighbouring values.
  for (int i = get_global_id(0); i < count; i += get_global_size(0))
    atomic_inc(&own[values[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int bin = id; bin < 256; bin += size)
    atomic_add(&bins[bin], own[bin]);
}
