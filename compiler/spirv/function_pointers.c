/* SPV_INTEL_function_pointers, in the terms of ir/indirect_calls.h. */
#include "compiler/ir/indirect_calls.h"
#include "compiler/spirv/reader.h"

IrVariable *function_tag(Reader *r, Entry *function) {
  if (function->tag) return function->tag;
  const char *name = function->decorations.linkage_name ? function->decorations.linkage_name : function->name;
  function->tag =
      ir_new_module_variable(r->module, IR_GLOBAL, arena_format(r->c, IR_TAG_PREFIX "%s", name ? name : ""), 1, 1);
  /* Every module that takes the address of a linked function has to get the same one. */
  if (function->decorations.linkage != IR_INTERNAL) function->tag->linkage = IR_WEAK;
  LIST_PUSH(r->c, r->address_taken, function);
  return function->tag;
}

static IrFunction *indirect_callee(Reader *r, IrType result, IrValueList arguments) {
  IrType *signature = NEW_ARRAY(r->c, IrType, arguments.count + 1);
  for (uint32_t i = 0; i < arguments.count; i++) signature[i] = arguments.items[i]->type;
  signature[arguments.count] = result;
  void **known = map_slot(r->c, &r->indirect_calls, (const char *)signature, (arguments.count + 1) * sizeof *signature);
  if (*known) return *known;
  IrFunction *callee = *known = ir_new_indirect_call(r->module, result);
  for (uint32_t i = 0; i < arguments.count; i++) ir_add_parameter(callee, signature[i], NULL);
  return callee;
}

IrValue *emit_indirect_call(Reader *r, const Type *type) {
  IrValueList arguments = {0};
  LIST_PUSH(r->c, arguments, ir_convert(&r->b, IR_POINTER_TO_INT, IR_TYPE_I32, next_pointer(r)));
  if (is_aggregate(type)) LIST_PUSH(r->c, arguments, new_temporary(r, type));
  while (has_more(r)) LIST_PUSH(r->c, arguments, next_operand(r).value);
  IrFunction *callee = indirect_callee(r, is_aggregate(type) ? IR_TYPE_VOID : type->ir, arguments);
  IrValue *call = ir_call(&r->b, callee, arguments.count, arguments.items);
  return is_aggregate(type) ? arguments.items[1] : call;
}

/* The target makes the copies of what is passed by value, as only it knows which those are. */
static void define_target(Reader *r, const Entry *entry) {
  require(r, entry->kind == ENTRY_FUNCTION, "a function pointer names something else");
  IrFunction *function = entry->function;
  r->b = ir_begin_indirect_target(r->module, function->result, entry->tag);
  uint32_t count = function->parameters.count, hidden = count - entry->parameters.count;
  IrValue **arguments = NEW_ARRAY(r->c, IrValue *, count);
  for (uint32_t i = 0; i < count; i++) {
    arguments[i] = ir_add_parameter(r->b.function, function->parameters.items[i]->type, NULL);
    if (i >= hidden) arguments[i] = pass_argument(r, entry->parameters.items[i - hidden], arguments[i]);
  }
  IrValue *result = ir_call(&r->b, function, count, arguments);
  ir_return(&r->b, function->result.kind == IR_VOID ? NULL : result);
}

void define_indirect_targets(Reader *r) {
  for (uint32_t i = 0; i < r->address_taken.count; i++) define_target(r, r->address_taken.items[i]);
}
