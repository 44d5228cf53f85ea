/* A function's variables. WGSL promises room for 8 KiB of them, counted over the whole function, and Safari holds a
 * shader to that. A function that might need more takes them from a pool, to which each construct returns its own:
 *
 *   var x: f32;                              _f0 = f32();
 *   if c { x = a; } else { x = b; }    =>    if c { _f0 = a; } else { _f0 = b; }
 *                                            let x = _f0; */
#include "compiler/wgsl/emit/emit.h"

/* A construct may have two flags, and a counter or a state. The counter of a `for` cannot come from the pool. */
enum { FUNCTION_WORDS = 8192 / 4, OWN_VARIABLES = 3, MOST_COUNTERS = 512 };

static const IrKind pool_kinds[POOL_KINDS] = {IR_BOOL, IR_I32, IR_F32};

static const char *pool_name(Emitter *e, uint32_t kind, uint32_t index) {
  return arena_format(e->s->c, "_%c%u", "buf"[kind], index);
}

/* Goes backwards. By id, `last_reads` has the last instruction in whose statement each value is read. */
static void find_spanning(Emitter *e, const IrBody *body, uint32_t *last_reads) {
  bool is_flat = body->owner && e->plans[body->owner->id].flat_root;
  uint32_t next_construct = UINT32_MAX;
  for (const IrValue *value = body->last; value; value = value->previous) {
    Spelling *spelling = &e->spellings[value->id];
    for (uint32_t i = ir_body_count(value); i--;) find_spanning(e, ir_body(value, i), last_reads);
    uint32_t at = spelling->is_inline ? last_reads[value->id] : value->id;
    for (uint32_t i = 0; i < value->operand_count; i++)
      if (at > last_reads[value->operands[i]->id]) last_reads[value->operands[i]->id] = at;
    spelling->spans_states = is_flat && !spelling->is_inline && last_reads[value->id] > next_construct;
    if (ir_op_is(value->op, IR_CONSTRUCT)) next_construct = value->id;
  }
}

void plan_variables(Emitter *e) {
  find_spanning(e, &e->function->body, SCRATCH_ARRAY(e->s->c, uint32_t, e->function->value_count));
  uint32_t words = 0;
  IR_WALK(value, e->function) {
    if (ir_op_is(value->op, IR_CONSTRUCT))
      words += value->construct->results.count + value->construct->carried.count + OWN_VARIABLES;
    /* A vec3 has a fourth word. */
    if (e->spellings[value->id].spans_states) words += value->type.lanes + (value->type.lanes == 3);
  }
  e->pool = (Pool){.is_used = words > FUNCTION_WORDS};
}

bool claim_counter(Emitter *e) { return !e->pool.is_used || e->pool.counters++ < MOST_COUNTERS; }

const char *open_variable(Emitter *e, const char *wanted, IrType type, IrValue *initial) {
  const char *name = NULL;
  for (uint32_t kind = 0; kind < POOL_KINDS && e->pool.is_used; kind++) {
    if (!ir_same_type(type, ir_type(pool_kinds[kind], 1))) continue;
    name = pool_name(e, kind, e->pool.taken.counts[kind]++);
    if (e->pool.taken.counts[kind] > e->pool.most.counts[kind]) e->pool.most.counts[kind]++;
  }
  const char *keyword = name ? "" : "var ";
  if (!name) name = claim_name(e->s, &e->names, wanted ? wanted : "v");
  /* What an earlier construct left might differ between work-items, and WGSL's analysis would hold that against it. */
  if (initial)
    write_assignment(e, keyword, name, initial);
  else
    write_line(e, *keyword ? "var %s: %s;" : "%s = %s();", name, type_name(e, type));
  return name;
}

void close_variables(Emitter *e, const IrValue *construct, PoolCounts taken_before) {
  const IrValueList *results = &construct->construct->results;
  for (uint32_t i = 0; i < results->count && e->pool.is_used; i++) {
    const IrValue *result = results->items[i];
    Spelling *spelling = &e->spellings[result->id];
    if (spelling->shares && spelling->shares->op == IR_RESULT) continue;
    const char *variable = value_name(e, result);
    *spelling = (Spelling){0};
    write_line(e, "let %s = %s;", value_name(e, result), variable);
  }
  e->pool.taken = taken_before;
}

void declare_pool(Emitter *e) {
  for (uint32_t kind = 0; kind < POOL_KINDS; kind++)
    for (uint32_t i = 0; i < e->pool.most.counts[kind]; i++)
      write_line(e, "var %s: %s;", pool_name(e, kind, i), type_name(e, ir_type(pool_kinds[kind], 1)));
}
