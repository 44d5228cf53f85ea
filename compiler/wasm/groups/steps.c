/* The loops around a kernel's code, built as IR so that the optimizer hoists out of them: a region's loops over the
 * work-items of a group, and the exported function's loop over groups. */
#include "compiler/wasm/unit.h"

/* A region takes the group's three ids, and the number of groups along dimension 0 that it is to run as one. */
enum { SPAN_PARAMETER = 3, REGION_PARAMETERS };

static IrValue *add(IrBuilder *b, IrValue *x, IrValue *y) { return ir_binary(b, IR_ADD, x, y); }
static IrValue *multiply(IrBuilder *b, IrValue *x, IrValue *y) { return ir_binary(b, IR_MUL, x, y); }

static IrValue *enqueued_size(const Unit *unit, IrBuilder *b, uint32_t dimension) {
  uint32_t size = unit->module->local_size[dimension];
  return size ? ir_i32(b, size) : ir_query(b, IR_ENQUEUED_LOCAL_SIZE, dimension);
}

static bool has_uniform_groups(const Unit *unit) {
  /* A device may cut the range anew for a kernel that cannot tell. */
  const WclKernel *kernel = unit->entry->kernel;
  return unit->options->known.uniform_groups || (kernel->needs_uniform_groups && kernel->sees_groups);
}

bool can_join_groups(const Unit *unit) {
  IR_WALK(value, unit->entry) {
    if (value->op == IR_BARRIER || value->op == IR_LOCAL_ID || value->op == IR_GROUP_ID || value->op == IR_LOCAL_SIZE)
      return false;
  }
  const WclKernel *kernel = unit->entry->kernel;
  for (uint32_t i = 0; i < kernel->slot_count; i++)
    if (kernel->slots[i].space == WCL_LOCAL) return false;
  return !kernel->local_size && !kernel->uses_sub_groups;
}

static IrFunction *new_function(Unit *unit, IrType result) {
  IrFunction *function = ir_new_function(unit->module, unit->entry->name, result);
  function->stage = IR_STAGE_STEP;
  function->width = unit->width;
  for (uint32_t i = 0; i < REGION_PARAMETERS; i++) ir_add_parameter(function, IR_TYPE_I32, NULL);
  return function;
}

IrValue *state_address(const Unit *unit, IrBuilder *b, uint32_t offset) {
  return ir_offset_bytes(b, ir_address(b, unit->state_start), offset);
}

Step begin_region(Unit *unit) {
  IrFunction *function = new_function(unit, IR_TYPE_VOID);
  LIST_PUSH(unit->c, unit->regions, function);
  Step step = {.unit = unit, .b = ir_builder_at_end(function, &function->body)};
  IrBuilder *b = &step.b;
  step.lane = unit->width > 1 ? ir_query(b, IR_LANE, 0) : ir_i32(b, 0);
  for (uint32_t d = 0; d < 3; d++) {
    IrValue *size = enqueued_size(unit, b, d);
    step.group_id[d] = function->parameters.items[d];
    IrValue *start = multiply(b, step.group_id[d], size);
    if (!d && unit->joins_groups) size = multiply(b, size, function->parameters.items[SPAN_PARAMETER]);
    if (!has_uniform_groups(unit) && !ir_is_bits(size, 1))
      size = ir_binary(b, IR_UMIN, size, ir_binary(b, IR_SUB, ir_query(b, IR_GLOBAL_SIZE, d), start));
    step.local_size[d] = step.extent[d] = size;
    if (d && unit->flattens_groups) {
      step.extent[0] = multiply(b, step.extent[0], size);
      step.extent[d] = ir_i32(b, 1);
    }
    step.global_id[d] = unit->options->known.zero_offset ? start : add(b, start, ir_query(b, IR_GLOBAL_OFFSET, d));
  }
  return step;
}

static uint32_t step_length(const Unit *unit, uint32_t dimension) { return dimension ? 1 : unit->width; }

void begin_steps(Step *step) {
  const Unit *unit = step->unit;
  IrBuilder *b = &step->b;
  step->first_item = ir_i32(b, 0);
  for (uint32_t d = 3; d--;) {
    IrValue *size = step->extent[d];
    IrValue *id = ir_i32(b, 0);
    if (!ir_is_constant(size) || size->bits > step_length(unit, d)) {
      step->loops[d] = ir_begin_loop(b);
      step->loops[d]->flags |= IR_BOUNDED;
      id = ir_add_carried(b->function, step->loops[d], id);
    }
    if (!d) size = ir_binary_bits(b, IR_AND, ir_binary_bits(b, IR_ADD, size, unit->width - 1), 0U - unit->width);
    step->first_item = add(b, multiply(b, step->first_item, size), id);
    step->local_id[d] = d ? id : add(b, id, step->lane);
    step->global_id[d] = add(b, step->global_id[d], step->local_id[d]);
  }
  uint32_t row = unit->module->local_size[0];
  if (unit->width > 1 && (!row || row % unit->width || !has_uniform_groups(unit)))
    step->inside_row = ir_begin_if(b, ir_binary(b, IR_ULT, step->local_id[0], step->extent[0]));
}

