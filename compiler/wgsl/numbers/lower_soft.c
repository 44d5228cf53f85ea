/* Doubles, and the 64-bit integer operations that are too long to write out, as calls of builtins/soft. */
#include "compiler/builtins/library.h"
#include "compiler/opt/cost.h"
#include "compiler/opt/opt.h"
#include "compiler/wgsl/numbers/soft.h"

IrValue *call_soft(IrBuilder *b, const char *name, IrType result, uint32_t count, IrValue *const *operands) {
  IrModule *module = b->function->module;
  IrValue *arguments[3];
  LibraryType types[3];
  for (uint32_t i = 0; i < count; i++) {
    IrType type = operands[i]->type;
    bool is_long = ir_lane_bits(type) == 64;
    arguments[i] = ir_convert(b, IR_BITCAST, ir_type(is_long ? IR_I64 : IR_I32, type.lanes), operands[i]);
    types[i] = (LibraryType){.base = is_long          ? LIBRARY_ULONG
                                     : type.lanes > 1 ? LIBRARY_INT
                                                      : LIBRARY_UINT,
                             .lanes = type.lanes};
  }
  IrFunction *function = module->load_builtin(module, arena_format(module->c, "__soft_%s", name), types, count, NULL);
  if (!function) compilation_fail(module->c, "internal: the library lacks __soft_%s", name);
  IrValue *call = ir_call(b, function, count, arguments);
  if (call->type.lanes > 1) return call;
  return result.kind == IR_BOOL ? ir_binary_bits(b, IR_NE, call, 0) : ir_convert(b, IR_BITCAST, result, call);
}

IrValue *call_soft_operation(IrBuilder *b, const IrValue *value, IrValue *const *operands) {
  IrOp op = value->op == IR_FNE ? IR_FEQ : value->op;
  IrValue *result = call_soft(b, ir_ops[op].name, value->type, value->operand_count, operands);
  return value->op == IR_FNE ? ir_unary(b, IR_NOT, result) : result;
}

static IrValue *convert(IrBuilder *b, const IrValue *value) {
  if (ir_is_float(value->type))
    return call_soft(b, value->op == IR_STOF ? "long_to_float" : "ulong_to_float", value->type, 1, value->operands);
  return ir_resize(b, call_soft(b, "to_integer", IR_TYPE_I64, 1, value->operands), value->type.kind, false);
}

static IrValue *change_sign(IrBuilder *b, const IrValue *value) {
  IrValue *bits = ir_convert(b, IR_BITCAST, IR_TYPE_I64, value->operands[0]);
  bits =
      value->op == IR_FNEG ? ir_binary_bits(b, IR_XOR, bits, 1ULL << 63) : ir_binary_bits(b, IR_AND, bits, INT64_MAX);
  return ir_convert(b, IR_BITCAST, IR_TYPE_F64, bits);
}

static IrValue *soften(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  IrOp op = value->op;
  bool is_exact = (op == IR_FDIV || op == IR_SQRT) && b->function->module->rounds_divide_sqrt;
  if (is_exact || op == IR_PACK || op == IR_UNPACK) return call_soft_operation(b, value, value->operands);
  if (!ir_op_is_lanewise(op) || op == IR_SELECT) return NULL;
  IrType from = value->operands[0]->type;
  if (ir_lane_bits(from) != 64 && ir_lane_bits(value->type) != 64) return NULL;
  if (op >= IR_FTOU && op <= IR_STOF) return convert(b, value);
  if (op == IR_FNEG || op == IR_FABS) return change_sign(b, value);
  return from.kind == IR_F64 || ir_op_is(op, IR_SLOW) ? call_soft_operation(b, value, value->operands) : NULL;
}

static bool is_tiny(IrValue *call, void *state) {
  enum { TINY = 16 };
  (void)state;
  return extent_of(&call->callee->body).size <= TINY;
}

/* They need no lowering to soft functions themselves. */
void optimize_soft_functions(Shader *s, uint32_t known) {
  if (s->c->error_count) compilation_stop(s->c, OUTCOME_ERRORS);
  uint32_t count;
  IrFunction **functions = defined_functions(s, &count);
  for (uint32_t i = 0; i < count; i++) {
    if (functions[i]->index < known) continue;
    opt_inline_where(functions[i], is_tiny, NULL);
    opt_function(functions[i]);
    OPT_RUN(functions[i], lower_vectors);
  }
}

void lower_soft(Shader *s) {
  uint32_t known = s->module->functions.count, count;
  IrFunction **functions = defined_functions(s, &count);
  for (uint32_t i = 0; i < count; i++) ir_rewrite(functions[i], soften, NULL);
  optimize_soft_functions(s, known);
}
