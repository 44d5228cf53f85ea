/* The IR as text, for people. */
#include "compiler/ir/print.h"

#include "compiler/ir/evaluate.h"

static const char *const space_names[] = {"private", "global", "constant", "local", "generic"};

static void print_type(Buffer *out, IrType type) {
  static const char *const kinds[] = {"void", "bool", "i8", "i16", "i32", "i64", "f16", "f32", "f64"};
  if (type.kind == IR_POINTER)
    buffer_format(out, "%s*", space_names[type.space]);
  else
    buffer_text(out, kinds[type.kind]);
  if (type.lanes > 1) buffer_format(out, "x%u", type.lanes);
}

static void print_variable_name(Buffer *out, const IrVariable *variable) {
  buffer_format(out, "%c%s.%u", variable->space == IR_PRIVATE ? '$' : '@', variable->name ? variable->name : "",
                variable->index);
}

static void print_use(Buffer *out, const IrValue *value) {
  if (!value)
    buffer_text(out, "NULL");
  else if (value->op == IR_ADDRESS)
    print_variable_name(out, value->variable);
  else if (value->op != IR_CONSTANT)
    buffer_format(out, "%%%s%s%u", value->name ? value->name : "", value->name ? "." : "", value->id);
  else if (value->type.kind == IR_BOOL)
    buffer_text(out, value->bits ? "true" : "false");
  else if (ir_is_float(value->type))
    buffer_format(out,
                  value->type.kind == IR_F16   ? "%.5gh"
                  : value->type.kind == IR_F32 ? "%.9gf"
                                               : "%.17gd",
                  ir_float_from_bits(value->type, value->bits));
  else
    buffer_format(out, "%lld", (long long)ir_signed_bits(value->type, value->bits));
}

static void print_definition(Buffer *out, const IrValue *value) {
  print_use(out, value);
  buffer_text(out, ": ");
  print_type(out, value->type);
}

static void print_definitions(Buffer *out, const IrValueList *list) {
  for (uint32_t i = 0; i < list->count; i++) {
    if (i) buffer_text(out, ", ");
    print_definition(out, list->items[i]);
  }
}

void ir_print_instruction(Buffer *out, const IrValue *value) {
  bool is_construct = ir_op_is(value->op, IR_CONSTRUCT);
  if (is_construct) print_definitions(out, &value->construct->results);
  if (value->type.kind != IR_VOID) print_definition(out, value);
  if (is_construct ? value->construct->results.count : value->type.kind != IR_VOID) buffer_text(out, " = ");
  buffer_text(out, ir_ops[value->op].name);
  if (ir_op_is(value->op, IR_IMMEDIATE)) buffer_format(out, "[%u]", value->immediate);
  if (is_construct) buffer_format(out, " L%u", value->id);
  if ((value->op == IR_BREAK || value->op == IR_CONTINUE) && value->target)
    buffer_format(out, " L%u", value->target->id);
  if (value->op == IR_CALL) buffer_format(out, " %s", value->callee->name);
  for (uint32_t i = 0; i < value->operand_count; i++) {
    buffer_text(out, i ? ", " : " ");
    if (value->op == IR_LOOP && i < value->construct->carried.count) {
      print_definition(out, value->construct->carried.items[i]);
      buffer_text(out, " = ");
    }
    print_use(out, value->operands[i]);
  }
  if (value->op >= IR_LOAD && value->op <= IR_ZERO) buffer_format(out, " align %u", value->align);
  if (value->flags & IR_VOLATILE) buffer_text(out, " volatile");
  if (value->flags & IR_LIKELY) buffer_text(out, " likely");
}

static void print_body(Buffer *out, const IrBody *body, int indent) {
  IR_EACH(value, body) {
    buffer_format(out, "%*s", indent, "");
    ir_print_instruction(out, value);
    for (uint32_t i = 0; i < ir_body_count(value); i++) {
      buffer_text(out, i ? " else {\n" : " {\n");
      print_body(out, ir_body(value, i), indent + 2);
      buffer_format(out, "%*s}", indent, "");
    }
    buffer_byte(out, '\n');
  }
}

static void print_variables(Buffer *out, const IrVariableList *variables, const char *indent) {
  for (uint32_t i = 0; i < variables->count; i++) {
    const IrVariable *variable = variables->items[i];
    buffer_format(out, "%s%s ", indent, space_names[variable->space]);
    print_variable_name(out, variable);
    buffer_format(out, " size %u align %u\n", variable->size, variable->align);
  }
}

static void print_function(Buffer *out, const IrFunction *function) {
  buffer_format(out, "%s %s(", function->kernel ? "kernel" : "function", function->name);
  print_definitions(out, &function->parameters);
  buffer_text(out, "): ");
  print_type(out, function->result);
  buffer_text(out, function->body.first ? " {\n" : "\n");
  if (!function->body.first) return;
  print_variables(out, &function->variables, "  ");
  print_body(out, &function->body, 2);
  buffer_text(out, "}\n");
}

const char *ir_print_function(Compilation *c, const IrFunction *function) {
  Buffer out = {.c = c};
  print_function(&out, function);
  return buffer_string(&out);
}

const char *ir_print_module(Compilation *c, const IrModule *module) {
  Buffer out = {.c = c};
  print_variables(&out, &module->variables, "");
  for (uint32_t i = 0; i < module->functions.count; i++) {
    if (out.length) buffer_byte(&out, '\n');
    print_function(&out, module->functions.items[i]);
  }
  return buffer_string(&out);
}
