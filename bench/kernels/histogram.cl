#define BINS 256

kernel void clear(global uint *bins) { bins[get_global_id(0)] = 0; }

kernel void histogram(global const uchar *data, uint n, global uint *bins) {
  local uint counts[BINS];
  uint id = get_local_id(0);
  for (uint bin = id; bin < BINS; bin += get_local_size(0)) counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&counts[data[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = id; bin < BINS; bin += get_local_size(0)) atomic_add(&bins[bin], counts[bin]);
}
