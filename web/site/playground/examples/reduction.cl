// Each work-group sums its share of the values, in local memory,
// which only its own work-items see. The host, or a second launch,
// then adds up the few sums. The local size is a power of two.
kernel void reduce(global const float *values, global float *sums,
                   local float *partial) {
  int id = get_local_id(0);
  partial[id] = values[get_global_id(0)];

  // In each round, half of the work-items add the other half's sums.
  for (int active = get_local_size(0) / 2; active > 0; active /= 2) {
    // All wait here until the last round is complete.
    // Delete this line, and the checked build finds the race.
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active) partial[id] += partial[id + active];
  }

  if (id == 0) sums[get_group_id(0)] = partial[0];
}
