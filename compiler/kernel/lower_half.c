/* Halves, which neither target has, as 16-bit integers in memory and floats in arithmetic.
 *
 * Each half gets both forms where it is defined, each use takes the one that suits it, and the other is dead code. So
 * a half that is only moved is never converted, and one that is only computed with is rounded but never packed.
 *
 *   %x = load f16 %p            %x.bits = load i16 %p       %x.wide = __from_half(%x.bits)
 *   %y = fmul %x, %x      =>    %t = fmul %x.wide, %x.wide  %y.wide = __round_half(%t)
 *   %z = fadd %y, %x            %u = fadd %y.wide, %x.wide  %z.bits = __to_half(%u)
 *   store %q, %z                store %q, %z.bits
 *
 * A float has more than twice a half's digits, so one operation rounds the same way through it as directly. */
#include "compiler/builtins/library.h"
#include "compiler/kernel/kernel.h"
#include "compiler/opt/fold.h"
#include "compiler/opt/opt.h"

/* Every integer up to this is a half. */
enum { EXACT_INTEGERS = 2048, SIGN = 0x8000 };

typedef struct Forms {
  IrValue *bits, *wide;
} Forms;

typedef struct Lowering {
  IrBuilder b;
  /* By id, for the values that were there before. */
  uint32_t count;
  Forms *forms;
  /* It may come from arithmetic, so a construct hands it over as a float. */
  bool *is_computed;
} Lowering;

static bool is_half(IrType type) { return type.kind == IR_F16; }
static IrType bits_type(IrType type) { return ir_type(IR_I16, type.lanes); }
static IrType wide_type(IrType type) { return ir_type(IR_F32, type.lanes); }

/* The operands have one type. */
static IrValue *call(IrBuilder *b, const char *name, uint32_t count, IrValue *const *operands) {
  IrModule *module = b->function->module;
  IrType type = operands[0]->type;
  LibraryBase base = type.kind == IR_I32 ? LIBRARY_UINT : type.kind == IR_F32 ? LIBRARY_FLOAT : LIBRARY_DOUBLE;
  LibraryType types[] = {{.base = base, .lanes = type.lanes}, {.base = base, .lanes = type.lanes}};
  IrFunction *function = module->load_builtin(module, name, types, count, NULL);
  if (!function) compilation_fail(module->c, "internal: the library lacks %s", name);
  return ir_call(b, function, count, operands);
}

static Forms from_bits(IrBuilder *b, IrValue *bits) {
  return (Forms){bits, call(b, "__from_half", 1, (IrValue *[]){ir_resize(b, bits, IR_I32, false)})};
}

static Forms from_exact(IrBuilder *b, IrValue *wide) { return (Forms){call(b, "__pack_half", 1, &wide), wide}; }

static Forms from_inexact(IrBuilder *b, IrValue *wide) {
  return (Forms){call(b, "__to_half", 1, &wide), call(b, "__round_half", 1, &wide)};
}

/* Both forms of what is no half are the value itself. */
static Forms forms_of(Lowering *l, IrValue *value) {
  if (ir_is_constant(value) && is_half(value->type))
    return (Forms){ir_constant(&l->b, bits_type(value->type), value->bits),
                   ir_float(&l->b, wide_type(value->type), ir_float_from_bits(value->type, value->bits))};
  return l->forms[value->id].bits ? l->forms[value->id] : (Forms){value, value};
}

static IrValue *copy_with(Lowering *l, const IrValue *value, IrType type, bool is_wide) {
  IrValue *operands[IR_MAX_LANES];
  for (uint32_t i = 0; i < value->operand_count; i++) {
    Forms forms = forms_of(l, value->operands[i]);
    operands[i] = is_wide ? forms.wide : forms.bits;
  }
  return ir_emit_immediate(&l->b, value->op, type, value->immediate, value->operand_count, operands);
}

static IrValue *on_floats(Lowering *l, const IrValue *value) {
  return copy_with(l, value, wide_type(value->type), true);
}

