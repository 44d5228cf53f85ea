// The Coulomb potential on a slice of a grid, with the atoms passed through local memory a tile at a time.
kernel void potential(global const float4 *atoms, int count, global float *grid, float spacing, local float4 *tile) {
  int id = get_local_id(1) * get_local_size(0) + get_local_id(0), tile_size = get_local_size(0) * get_local_size(1);
  float3 point = (float3)(get_global_id(0) * spacing, get_global_id(1) * spacing, -0.1f);
  float energy = 0.0f;
  for (int first = 0; first < count; first += tile_size) {
    tile[id] = atoms[first + id];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < tile_size; j++) {
      float3 d = tile[j].xyz - point;
      energy += tile[j].w / sqrt(dot(d, d));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  grid[get_global_id(1) * get_global_size(0) + get_global_id(0)] = energy;
}
