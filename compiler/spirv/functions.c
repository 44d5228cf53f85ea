/* Functions and calls. As in OpenCL C's IR, a struct or an array is passed as a pointer to a private copy, and is
 * returned through a pointer that comes first. */
#include <string.h>

#include "compiler/spirv/reader.h"

static void declare_function(Reader *r) {
  next_type(r);
  Entry *entry = next_result(r);
  uint32_t control = next_word(r);
  const Type *type = next_type(r);
  require(r, type->kind == TYPE_FUNCTION, "a function's type is not a function type");
  const Decorations *decorations = &entry->decorations;
  const char *name = decorations->linkage_name ? decorations->linkage_name : entry->name ? entry->name : "function";
  bool returns_in_memory = is_aggregate(type->element);
  IrFunction *function = ir_new_function(r->module, name, returns_in_memory ? IR_TYPE_VOID : type->element->ir);
  function->linkage = decorations->linkage;
  /* DontInline is not taken up: Clang puts it on every function that it has not optimized. */
  if (control & SpvFunctionControlInlineMask) function->inlining = IR_INLINE_ALWAYS;
  if (returns_in_memory) ir_add_parameter(function, type->element->ir, NULL);
  entry->kind = ENTRY_FUNCTION;
  entry->type = type;
  entry->function = function;
  if (decorations->is_referenced_indirectly) function_tag(r, entry);
  if (function->linkage == IR_IMPORTED) entry->built_in = demangle_built_in(r->c, name);

  while (entry->parameters.count < type->count) {
    require(r, next_instruction(r), "a parameter is missing");
    if (r->cursor.op == SpvOpLine || r->cursor.op == SpvOpNoLine) continue;
    require(r, r->cursor.op == SpvOpFunctionParameter, "a parameter is missing");
    const Type *declared = next_value_type(r), *wanted = type->members[entry->parameters.count].type;
    require(r, declared->kind == wanted->kind && ir_same_type(declared->ir, wanted->ir),
            "a parameter has the wrong type");
    Entry *parameter = next_result(r);
    parameter->kind = ENTRY_VALUE;
    parameter->type = declared;
    parameter->function = function;
    parameter->value = ir_add_parameter(function, declared->ir, parameter->name);
    LIST_PUSH(r->c, entry->parameters, parameter);
  }
}

IrValue *pass_argument(Reader *r, const Entry *parameter, IrValue *value) {
  const Type *type = parameter->type;
  if (is_aggregate(type)) return load_value(r, type, value, type->align);
  if (!parameter->decorations.is_by_value || type->ir.space != IR_PRIVATE) return fitted(r, value, type->ir);
  const Type *pointee = pointee_of(r, type);
  IrValue *copy = new_temporary(r, pointee);
  if (parameter->decorations.align > pointee->align) copy->variable->align = parameter->decorations.align;
  if (pointee->size) ir_copy(&r->b, copy, value, pointee->size, pointee->align);
  return copy;
}

static IrValue *call_built_in(Reader *r, Call call, const Type *type) {
  for (uint32_t i = 0; i < call.count; i++) {
    call.values[i] = next_value(r);
    call.types[i].space = call.types[i].is_pointer ? call.values[i]->type.space : IR_PRIVATE;
  }
  return fitted_size(r, emit_call(r, &call), type->ir);
}

/* LLVM's llvm.fmuladd, which `wasmcl compile` hides too, or it would become an fma that has to be exact. */
static IrValue *multiply_add(Reader *r) {
  IrValue *x = next_value(r), *y = next_value(r);
  return ir_ternary(&r->b, IR_MAD, x, y, next_value(r));
}

/* The imports that Clang leaves for what is no function of the library. Gives NULL for any other. */
static IrValue *call_intrinsic(Reader *r, const char *name, const Type *type) {
  if (strstr(name, "cl.fmuladd.") == name) return multiply_add(r);
  if (strstr(name, "_Z9get_fenceP") == name)
    return choose_by_space(r, next_pointer(r), IR_FENCE_LOCAL, IR_FENCE_GLOBAL);
  bool is_cast = !strcmp(name, "__to_global") || !strcmp(name, "__to_local") || !strcmp(name, "__to_private");
  return is_cast ? to_space(r, next_pointer(r), type->ir) : NULL;
}

IrValue *emit_function_call(Reader *r, const Type *type) {
  const Entry *callee = next_of_kind(r, ENTRY_FUNCTION);
  if (callee->built_in) return call_built_in(r, *callee->built_in, type);
  IrValue *intrinsic =
      callee->function->linkage == IR_IMPORTED ? call_intrinsic(r, callee->function->name, type) : NULL;
  if (intrinsic) return intrinsic;
  const Type *returned = callee->type->element;
  require(r, type->kind == returned->kind && type->size == returned->size, "a call's result has the wrong type");
  IrValueList arguments = {0};
  if (is_aggregate(returned)) LIST_PUSH(r->c, arguments, new_temporary(r, returned));
  for (uint32_t i = 0; i < callee->parameters.count; i++)
    LIST_PUSH(r->c, arguments, pass_argument(r, callee->parameters.items[i], next_operand(r).value));
  IrValue *call = ir_call(&r->b, callee->function, arguments.count, arguments.items);
  return is_aggregate(returned) ? arguments.items[0] : call;
}

static void read_instruction(Reader *r) {
  if (emit_control(r) || emit_memory_statement(r) || emit_synchronizing_statement(r)) return;
  if (r->cursor.op == SpvOpImageWrite) return emit_image_write(r);
  const Type *type = next_type(r);
  Entry *result = next_result(r);
  require(r, !result->phi_variable || r->cursor.op == SpvOpPhi, "an id is defined twice");
  result->value = emit_value(r, type, result);
  result->kind = ENTRY_VALUE;
  result->type = type;
  result->function = r->b.function;
}

static void define_function(Reader *r) {
  next_type(r);
  r->function = next_of_kind(r, ENTRY_FUNCTION);
  IrFunction *function = r->function->function;
  function->position = r->b.position;
  r->b = (IrBuilder){function, &function->body, NULL, function->position};
  find_blocks(r);
  while (next_instruction(r) && r->cursor.op != SpvOpFunctionEnd) {
    if (r->cursor.op == SpvOpFunctionParameter || read_annotation(r)) continue;
    const IrValue *last = function->body.last;
    read_instruction(r);
    check_emitted(r, last);
  }
  require(r, !r->block, "a block has no branch at its end");
  require(r, (function->linkage == IR_IMPORTED) == !function->body.first, "only an imported function has no blocks");
  ir_structurize(function);
}

void read_functions(Reader *r) {
  Cursor first = r->cursor;
  do {
    if (r->cursor.op == SpvOpFunction) declare_function(r);
  } while (next_instruction(r));
  r->cursor = first;
  do {
    if (r->cursor.op == SpvOpFunction)
      define_function(r);
    else
      require(r, read_annotation(r), "an instruction is outside any function");
  } while (next_instruction(r));
}
