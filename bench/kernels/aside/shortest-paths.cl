kernel void start(global const ushort *weights, global int *distances, int nodes) {
  int to = get_global_id(0), from = get_global_id(1);
  distances[from * nodes + to] = from == to ? 0 : weights[from * nodes + to];
}

// One step of Floyd and Warshall's algorithm: paths may now lead through `via`.
kernel void relax(global int *distances, int nodes, int via) {
  int to = get_global_id(0), from = get_global_id(1);
  int detour = distances[from * nodes + via] + distances[via * nodes + to];
  if (detour < distances[from * nodes + to]) distances[from * nodes + to] = detour;
}
