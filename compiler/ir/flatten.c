/* Constructs, labels and gotos into a graph. Whatever crosses from node to node goes through a variable. */
#include "compiler/ir/graph.h"

typedef struct Flattener {
  Graph *graph;
  GraphNode *current;
  GraphNode **labels;
  /* By a construct's id. */
  GraphNode **exits, **headers;
  /* By id, for values that were there at the start: the node that defines it, and the variable that carries it. */
  GraphNode **homes;
  IrVariable **variables;
} Flattener;

GraphNode *graph_new_node(const Graph *graph) { return SCRATCH_ARRAY(graph->function->module->c, GraphNode, 1); }

static IrType stored_type(IrType type) { return type.kind == IR_BOOL ? ir_type(IR_I32, type.lanes) : type; }

static IrValue *carrier(Flattener *f, IrBuilder *b, const IrValue *value) {
  IrType type = stored_type(value->type);
  IrVariable **variable = &f->variables[value->id];
  if (!*variable) *variable = ir_new_private(b->function, value->name, ir_size(type), ir_lane_bits(type) / 8);
  return ir_address(b, *variable);
}

static void put(Flattener *f, IrBuilder *b, const IrValue *carried, IrValue *value) {
  IrValue *address = carrier(f, b, carried);
  ir_store(b, address, ir_convert(b, IR_ZEXT, stored_type(value->type), value), address->variable->align);
}

static IrValue *get(Flattener *f, IrBuilder *b, const IrValue *carried) {
  IrValue *address = carrier(f, b, carried);
  IrValue *value = ir_load(b, stored_type(carried->type), address, address->variable->align);
  return carried->type.kind == IR_BOOL ? ir_binary_bits(b, IR_NE, value, 0) : value;
}

static IrBuilder at_end(const Flattener *f, IrPosition position) {
  return (IrBuilder){f->graph->function, &f->current->code, NULL, position};
}

/* The value as the current node may use it. Results and carried values have no home: jumps store them. */
static IrValue *fetch(Flattener *f, IrBuilder *b, IrValue *value) {
  if (ir_op_is(value->op, IR_LEAF) || f->homes[value->id] == f->current) return value;
  if (!f->variables[value->id] && f->homes[value->id]) {
    IrBuilder after = {b->function, value->parent, value->next, value->position};
    put(f, &after, value, value);
  }
  return get(f, b, value);
}

static GraphNode *node_at(const Flattener *f, GraphNode **place) {
  if (!*place) *place = graph_new_node(f->graph);
  return *place;
}

static void go_to(Flattener *f, GraphNode *target, GraphNode *resume) {
  f->current->next[0] = target;
  f->current = resume;
}

/* All operands have been fetched by now, so the stores cannot disturb each other. */
static void hand_over(Flattener *f, const IrValue *jump, const IrValueList *receivers) {
  IrBuilder b = at_end(f, jump->position);
  for (uint32_t i = 0; i < receivers->count; i++) put(f, &b, receivers->items[i], jump->operands[i]);
}

static void flatten_body(Flattener *f, IrBody *body);

static void flatten_construct(Flattener *f, IrValue *value) {
  GraphNode *exit = node_at(f, &f->exits[value->id]);
  GraphNode *second = NULL;
  IrConstruct *construct = value->construct;
  if (value->op == IR_LOOP) {
    GraphNode *header = node_at(f, &f->headers[value->id]);
    header->unroll = construct->unroll;
    header->position = value->position;
    hand_over(f, value, &construct->carried);
    go_to(f, header, header);
  } else if (value->op == IR_IF) {
    GraphNode *first = graph_new_node(f->graph);
    f->current->condition = value->operands[0];
    f->current->position = value->position;
    f->current->next[1] = second = graph_new_node(f->graph);
    go_to(f, first, first);
  }
  flatten_body(f, &construct->bodies[0]);
  if (second) {
    f->current = second;
    flatten_body(f, &construct->bodies[1]);
  }
  f->current = exit;
}

static void flatten_body(Flattener *f, IrBody *body) {
  while (body->first) {
    IrValue *value = body->first;
    ir_remove(value);
    ir_resolve_operands(value);
    IrBuilder b = at_end(f, value->position);
    for (uint32_t i = 0; i < value->operand_count; i++) value->operands[i] = fetch(f, &b, value->operands[i]);
    if (ir_op_is(value->op, IR_CONSTRUCT)) {
      flatten_construct(f, value);
    } else if (value->op == IR_LABEL) {
      GraphNode *node = node_at(f, &f->labels[value->immediate]);
      node->position = value->position;
      node->unroll = value->align;
      go_to(f, node, node);
    } else if (value->op == IR_GOTO) {
      go_to(f, node_at(f, &f->labels[value->immediate]), graph_new_node(f->graph));
    } else if (value->op == IR_BREAK || value->op == IR_CONTINUE) {
      IrConstruct *target = value->target->construct;
      hand_over(f, value, value->op == IR_BREAK ? &target->results : &target->carried);
      go_to(f, (value->op == IR_BREAK ? f->exits : f->headers)[value->target->id], graph_new_node(f->graph));
    } else {
      ir_insert(&f->current->code, NULL, value);
      f->homes[value->id] = f->current;
      if (value->op == IR_RETURN) f->current = graph_new_node(f->graph);
    }
  }
}

Graph graph_from_function(IrFunction *function) {
  Compilation *c = function->module->c;
  Graph graph = {.function = function};
  graph.entry = graph_new_node(&graph);
  uint32_t count = function->value_count;
  Flattener f = {&graph,
                 graph.entry,
                 SCRATCH_ARRAY(c, GraphNode *, function->label_count),
                 SCRATCH_ARRAY(c, GraphNode *, count),
                 SCRATCH_ARRAY(c, GraphNode *, count),
                 SCRATCH_ARRAY(c, GraphNode *, count),
                 SCRATCH_ARRAY(c, IrVariable *, count)};
  flatten_body(&f, &function->body);
  return graph;
}
