#include "runtime/core/base/tree.h"

#include <stddef.h>

/* A hash of the key stands in for the random number that keeps a treap balanced. */
static uint32_t priority(const TreeNode *node) {
  uint32_t hash = (uint32_t)node->key * 0x9E3779B1U;
  hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
  return (hash ^ hash >> 13) * 0xC2B2AE35U;
}

static TreeNode **child_toward(TreeNode *node, uintptr_t key) { return key < node->key ? &node->below : &node->above; }

void tree_insert(TreeNode **root, TreeNode *node) {
  while (*root && priority(*root) > priority(node)) root = child_toward(*root, node->key);
  /* The subtree whose place it takes is split at its key. */
  TreeNode **below = &node->below, **above = &node->above;
  for (TreeNode *rest = *root; rest; rest = *child_toward(rest, node->key)) {
    TreeNode ***end = rest->key < node->key ? &below : &above;
    **end = rest;
    *end = child_toward(rest, node->key);
  }
  *below = *above = NULL;
  *root = node;
}

void tree_remove(TreeNode **root, const TreeNode *node) {
  while (*root != node) root = child_toward(*root, node->key);
  TreeNode *below = node->below, *above = node->above;
  while (below && above) {
    TreeNode **higher = priority(below) > priority(above) ? &below : &above;
    *root = *higher;
    root = child_toward(*higher, node->key);
    *higher = *root;
  }
  *root = below ? below : above;
}

TreeNode *tree_floor(TreeNode *root, uintptr_t key) {
  TreeNode *found = NULL;
  for (; root; root = *child_toward(root, key))
    if (root->key <= key) found = root;
  return found;
}

TreeNode *tree_next(TreeNode *root, uintptr_t key) {
  TreeNode *found = NULL;
  for (; root; root = *child_toward(root, key))
    if (root->key > key) found = root;
  return found;
}
