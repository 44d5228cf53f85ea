// A breadth-first search from several sources, with a launch for each level. The frontier is a queue.
#define UNSEEN -1

__kernel void start(__global int *levels, __global int *queue, __global int *sizes, int source_count, int depth) {
  int v = get_global_id(0);
  levels[v] = v < source_count ? 0 : UNSEEN;
  if (v < source_count) queue[v] = v;
  if (v <= depth) sizes[v] = v == 0 ? source_count : 0;
}

__kernel void expand(__global const int *edge_starts, __global const int *edges, __global int *levels,
                     __global const int *frontier, __global int *next_frontier, __global int *sizes, int level) {
  int size = sizes[level];
  for (int i = get_global_id(0); i < size; i += get_global_size(0)) {
    int v = frontier[i];
    for (int e = edge_starts[v]; e < edge_starts[v + 1]; e++) {
      int w = edges[e];
      if (atomic_cmpxchg(levels + w, UNSEEN, level + 1) == UNSEEN) next_frontier[atomic_inc(sizes + level + 1)] = w;
    }
  }
}
