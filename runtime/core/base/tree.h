/* An ordered map from addresses or offsets to nodes that lie inside their owners, so that no operation allocates. It
 * is a treap, and each operation takes logarithmic time. An empty tree is NULL. */
#ifndef WCL_CORE_BASE_TREE_H
#define WCL_CORE_BASE_TREE_H

#include <stdint.h>

typedef struct TreeNode {
  uintptr_t key;
  struct TreeNode *below, *above;
} TreeNode;

/* The key is not in the tree yet. */
void tree_insert(TreeNode **root, TreeNode *node);
void tree_remove(TreeNode **root, const TreeNode *node);
/* The node with the greatest key up to `key`, and that with the least key beyond it. NULL if there is none. */
TreeNode *tree_floor(TreeNode *root, uintptr_t key);
TreeNode *tree_next(TreeNode *root, uintptr_t key);

#endif
