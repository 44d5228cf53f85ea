// One step of PageRank. The pages that link to page p are sources[starts[p]] up to sources[starts[p + 1]].
kernel void rank_pages(global const int *starts, global const int *sources, global const int *link_counts,
                       global const float *ranks, global float *next, float damping, int pages) {
  int page = get_global_id(0);
  if (page >= pages) return;
  float sum = 0.0f;
  for (int link = starts[page]; link < starts[page + 1]; link++) {
    int source = sources[link];
    sum += ranks[source] / link_counts[source];
  }
  next[page] = (1.0f - damping) + damping * sum;
}
