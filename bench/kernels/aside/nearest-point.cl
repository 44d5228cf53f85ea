// The distance from each query to the nearest point of a k-d tree.
#define STACK_SIZE 24

typedef struct {
  float point[3];
  int axis;
  int left, right; // -1 for none
} Node;

typedef struct {
  int node;
  float bound;
} Pending;

__kernel void nearest(__global const Node *tree, __global const float *queries, __global float *distances) {
  const int gid = get_global_id(0);
  const float q[3] = {queries[3 * gid], queries[3 * gid + 1], queries[3 * gid + 2]};
  Pending stack[STACK_SIZE];
  int top = 0;
  stack[top++] = (Pending){0, 0.0f};
  float best = MAXFLOAT;

  do {
    Pending next = stack[--top];
    if (next.bound >= best) continue;
    for (int at = next.node; at != -1;) {
      __global const Node *node = tree + at;
      float dx = q[0] - node->point[0], dy = q[1] - node->point[1], dz = q[2] - node->point[2];
      best = min(best, dx * dx + dy * dy + dz * dz);

      float gap = q[node->axis] - node->point[node->axis];
      int beyond = gap < 0 ? node->right : node->left;
      if (beyond != -1 && gap * gap < best) stack[top++] = (Pending){beyond, gap * gap};
      at = gap < 0 ? node->left : node->right;
    }
  } while (top > 0);
  distances[gid] = sqrt(best);
}
