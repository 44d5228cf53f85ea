/* Doubles, and the 64-bit integer operations that are too long to write out, as calls of builtins/soft. Those
 * functions take and give a double as the ulong with its bits. */
#include "compiler/builtins/library.h"
#include "compiler/opt/cost.h"
#include "compiler/opt/opt.h"
#include "compiler/wgsl/shader.h"

static IrValue *call_soft(IrBuilder *b, const char *name, IrType result, uint32_t count, IrValue *const *operands) {
  IrModule *module = b->function->module;
  IrValue *arguments[3];
  LibraryType types[3];
  for (uint32_t i = 0; i < count; i++) {
    bool is_single = operands[i]->type.kind == IR_F32;
    arguments[i] = ir_convert(b, IR_BITCAST, is_single ? IR_TYPE_I32 : IR_TYPE_I64, operands[i]);
    types[i] = (LibraryType){.base = is_single ? LIBRARY_UINT : LIBRARY_ULONG, .lanes = 1};
  }
  IrFunction *function = module->load_builtin(module, arena_format(module->c, "__soft_%s", name), types, count, NULL);
  if (!function) compilation_fail(module->c, "internal: the library lacks __soft_%s", name);
  IrValue *call = ir_call(b, function, count, arguments);
  return result.kind == IR_BOOL ? ir_binary_bits(b, IR_NE, call, 0) : ir_convert(b, IR_BITCAST, result, call);
}

static IrValue *convert(IrBuilder *b, const IrValue *value) {
  IrValue *x = value->operands[0];
  IrType type = value->type;
  bool is_signed = value->op == IR_FTOS || value->op == IR_STOF;
  if (value->op == IR_FCONVERT) return call_soft(b, type.kind == IR_F64 ? "widen" : "narrow", type, 1, &x);
  if (ir_is_float(type)) {
    x = ir_resize(b, x, IR_I64, is_signed);
    const char *name = type.kind == IR_F64 ? is_signed ? "long_to_double" : "ulong_to_double"
                       : is_signed         ? "long_to_float"
                                           : "ulong_to_float";
    return call_soft(b, name, type, 1, &x);
  }
  return ir_resize(b, call_soft(b, "to_integer", IR_TYPE_I64, 1, &x), type.kind, false);
}

static IrValue *on_doubles(IrBuilder *b, const IrValue *value) {
  IrValue *const *x = value->operands;
  switch (value->op) {
  case IR_FNEG:
  case IR_FABS: {
    IrValue *bits = ir_convert(b, IR_BITCAST, IR_TYPE_I64, x[0]);
    bits =
        value->op == IR_FNEG ? ir_binary_bits(b, IR_XOR, bits, 1ULL << 63) : ir_binary_bits(b, IR_AND, bits, INT64_MAX);
    return ir_convert(b, IR_BITCAST, IR_TYPE_F64, bits);
  }
  case IR_FNE: return ir_unary(b, IR_NOT, call_soft(b, "feq", IR_TYPE_BOOL, 2, x));
  case IR_MAD:
    return call_soft(b, "fadd", IR_TYPE_F64, 2, (IrValue *[]){call_soft(b, "fmul", IR_TYPE_F64, 2, x), x[2]});
  default: return call_soft(b, ir_ops[value->op].name, value->type, value->operand_count, x);
  }
}

static IrValue *soften(IrBuilder *b, IrValue *value, void *state) {
  (void)state;
  if (!ir_op_is_lanewise(value->op) || value->op == IR_SELECT) return NULL;
  IrType from = value->operands[0]->type;
  bool is_exact = (value->op == IR_FDIV || value->op == IR_SQRT) && b->function->module->rounds_divide_sqrt;
  if (is_exact) return call_soft(b, ir_ops[value->op].name, value->type, value->operand_count, value->operands);
  if (ir_lane_bits(from) != 64 && ir_lane_bits(value->type) != 64) return NULL;
  switch (value->op) {
  case IR_UDIV:
  case IR_SDIV:
  case IR_UREM:
  case IR_SREM: return call_soft(b, ir_ops[value->op].name, value->type, 2, value->operands);
  case IR_FTOU:
  case IR_FTOS:
  case IR_UTOF:
  case IR_STOF:
  case IR_FCONVERT: return convert(b, value);
  default: return from.kind == IR_F64 ? on_doubles(b, value) : NULL;
  }
}

static bool is_tiny(IrValue *call, void *state) {
  enum { TINY = 16 };
  (void)state;
  return extent_of(&call->callee->body).size <= TINY;
}

void lower_soft(Shader *s) {
  uint32_t known = s->module->functions.count, count;
  IrFunction **functions = defined_functions(s, &count);
  for (uint32_t i = 0; i < count; i++) ir_rewrite(functions[i], soften, NULL);
  if (s->c->error_count) compilation_stop(s->c, OUTCOME_ERRORS);
  /* The soft functions need none of themselves. */
  functions = defined_functions(s, &count);
  for (uint32_t i = 0; i < count; i++) {
    if (functions[i]->index < known) continue;
    opt_inline_where(functions[i], is_tiny, NULL);
    opt_function(functions[i]);
    OPT_RUN(functions[i], lower_vectors);
  }
}
