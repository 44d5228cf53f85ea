// Dynamic time warping of many series against one query. A work-group sweeps the antidiagonals of one table.
kernel void warp(global const float *series, global const float *query, global float *costs, local float *diagonals,
                 local float *samples) {
  const int i = get_local_id(0), n = get_local_size(0);
  local float *older = diagonals, *old = diagonals + n, *current = diagonals + 2 * n;
  const float wanted = query[i];
  samples[i] = series[get_global_id(0)];
  older[i] = old[i] = FLT_MAX;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int d = 0; d < 2 * n - 1; d++) {
    int j = d - i;
    float cost = FLT_MAX;
    if (j >= 0 && j < n) {
      float cheapest = d == 0 ? 0.0f : old[i];
      if (i > 0) cheapest = fmin(cheapest, fmin(old[i - 1], older[i - 1]));
      cost = cheapest + fabs(wanted - samples[j]);
    }
    current[i] = cost;
    barrier(CLK_LOCAL_MEM_FENCE);

    local float *spare = older;
    older = old;
    old = current;
    current = spare;
  }
  if (i == n - 1) costs[get_group_id(0)] = old[i];
}
