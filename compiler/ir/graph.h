/* A function as a plain control-flow graph: the halfway form of ir_structurize. All of it is in the scratch arena. */
#ifndef WCL_IR_GRAPH_H
#define WCL_IR_GRAPH_H

#include "compiler/ir/builder.h"

typedef struct GraphNode GraphNode;
typedef LIST(GraphNode *) GraphNodes;

struct GraphNode {
  /* Holds no construct, and no jump but a final return. No value is used outside its node. */
  IrBody code;
  /* With a condition, `next` is the node if true and the node if false. */
  IrValue *condition;
  GraphNode *next[2];
  IrPosition position;
  uint32_t unroll;

  /* From graph_order. `order` is the index in reverse postorder. */
  uint32_t order, visited;
  GraphNodes predecessors;
  GraphNode *dominator;

  /* The structurizer's. */
  GraphNode *loop, *outer_loop;
  GraphNodes followers;
  uint32_t weight;
  bool is_follower, is_entered;
  IrValue *block, *loop_construct;
};

typedef struct Graph {
  IrFunction *function;
  GraphNode *entry;
  /* The reachable nodes, in reverse postorder. */
  GraphNodes nodes;
  uint32_t visit;
} Graph;

/* Takes the function's body apart. */
Graph graph_from_function(IrFunction *function);
GraphNode *graph_new_node(const Graph *graph);
/* Gives every cycle a single entry, and leaves the order, predecessors and dominators computed. */
void graph_make_reducible(Graph *graph);

#endif