static Forms convert_integer(Lowering *l, const IrValue *value) {
  Range range = fold_range(&l->b, value->operands[0]);
  bool is_exact = value->op == IR_UTOF ? range.umax <= EXACT_INTEGERS
                                       : range.smin >= -EXACT_INTEGERS && range.smax <= EXACT_INTEGERS;
  return (is_exact ? from_exact : from_inexact)(&l->b, on_floats(l, value));
}

static Forms divide_or_root(Lowering *l, const IrValue *value) {
  if (fold_traits(&l->b)->rounds_division) return from_inexact(&l->b, on_floats(l, value));
  IrValue *x = forms_of(l, value->operands[0]).wide;
  IrValue *wide = value->op == IR_SQRT
                      ? call(&l->b, "__root_for_half", 1, &x)
                      : call(&l->b, "__quotient_for_half", 2, (IrValue *[]){x, forms_of(l, value->operands[1]).wide});
  return from_inexact(&l->b, wide);
}

/* For a pure operation that gives a half. */
static Forms compute(Lowering *l, const IrValue *value) {
  IrBuilder *b = &l->b;
  IrValue *x = forms_of(l, value->operands[0]).bits;
  switch (value->op) {
  case IR_SELECT:
  case IR_VECTOR:
  case IR_EXTRACT: return (Forms){copy_with(l, value, bits_type(value->type), false), on_floats(l, value)};
  case IR_FNEG: return (Forms){ir_binary_bits(b, IR_XOR, x, SIGN), on_floats(l, value)};
  case IR_FABS: return (Forms){ir_binary_bits(b, IR_AND, x, SIGN - 1), on_floats(l, value)};
  case IR_BITCAST: return from_bits(b, ir_convert(b, IR_BITCAST, bits_type(value->type), x));
  case IR_FCONVERT: return x->type.kind == IR_F32 ? from_inexact(b, x) : from_bits(b, call(b, "__to_half", 1, &x));
  case IR_UTOF:
  case IR_STOF: return convert_integer(l, value);
  case IR_FLOOR:
  case IR_CEIL:
  case IR_TRUNC:
  case IR_RINT:
  case IR_FMIN:
  case IR_FMAX: return from_exact(b, on_floats(l, value));
  case IR_FDIV:
  case IR_SQRT: return divide_or_root(l, value);
  case IR_FADD:
  case IR_FSUB:
  case IR_FMUL:
  case IR_MAD: return from_inexact(b, on_floats(l, value));
  default: fail_at_operation(b->function->module->c, value);
  }
}

/* The value becomes one of its forms, and the other is made before `user`. */
static void retype(Lowering *l, IrValue *value, IrValue *user) {
  if (!is_half(value->type)) return;
  IrBuilder b = ir_builder_before(l->b.function, user);
  bool is_wide = l->is_computed[value->id];
  value->type = (is_wide ? wide_type : bits_type)(value->type);
  l->forms[value->id] = (is_wide ? from_exact : from_bits)(&b, value);
}

static void retype_each(Lowering *l, const IrValueList *values, IrValue *user) {
  for (uint32_t i = 0; i < values->count; i++) retype(l, values->items[i], user);
}

/* What takes the operands of a loop or a jump, or NULL. */
static const IrValueList *receivers_of(const IrValue *value) {
  if (value->op == IR_LOOP) return &value->construct->carried;
  if (value->op == IR_CONTINUE) return &value->target->construct->carried;
  return value->op == IR_BREAK ? &value->target->construct->results : NULL;
}

static bool is_move(IrOp op) { return op == IR_SELECT || op == IR_VECTOR || op == IR_EXTRACT || op == IR_FNEG; }

static void find_computed(Lowering *l) {
  IR_WALK(value, l->b.function) {
    const IrValueList *receivers = receivers_of(value);
    bool passes_on = receivers || is_move(value->op);
    if (!passes_on) l->is_computed[value->id] = ir_op_is_lanewise(value->op);
    for (uint32_t i = 0; passes_on && i < value->operand_count; i++) {
      const IrValue *operand = value->operands[i];
      l->is_computed[(receivers ? receivers->items[i] : value)->id] |=
          is_half(operand->type) && l->is_computed[operand->id];
    }
  }
}