void end_steps(Step *step) {
  IrBuilder *b = &step->b;
  b->position = (IrPosition){0};
  if (step->inside_row) ir_end(b, step->inside_row);
  for (uint32_t d = 0; d < 3; d++) {
    IrValue *loop = step->loops[d];
    if (!loop) continue;
    IrValue *next = ir_binary_bits(b, IR_ADD, loop->construct->carried.items[0], step_length(step->unit, d));
    IrValue *more = ir_begin_if(b, ir_binary(b, IR_ULT, next, step->extent[d]));
    ir_begin_else(b, more);
    ir_break(b, loop, 0, NULL);
    ir_end(b, more);
    ir_continue(b, loop, 1, &next);
    ir_end(b, loop);
  }
  ir_return(b, NULL);
}

IrValue *step_query(const Step *step, const IrValue *query) {
  switch (query->op) {
  case IR_GLOBAL_ID: return step->global_id[query->immediate];
  case IR_LOCAL_ID: return step->local_id[query->immediate];
  case IR_GROUP_ID: return step->group_id[query->immediate];
  case IR_LOCAL_SIZE: return step->local_size[query->immediate];
  default: return NULL;
  }
}

static void call_region(const Unit *unit, IrBuilder *b, IrValue *number, uint32_t first, uint32_t end,
                        IrValue *const *arguments) {
  if (end - first == 1) {
    ir_call(b, unit->regions.items[first], REGION_PARAMETERS, arguments);
    return;
  }
  uint32_t middle = (first + end) / 2;
  IrValue *branch = ir_begin_if(b, ir_binary_bits(b, IR_ULT, number, middle));
  call_region(unit, b, number, first, middle, arguments);
  ir_begin_else(b, branch);
  call_region(unit, b, number, middle, end, arguments);
  ir_end(b, branch);
}

/* A work-item that reaches a barrier names the region after it. The group is done when none does. */
static void dispatch(const Unit *unit, IrBuilder *b, IrValue *const *arguments) {
  IrValue *word = state_address(unit, b, STATE_NEXT_REGION);
  IrValue *loop = ir_begin_loop(b);
  IrValue *number = ir_add_carried(b->function, loop, ir_i32(b, 0));
  ir_store(b, word, ir_i32(b, 0), 4);
  call_region(unit, b, number, 0, unit->regions.count, arguments);
  IrValue *next = ir_load(b, IR_TYPE_I32, word, 4);
  IrValue *done = ir_begin_if(b, ir_binary_bits(b, IR_EQ, next, 0));
  ir_break(b, loop, 0, NULL);
  ir_end(b, done);
  ir_continue(b, loop, 1, &next);
  ir_end(b, loop);
}

void build_run(Unit *unit) {
  unit->run = new_function(unit, IR_TYPE_I32);
  IrBuilder builder = ir_builder_at_end(unit->run, &unit->run->body);
  IrBuilder *b = &builder;
  IrValue *counts[] = {ir_query(b, IR_NUM_GROUPS, 0), ir_query(b, IR_NUM_GROUPS, 1)};
  IrValue *loop = ir_begin_loop(b);
  IrValue *at[REGION_PARAMETERS];
  for (uint32_t i = 0; i < REGION_PARAMETERS; i++)
    at[i] = ir_add_carried(unit->run, loop, unit->run->parameters.items[i]);
  IrValue *left = at[SPAN_PARAMETER];
  IrValue *span =
      unit->joins_groups ? ir_binary(b, IR_UMIN, left, ir_binary(b, IR_SUB, counts[0], at[0])) : ir_i32(b, 1);
  at[SPAN_PARAMETER] = span;
  if (unit->regions.count > 1)
    dispatch(unit, b, at);
  else
    ir_call(b, unit->regions.items[0], REGION_PARAMETERS, at);

  at[SPAN_PARAMETER] = ir_binary(b, IR_SUB, left, span);
  IrValue *done = ir_begin_if(b, ir_binary_bits(b, IR_EQ, at[SPAN_PARAMETER], 0));
  ir_break(b, loop, 0, NULL);
  ir_end(b, done);
  at[0] = add(b, at[0], span);
  for (uint32_t d = 0; d < 2; d++) {
    IrValue *wraps = ir_binary(b, IR_EQ, at[d], counts[d]);
    at[d] = ir_select(b, wraps, ir_i32(b, 0), at[d]);
    at[d + 1] = add(b, at[d + 1], ir_resize(b, wraps, IR_I32, false));
  }
  ir_continue(b, loop, REGION_PARAMETERS, at);
  ir_end(b, loop);
  ir_return(b, ir_i32(b, 0));
  check_lowering(unit->run, __func__);
}
