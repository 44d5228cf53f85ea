// Classifies rows with an ensemble of gradient-boosted trees, which vote for the classes in turn.
#define NUM_CLASSES 4
#define LEAF (-1)

typedef struct {
  float value;  // A threshold, or a leaf's score.
  int children; // The left one, which the right one follows.
  short feature;
  uchar missing_goes_left;
} TreeNode;

float leaf_score(global const TreeNode *nodes, int root, global const float *row) {
  TreeNode node = nodes[root];
  while (node.feature != LEAF) {
    float x = row[node.feature];
    bool left = isnan(x) ? node.missing_goes_left : x < node.value;
    node = nodes[left ? node.children : node.children + 1];
  }
  return node.value;
}

kernel void predict(global const TreeNode *nodes, global const int *roots, int num_trees, global const float *rows,
                    int num_features, global float *probabilities) {
  const size_t r = get_global_id(0);
  float margin[NUM_CLASSES] = {0.0f};
  for (int t = 0; t < num_trees; t++) margin[t % NUM_CLASSES] += leaf_score(nodes, roots[t], &rows[r * num_features]);

  float total = 0.0f;
  for (int k = 0; k < NUM_CLASSES; k++) {
    margin[k] = exp(margin[k]);
    total += margin[k];
  }
  for (int k = 0; k < NUM_CLASSES; k++) probabilities[r * NUM_CLASSES + k] = margin[k] / total;
}