static void lower_instruction(Lowering *l, IrValue *value) {
  l->b = ir_builder_before(l->b.function, value);
  bool is_lanewise = ir_op_is_lanewise(value->op);
  if (is_half(value->type) && (is_lanewise || is_move(value->op) || value->op == IR_BITCAST)) {
    l->forms[value->id] = compute(l, value);
    ir_remove(value);
    return;
  }
  if (ir_op_is(value->op, IR_CONSTRUCT)) {
    retype_each(l, &value->construct->carried, ir_body(value, 0)->first);
    retype_each(l, &value->construct->results, value->next);
  }
  retype(l, value, value->next);
  const IrValueList *receivers = receivers_of(value);
  for (uint32_t i = 0; i < value->operand_count; i++) {
    Forms forms = forms_of(l, value->operands[i]);
    bool is_wide = receivers ? receivers->items[i]->type.kind == IR_F32 : is_lanewise;
    value->operands[i] = is_wide ? forms.wide : forms.bits;
  }
  bool is_cast = value->op == IR_FCONVERT || value->op == IR_BITCAST;
  if (is_cast && ir_same_type(value->type, value->operands[0]->type)) ir_replace(value, value->operands[0]);
}

static void lower_function(IrFunction *function) {
  Compilation *c = function->module->c;
  Arena mark = scratch_begin(c);
  ir_renumber(function);
  uint32_t count = function->value_count;
  Lowering l = {{.function = function}, count, SCRATCH_ARRAY(c, Forms, count), SCRATCH_ARRAY(c, bool, count)};
  /* Again, for what loops carry back. A value that this misses is only converted more often. */
  for (int round = 0; round < 2; round++) find_computed(&l);
  if (is_half(function->result)) function->result = bits_type(function->result);
  retype_each(&l, &function->parameters, function->body.first);
  /* Operands stay unresolved until the end, as a form may itself have forms. */
  for (IrValue *value = function->body.first, *next; value; value = next) {
    next = ir_walk_next(value);
    if (value->id < count) lower_instruction(&l, value);
  }
  ir_renumber(function);
  scratch_end(c, mark);
}

static bool has_halves(const IrFunction *function) {
  bool found = is_half(function->result);
  for (uint32_t i = 0; i < function->parameters.count; i++) found |= is_half(function->parameters.items[i]->type);
  IR_WALK(value, function) {
    found |= is_half(value->type);
    for (uint32_t i = 0; i < value->operand_count; i++) found |= is_half(value->operands[i]->type);
  }
  return found;
}

static bool calls_new_function(IrValue *call, void *first_new) { return call->callee->index >= *(uint32_t *)first_new; }

void lower_halves(IrModule *module) {
  Compilation *c = module->c;
  Arena mark = scratch_begin(c);
  uint32_t count = module->functions.count;
  LIST(IrFunction *) lowered = {0};
  for (uint32_t i = 0; i < count; i++)
    if (has_halves(module->functions.items[i])) SCRATCH_PUSH(c, lowered, module->functions.items[i]);
  for (uint32_t i = 0; i < lowered.count; i++) lower_function(lowered.items[i]);

  for (uint32_t i = module->functions.count; i-- > count;) {
    opt_inline_where(module->functions.items[i], calls_new_function, &count);
    opt_simplify(module->functions.items[i]);
  }
  for (uint32_t i = 0; i < lowered.count; i++) {
    OPT_RUN(lowered.items[i], opt_remove_dead_code);
    opt_inline_where(lowered.items[i], calls_new_function, &count);
    opt_simplify(lowered.items[i]);
  }
  module->functions.count = count;
  /* It names the functions that are gone. */
  module->library = NULL;
  scratch_end(c, mark);
}
