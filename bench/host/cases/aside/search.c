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

typedef struct Decision {
  float value;
  cl_int children;
  cl_short feature;
  cl_uchar missing_goes_left;
} Decision;

static void boosted_trees(Bench *b) {
  size_t n = b->scale << 14, features = 24, trees = 40, most_nodes = 127, count = 0;
  Decision *decisions = allocate(trees * most_nodes * sizeof *decisions);
  cl_int *firsts = allocate(trees * sizeof *firsts);
  for (size_t tree = 0; tree < trees; tree++) {
    size_t root = count++;
    firsts[tree] = (cl_int)root;
    for (size_t i = root; i < count; i++) {
      decisions[i] = (Decision){random_float(b, -0.5F, 0.5F), (cl_int)count, -1, 0};
      bool is_leaf = count - root == most_nodes || (i - root > 2 && random_bits(b) % 5 == 0);
      if (is_leaf) continue;
      decisions[i].feature = (cl_short)(random_bits(b) % features);
      decisions[i].missing_goes_left = random_bits(b) & 1;
      count += 2;
    }
  }
  float *values = allocate(n * features * sizeof *values);
  for (size_t i = 0; i < n * features; i++) values[i] = random_bits(b) % 32 ? random_float(b, -1, 1) : CL_NAN;
  cl_mem nodes = upload(b, decisions, count * sizeof *decisions), roots = upload(b, firsts, trees * sizeof *firsts);
  cl_mem rows = upload(b, values, n * features * sizeof *values);
  add_step(b, "predict", line(n), any, "mmzmzm", nodes, roots, trees, rows, features,
           result(b, n * sizeof(cl_float4), FLOATS));
}

/* Each byte is one of the `choices`. */
static cl_mem random_column(Bench *b, size_t rows, const cl_uchar *choices, size_t choice_count) {
  cl_uchar *column = random_bytes(b, rows);
  for (size_t i = 0; i < rows; i++) column[i] = choices[column[i] * choice_count >> 8];
  return upload(b, column, rows);
}

static void group_by(Bench *b) {
  static const cl_uchar amounts[] = {0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 24, 48};
  size_t rows = b->scale << 20, groups = b->scale << 7, items = 64, totals = 30;
  cl_int *cents = allocate(rows * sizeof *cents);
  for (size_t i = 0; i < rows; i++) cents[i] = (cl_int)(random_bits(b) >> 9);
  cl_mem prices = upload(b, cents, rows * sizeof *cents), dates = random_shorts(b, rows, 8000, 10500);
  cl_mem flags = random_column(b, rows, (const cl_uchar *)"ANNR", 4);
  cl_mem statuses = random_column(b, rows, (const cl_uchar *)"FO", 2);
  cl_mem quantities = random_column(b, rows, amounts + 1, sizeof amounts - 1);
  cl_mem discounts = random_column(b, rows, amounts, 9), taxes = random_column(b, rows, amounts, 8);
  add_step(b, "summarize", line(groups * items), line(items), "mmmmmmmzim", dates, flags, statuses, quantities, prices,
           discounts, taxes, rows, 10400, result(b, groups * totals * sizeof(cl_long), INTS));
}

const Case aside_search_cases[] = {
    {"aside/shortest-paths", shortest_paths, 0, false},
    {"aside/nearest-point", nearest_point, 1e-5, false},
    {"aside/breadth-first", breadth_first, 0, false},
    {"aside/radix-pass", radix_pass, 0, false},
    {"aside/boosted-trees", boosted_trees, 1e-5, false},
    {"aside/group-by", group_by, 0, false},
    {0},
};
