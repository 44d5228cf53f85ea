// Blelloch's exclusive scan of each block, two elements to a work-item.
kernel void scan_blocks(global const uint *in, global uint *out, global uint *totals, local uint *tree) {
  uint id = get_local_id(0), n = 2 * get_local_size(0), i = get_global_id(0);
  tree[2 * id] = in[2 * i];
  tree[2 * id + 1] = in[2 * i + 1];
  uint offset = 1;
  for (uint active = n >> 1; active > 0; active >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active) tree[offset * (2 * id + 2) - 1] += tree[offset * (2 * id + 1) - 1];
    offset <<= 1;
  }
  if (id == 0) {
    totals[get_group_id(0)] = tree[n - 1];
    tree[n - 1] = 0;
  }
  for (uint active = 1; active < n; active <<= 1) {
    offset >>= 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < active) {
      uint left = offset * (2 * id + 1) - 1, right = offset * (2 * id + 2) - 1;
      uint t = tree[left];
      tree[left] = tree[right];
      tree[right] += t;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[2 * i] = tree[2 * id];
  out[2 * i + 1] = tree[2 * id + 1];
}

kernel void add_offsets(global uint *out, global const uint *offsets, uint block_size) {
  uint i = get_global_id(0);
  out[i] += offsets[i / block_size];
}
