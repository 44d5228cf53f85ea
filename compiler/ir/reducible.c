/* Dominators, and the removal of cycles that can be entered at more than one node. */
#include "compiler/ir/graph.h"

static void order_nodes(Graph *graph) {
  Compilation *c = graph->function->module->c;
  GraphNodes path = {0};
  GraphNodes *nodes = &graph->nodes;
  nodes->count = 0;
  graph->entry->visited = ++graph->visit;
  SCRATCH_PUSH(c, path, graph->entry);
  while (path.count) {
    GraphNode *node = path.items[path.count - 1];
    GraphNode *unseen = NULL;
    for (uint32_t i = 0; i < 2; i++)
      if (node->next[i] && node->next[i]->visited != graph->visit) unseen = node->next[i];
    if (unseen) {
      unseen->visited = graph->visit;
      SCRATCH_PUSH(c, path, unseen);
    } else {
      SCRATCH_PUSH(c, *nodes, node);
      node->predecessors.count = 0;
      node->dominator = NULL;
      path.count--;
    }
  }
  for (uint32_t i = 0; i < nodes->count / 2; i++) {
    GraphNode *node = nodes->items[i];
    nodes->items[i] = nodes->items[nodes->count - 1 - i];
    nodes->items[nodes->count - 1 - i] = node;
  }
  for (uint32_t i = 0; i < nodes->count; i++) {
    GraphNode *node = nodes->items[i];
    node->order = i;
    for (uint32_t k = 0; k < 2; k++)
      if (node->next[k]) SCRATCH_PUSH(c, node->next[k]->predecessors, node);
  }
}

static GraphNode *common_dominator(GraphNode *a, GraphNode *b) {
  while (a != b) {
    if (a->order > b->order)
      a = a->dominator;
    else
      b = b->dominator;
  }
  return a;
}

/* Cooper, Harvey and Kennedy's iteration. Later predecessors come first, which keeps a long chain of exits linear. */
static void find_dominators(const Graph *graph) {
  graph->entry->dominator = graph->entry;
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = 1; i < graph->nodes.count; i++) {
      GraphNode *node = graph->nodes.items[i];
      GraphNode *dominator = NULL;
      for (uint32_t k = node->predecessors.count; k--;) {
        GraphNode *predecessor = node->predecessors.items[k];
        if (predecessor->dominator) dominator = dominator ? common_dominator(dominator, predecessor) : predecessor;
      }
      changed |= node->dominator != dominator;
      node->dominator = dominator;
    }
  }
}

/* The nodes that `outer` strictly dominates and that lie on a cycle of such nodes through `start`. Each of them has
 * the graph's latest visit. */
static GraphNodes find_cycle(Graph *graph, GraphNode *start, const GraphNode *outer) {
  Compilation *c = graph->function->module->c;
  uint32_t dominated = ++graph->visit;
  for (uint32_t i = outer->order + 1; i < graph->nodes.count; i++) {
    GraphNode *node = graph->nodes.items[i];
    if (node->dominator == outer || node->dominator->visited == dominated) node->visited = dominated;
  }
  GraphNodes found = {0};
  for (uint32_t backwards = 0; backwards < 2; backwards++) {
    uint32_t allowed = graph->visit++;
    found.count = 0;
    start->visited = graph->visit;
    SCRATCH_PUSH(c, found, start);
    for (uint32_t i = 0; i < found.count; i++) {
      GraphNode *node = found.items[i];
      for (uint32_t k = 0; k < (backwards ? node->predecessors.count : 2); k++) {
        GraphNode *neighbour = backwards ? node->predecessors.items[k] : node->next[k];
        if (!neighbour || neighbour->visited != allowed) continue;
        neighbour->visited = graph->visit;
        SCRATCH_PUSH(c, found, neighbour);
      }
    }
  }
  return found;
}

/* A tree of tests that leads to the entry whose number is in `choice`. */
static GraphNode *dispatch(const Graph *graph, IrVariable *choice, GraphNode **entries, uint32_t from, uint32_t to) {
  if (to - from == 1) return entries[from];
  uint32_t middle = (from + to) / 2;
  GraphNode *test = graph_new_node(graph);
  IrBuilder b = ir_builder_at_end(graph->function, &test->code);
  test->condition = ir_binary_bits(&b, IR_ULT, ir_load(&b, IR_TYPE_I32, ir_address(&b, choice), 4), middle);
  test->next[0] = dispatch(graph, choice, entries, from, middle);
  test->next[1] = dispatch(graph, choice, entries, middle, to);
  return test;
}

/* Leads every edge to one of the cycle's entries through one new header. */
static void merge_entries(Graph *graph, GraphNodes cycle) {
  GraphNodes entries = {0};
  for (uint32_t i = 0; i < cycle.count; i++) {
    const GraphNodes *predecessors = &cycle.items[i]->predecessors;
    bool is_entry = false;
    for (uint32_t k = 0; k < predecessors->count; k++) is_entry |= predecessors->items[k]->visited != graph->visit;
    if (is_entry) SCRATCH_PUSH(graph->function->module->c, entries, cycle.items[i]);
  }
  IrVariable *choice = ir_new_private(graph->function, "entry", 4, 4);
  GraphNode *header = dispatch(graph, choice, entries.items, 0, entries.count);
  for (uint32_t i = 0; i < entries.count; i++) {
    GraphNode *entry = entries.items[i];
    for (uint32_t k = 0; k < entry->predecessors.count; k++) {
      GraphNode *from = entry->predecessors.items[k];
      GraphNode *setter = graph_new_node(graph);
      IrBuilder b = ir_builder_at_end(graph->function, &setter->code);
      ir_store(&b, ir_address(&b, choice), ir_i32(&b, i), 4);
      setter->next[0] = header;
      from->next[from->next[0] == entry ? 0 : 1] = setter;
    }
  }
}

/* An edge backwards to a node that does not dominate its source closes a cycle with several entries. */
static bool mend_one_cycle(Graph *graph) {
  for (uint32_t i = 0; i < graph->nodes.count; i++) {
    GraphNode *node = graph->nodes.items[i];
    for (uint32_t k = 0; k < node->predecessors.count; k++) {
      if (node->predecessors.items[k]->order < i) continue;
      GraphNode *outer = common_dominator(node, node->predecessors.items[k]);
      if (outer == node) continue;
      merge_entries(graph, find_cycle(graph, node, outer));
      return true;
    }
  }
  return false;
}

void graph_make_reducible(Graph *graph) {
  enum { WORK_LIMIT = 50000000 };
  uint64_t work = 0;
  do {
    order_nodes(graph);
    find_dominators(graph);
    work += graph->nodes.count;
    if (work > WORK_LIMIT)
      compilation_fail(graph->function->module->c, "function '%s' has too many jumps into loops",
                       graph->function->name);
  } while (mend_one_cycle(graph));
}
