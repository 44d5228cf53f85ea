/* Functions and variables into the module. */
#include "compiler/front/lower/lower.h"
#include "compiler/support/buffer.h"

/* Overloads differ by name when programs are linked. */
static const char *link_name(Front *f, const Symbol *function) {
  if (!function->function->attributes.is_overloadable) return function->name->text;
  const Signature *signature = function->type->signature;
  Buffer name = {.c = f->c};
  buffer_format(&name, "%s(", function->name->text);
  for (uint32_t i = 0; i < signature->parameters.count; i++)
    buffer_format(&name, "%s%s", i ? ", " : "",
                  type_canonical_text(f, type_plain(f, signature->parameters.items[i]->type)));
  buffer_byte(&name, ')');
  return buffer_string(&name);
}

IrFunction *lower_function_symbol(Front *f, Symbol *function) {
  if (function->function->ir) return function->function->ir;
  const Type *result = function->type->base;
  const Signature *signature = function->type->signature;
  IrFunction *ir =
      ir_new_function(f->module, link_name(f, function), type_is_aggregate(result) ? IR_TYPE_VOID : type_in_ir(result));
  ir->linkage = function->is_defined ? function->linkage : IR_IMPORTED;
  ir->is_library = f->is_library;
  ir->position = sources_position(f->sources, function->location);
  if (type_is_aggregate(result)) ir_add_parameter(ir, type_in_ir(result), "result");
  for (uint32_t i = 0; i < signature->parameters.count; i++) {
    const Symbol *parameter = signature->parameters.items[i];
    ir_add_parameter(ir, type_in_ir(parameter->type), parameter->name ? parameter->name->text : NULL);
  }
  LIST_PUSH(f->c, f->pending, function);
  return function->function->ir = ir;
}

IrVariable *lower_variable_symbol(Front *f, IrFunction *owner, Symbol *variable) {
  if (variable->ir) return variable->ir;
  const char *name = variable->name ? variable->name->text : NULL;
  IrSpace space = type_space(variable->type);
  /* Even an empty struct has an address of its own. */
  uint32_t size = type_size(variable->type) ? type_size(variable->type) : 1;
  uint32_t align = type_align(variable->type) > variable->align ? type_align(variable->type) : variable->align;
  /* In generated code, the library's names would hide the user's. */
  if (space == IR_PRIVATE) return variable->ir = ir_new_private(owner, f->is_library ? NULL : name, size, align);
  variable->ir = ir_new_module_variable(f->module, space, name ? name : "literal", size, align);
  variable->ir->linkage = variable->is_defined ? variable->linkage : IR_IMPORTED;
  LIST_PUSH(f->c, f->pending, variable);
  return variable->ir;
}

void lower_data(Front *f, const Symbol *variable) {
  const StaticData *data = variable->data;
  if (!data || !type_size(variable->type)) return;
  variable->ir->initial = data->bytes;
  for (uint32_t i = 0; i < data->offsets.count; i++) {
    uint32_t offset = data->offsets.items[i];
    Symbol *target = map_get(&data->targets, &offset, sizeof offset);
    if (target)
      LIST_PUSH(f->c, variable->ir->relocations, (IrRelocation){offset, lower_variable_symbol(f, NULL, target)});
  }
}

void lower_function(Front *f, Symbol *function, const Symbol *definition) {
  IrFunction *ir = function->function->ir;
  ir->inlining = definition->function->attributes.inlining;
  Arena mark = scratch_begin(f->c);
  Lowering l = {.f = f, .function = function, .b = ir_builder_at_end(ir, &ir->body)};
  for (Stmt *each = definition->function->body; each; each = each->next) lower_statement(&l, each);
  if (!ir_after_jump(&l.b)) ir_return(&l.b, ir->result.kind == IR_VOID ? NULL : ir_constant(&l.b, ir->result, 0));
  scratch_end(f->c, mark);
  ir_structurize(ir);
}
