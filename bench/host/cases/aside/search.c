/* Kept aside: graphs, trees, tables and sorting. */
#include "../cases.h"

static void shortest_paths(Bench *b) {
  size_t n = 768 * b->side_scale, hubs = 32;
  cl_mem weights = random_shorts(b, n * n, 1, 1000), distances = result(b, n * n * sizeof(cl_int), INTS);
  add_step(b, "start", square(n), any, "mmz", weights, distances, n);
  for (size_t via = 0; via < hubs; via++) add_step(b, "relax", square(n), any, "mzz", distances, n, via);
}

typedef struct Node {
  float point[3];
  cl_int axis, left, right;
} Node;

typedef struct Box {
  float low[3], high[3];
} Box;

/* Fills the subtree at `index` of a complete tree with points from `box`, and gives the index, or -1 past the end. */
static cl_int grow_tree(Bench *b, Node *nodes, cl_int count, cl_int index, int axis, Box box) {
  if (index >= count) return -1;
  Node *node = &nodes[index];
  for (int i = 0; i < 3; i++) {
    float margin = i == axis ? (box.high[i] - box.low[i]) / 3 : 0;
    node->point[i] = random_float(b, box.low[i] + margin, box.high[i] - margin);
  }
  Box below = box, above = box;
  below.high[axis] = above.low[axis] = node->point[axis];
  node->axis = axis;
  node->left = grow_tree(b, nodes, count, 2 * index + 1, (axis + 1) % 3, below);
  node->right = grow_tree(b, nodes, count, 2 * index + 2, (axis + 1) % 3, above);
  return index;
}

static void nearest_point(Bench *b) {
  size_t n = b->scale << 15, count = 20000;
  Node *nodes = allocate(count * sizeof *nodes);
  grow_tree(b, nodes, (cl_int)count, 0, 0, (Box){{0, 0, 0}, {1, 1, 1}});
  cl_mem tree = upload(b, nodes, count * sizeof *nodes), queries = random_floats(b, 3 * n, 0, 1);
  add_step(b, "nearest", line(n), any, "mmm", tree, queries, result(b, n * sizeof(float), FLOATS));
}

static void breadth_first(Bench *b) {
  size_t n = b->scale << 16, most_edges = 12, depth = 6, size = n * sizeof(cl_int);
  cl_int *starts = allocate(size + sizeof *starts), *targets = allocate(most_edges * size);
  for (size_t v = 0; v < n; v++) {
    starts[v + 1] = starts[v] + 1 + (cl_int)(random_bits(b) % most_edges);
    for (cl_int e = starts[v]; e < starts[v + 1]; e++) targets[e] = (cl_int)(random_bits(b) % n);
  }
  cl_mem edge_starts = upload(b, starts, size + sizeof *starts), edges = upload(b, targets, most_edges * size);
  cl_mem queues[] = {zeros(b, size), zeros(b, size)}, sizes = zeros(b, (depth + 1) * sizeof(cl_int));
  cl_mem levels = result(b, size, INTS);
  add_step(b, "start", line(n), any, "mmmzz", levels, queues[0], sizes, n / 512, depth);
  for (size_t level = 0; level < depth; level++)
    add_step(b, "expand", line(n / 4), row_of_items, "mmmmmmz", edge_starts, edges, levels, queues[level % 2],
             queues[1 - level % 2], sizes, level);
}

static void radix_pass(Bench *b) {
  size_t tiles = b->scale << 10, items = 64, size = tiles * items * 16 * sizeof(cl_uint), digits = 16;
  cl_mem keys = random_buffer(b, size), digit_starts = zeros(b, digits * tiles * sizeof(cl_uint));
  add_step(b, "sort_tiles", line(tiles * items), line(items), "mmmi", keys, result(b, size, INTS), digit_starts, 8);
}

const Case aside_search_cases[] = {
    {"aside/shortest-paths", shortest_paths, 0, false},
    {"aside/nearest-point", nearest_point, 1e-5, false},
    {"aside/breadth-first", breadth_first, 0, false},
    {"aside/radix-pass", radix_pass, 0, false},
    {0},
};
