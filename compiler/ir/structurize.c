/* Any control flow into blocks, ifs and loops, along the dominator tree.
 *
 * A node with one way in is placed at the jump to it. Any other is a follower: it comes after a block that holds all
 * jumps to it. A loop's exits are followers of the loop as a whole, so work-items that leave it at different times
 * meet again before they go on. */
#include "compiler/ir/graph.h"

/* Sets each node's innermost loop, named by its header. Inner headers come later in the order, so they go first. */
static void find_loops(const Graph *graph) {
  Compilation *c = graph->function->module->c;
  GraphNodes work = {0};
  for (uint32_t i = graph->nodes.count; i--;) {
    GraphNode *header = graph->nodes.items[i];
    for (uint32_t k = 0; k < header->predecessors.count; k++)
      if (header->predecessors.items[k]->order >= i) SCRATCH_PUSH(c, work, header->predecessors.items[k]);
    if (work.count) header->loop = header;
    while (work.count) {
      GraphNode *node = work.items[--work.count];
      GraphNode *outermost = node->loop;
      while (outermost && outermost->outer_loop) outermost = outermost->outer_loop;
      if (outermost == header) continue;
      if (outermost) {
        outermost->outer_loop = header;
        node = outermost;
      } else {
        node->loop = header;
      }
      for (uint32_t k = 0; k < node->predecessors.count; k++)
        if (node->predecessors.items[k]->order < node->order) SCRATCH_PUSH(c, work, node->predecessors.items[k]);
    }
  }
}

static bool loop_holds(const GraphNode *header, const GraphNode *node) {
  for (const GraphNode *loop = node->loop; loop; loop = loop->outer_loop)
    if (loop == header) return true;
  return false;
}

/* Lists followers from the last to the first, and weighs each node by all that is placed under it. */
static void find_followers(const Graph *graph) {
  for (uint32_t i = graph->nodes.count; --i;) {
    GraphNode *node = graph->nodes.items[i];
    GraphNode *parent = node->dominator;
    uint32_t ways_in = 0;
    for (uint32_t k = 0; k < node->predecessors.count; k++) ways_in += node->predecessors.items[k]->order < i;
    node->is_follower = ways_in > 1;
    for (GraphNode *loop = parent->loop; loop && !loop_holds(loop, node); loop = loop->outer_loop) {
      parent = loop;
      node->is_follower = true;
    }
    if (node->is_follower) SCRATCH_PUSH(graph->function->module->c, parent->followers, node);
    parent->weight += node->weight + 1;
  }
}

static void place(IrBuilder b, GraphNode *node, uint32_t depth);

static bool is_jumped_to(const GraphNode *node) { return node->is_follower || node->is_entered; }

/* Emits the jump, or returns the node if it is to be placed here. */
static GraphNode *go_to(IrBuilder *b, GraphNode *node) {
  if (!is_jumped_to(node)) return node;
  if (node->is_entered)
    ir_continue(b, node->loop_construct, 0, NULL);
  else
    ir_break(b, node->block, 0, NULL);
  return NULL;
}

/* Emits the node's own code and its way out. The heavier side of a branch comes after the `if`, which keeps a chain
 * of early exits flat. */
static GraphNode *place_code(IrBuilder *b, GraphNode *node, uint32_t depth) {
  ir_move_rest(node->code.first, b->body, NULL);
  if (!node->next[0]) {
    IrType result = b->function->result;
    if (!ir_after_jump(b)) ir_return(b, result.kind == IR_VOID ? NULL : ir_constant(b, result, 0));
    return NULL;
  }
  if (!node->condition) return go_to(b, node->next[0]);
  uint32_t weights[2];
  for (uint32_t i = 0; i < 2; i++) {
    const GraphNode *next = node->next[i];
    weights[i] = !is_jumped_to(next) ? next->weight + 2 : next->is_entered;
  }
  uint32_t lighter = weights[1] < weights[0];
  IrValue *branch = ir_begin_if(b, node->condition);
  if (lighter) ir_begin_else(b, branch);
  place(*b, go_to(b, node->next[lighter]), depth + 1);
  ir_end(b, branch);
  return go_to(b, node->next[!lighter]);
}

/* Emits the node, inside the blocks of its followers from `first` on, those outside its loop first. */
static GraphNode *place_within(IrBuilder *b, GraphNode *node, uint32_t first, uint32_t depth) {
  ir_check_depth(b->function, depth);
  b->position = node->position;
  bool opens_loop = node->loop == node && !node->is_entered;
  for (uint32_t i = first; i < node->followers.count; i++) {
    GraphNode *follower = node->followers.items[i];
    if (follower->block || (opens_loop && loop_holds(node, follower))) continue;
    follower->block = ir_begin_block(b);
    IrBuilder inside = *b;
    GraphNode *rest = place_within(&inside, node, i + 1, depth + 1);
    place(inside, rest, depth + 1);
    ir_end(b, follower->block);
    return follower;
  }
  if (!opens_loop) return place_code(b, node, depth);
  node->is_entered = true;
  node->loop_construct = ir_begin_loop(b);
  node->loop_construct->construct->unroll = node->unroll;
  place(*b, node, depth + 1);
  ir_end(b, node->loop_construct);
  /* Nothing breaks the loop itself, but the body needs an end. */
  GraphNode unreachable = {0};
  return place_code(b, &unreachable, depth);
}

static void place(IrBuilder b, GraphNode *node, uint32_t depth) {
  while (node) node = place_within(&b, node, 0, depth);
}

static void mark_visible(const IrValue *value, bool *visible, bool state) {
  visible[value->id] = state;
  if (!ir_op_is(value->op, IR_CONSTRUCT)) return;
  const IrValueList *results = &value->construct->results;
  for (uint32_t i = 0; i < results->count; i++) visible[results->items[i]->id] = state;
}

/* Drops the code after each jump. Returns whether every value is then used only where it is visible. */
static bool trim(IrBody *body, bool *visible) {
  bool is_scoped = true;
  IR_EACH(value, body) {
    ir_resolve_operands(value);
    for (uint32_t i = 0; i < value->operand_count; i++) {
      const IrValue *operand = value->operands[i];
      is_scoped &= visible[operand->id] || ir_op_is(operand->op, IR_LEAF) || operand->op == IR_CARRIED;
    }
    for (uint32_t i = 0; i < ir_body_count(value); i++) is_scoped &= trim(ir_body(value, i), visible);
    mark_visible(value, visible, true);
    while (ir_op_is(value->op, IR_JUMP) && value->next) ir_remove(value->next);
  }
  IR_EACH(value, body) mark_visible(value, visible, false);
  return is_scoped;
}

void ir_structurize(IrFunction *function) {
  if (!function->body.first) return;
  Compilation *c = function->module->c;
  Arena mark = scratch_begin(c);
  bool has_labels = false;
  IR_WALK(value, function) has_labels |= value->op == IR_LABEL || value->op == IR_GOTO;
  if (has_labels || !trim(&function->body, SCRATCH_ARRAY(c, bool, function->value_count))) {
    Graph graph = graph_from_function(function);
    graph_make_reducible(&graph);
    find_loops(&graph);
    find_followers(&graph);
    place(ir_builder_at_end(function, &function->body), graph.entry, 0);
  }
  scratch_end(c, mark);
  if (c->validate && !c->error_count) ir_validate(function, "the front end");
}
