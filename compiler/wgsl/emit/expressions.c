/* Values as WGSL expressions. All integers are u32. */
#include "compiler/analysis/ranges.h"
#include "compiler/ir/evaluate.h"
#include "compiler/wgsl/emit/emit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_INLINE_DEPTH = 5, FLOAT_EXPONENT = 0x7f800000, FLOAT_MAGNITUDE = 0x7fffffff };

/* A helper comes before those that it uses. */
static const struct {
  const char *name, *text;
} helpers[] = {
    /* WGSL refuses constants that are not finite, and a driver that saw them might take them for impossible. */
    {"float_bits(", "bits: u32) -> f32 { return bitcast<f32>(bits ^ launch.zero_bits); }"},
    /* WGSL refuses constant expressions that overflow. A call of these makes one no longer constant. */
    {"opaque_u32(", "x: u32) -> u32 { return x; }"},
    {"opaque_f32(", "x: f32) -> f32 { return x; }"},
    {"float_min(", "x: f32, y: f32) -> f32 { return select(select(min(x, y), x, is_nan(y)), y, is_nan(x)); }"},
    {"float_max(", "x: f32, y: f32) -> f32 { return select(select(max(x, y), x, is_nan(y)), y, is_nan(x)); }"},
    /* Drivers make a minimum or a maximum of a choice between the two values that are compared, which drops NaN. */
    {"choose(", "no: f32, yes: f32, test: bool) -> f32 { return select(no, yes, test & !is_nan(no)); }"},
    {"is_nan(", "x: f32) -> bool { return (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u; }"},
    /* WGSL's division is accurate only for divisors up to 2^126. */
    {"divide(", "x: f32, y: f32) -> f32 {\n"
                "  let scale = select(1f, 0.25f, abs(y) > 0x1p126f);\n"
                "  return (x * scale) / rounded(y * scale);\n}"},
    /* Some drivers round twice from 2^31 on. Here only the sum rounds. */
    {"to_float(", "x: u32) -> f32 { return fma(f32(x >> 16u), 65536f, f32(x & 0xffffu)); }"},
    /* Of a loop from `low` to `high`, which stops `gap` short of its limit. */
    {"trips(", "low: u32, high: u32, gap: u32, step: u32, enters: bool) -> u32 {\n"
               "  return select(0u, (high - low - gap) / step + 1u, enters);\n}"},
    /* The driver cannot know that this changes nothing. */
    {"rounded(", "x: f32) -> f32 { return bitcast<f32>(bitcast<u32>(x) ^ launch.zero_bits); }"},
    /* For Metal, Naga declares a copy of each operand of these, and so twice where a value is in two products. */
    {"packed_dot(", "x: u32, y: u32) -> u32 { return dot4U8Packed(x, y); }"},
    {"signed_packed_dot(", "x: u32, y: u32) -> u32 { return u32(dot4I8Packed(x, y)); }"},
    {"signed_dot(", "x: u32, y: u32) -> u32 {\n"
                    "  let up = vec4u(24, 16, 8, 0);\n"
                    "  return u32(dot(vec4i(vec4u(x) << up) >> vec4u(24), vec4i(vec4u(y) << up) >> vec4u(24)));\n}"},
    {"unsigned_dot(", "x: u32, y: u32) -> u32 {\n"
                      "  let up = vec4u(24, 16, 8, 0);\n"
                      "  return dot((vec4u(x) << up) >> vec4u(24), (vec4u(y) << up) >> vec4u(24));\n}"},
    /* Tint spells WGSL's own two out as searches, which take nine times as long. No rounding reaches the exponent. */
    {"leading_zeros(", "x: u32) -> u32 { return min(158u - (bitcast<u32>(f32(x & ~(x >> 1u))) >> 23u), 32u); }"},
    {"trailing_zeros(", "x: u32) -> u32 { return countOneBits(~x & (x - 1u)); }"},
    {"rotate_left(", "x: u32, count: u32) -> u32 { return (x << count) | (x >> (32u - count)); }"},
    {"signed_mul_high(", "x: u32, y: u32) -> u32 {\n"
                         "  return mul_high(x, y) - (u32(i32(x) >> 31u) & y) - (u32(i32(y) >> 31u) & x);\n}"},
    {"mul_high(", "x: u32, y: u32) -> u32 {\n"
                  "  let first = (x >> 16u) * (y & 0xffffu) + (((x & 0xffffu) * (y & 0xffffu)) >> 16u);\n"
                  "  let second = (x & 0xffffu) * (y >> 16u) + (first & 0xffffu);\n"
                  "  return (x >> 16u) * (y >> 16u) + (first >> 16u) + (second >> 16u);\n}"},
};

static const char *const operation_texts[IR_OP_COUNT] = {
    [IR_ADD] = "#0 + #1",
    [IR_SUB] = "#0 - #1",
    [IR_MUL] = "#0 * #1",
    [IR_UMUL_HIGH] = "mul_high($0, $1)",
    [IR_SMUL_HIGH] = "signed_mul_high($0, $1)",
    [IR_UDIV] = "#0 / #1",
    [IR_SDIV] = "u32(@0 / @1)",
    [IR_UREM] = "#0 % #1",
    [IR_SREM] = "u32(@0 % @1)",
    [IR_UMIN] = "min($0, $1)",
    [IR_UMAX] = "max($0, $1)",
    [IR_SMIN] = "u32(min(@0, @1))",
    [IR_SMAX] = "u32(max(@0, @1))",
    [IR_SHL] = "#0 << #1",
    [IR_USHR] = "#0 >> #1",
    [IR_SSHR] = "u32(@0 >> #1)",
    [IR_ROTL] = "rotate_left($0, $1)",
    [IR_CLZ] = "leading_zeros($0)",
    [IR_CTZ] = "trailing_zeros($0)",
    [IR_POPCOUNT] = "countOneBits($0)",
    [IR_AND] = "#0 & #1",
    [IR_OR] = "#0 | #1",
    [IR_XOR] = "#0 ^ #1",
    [IR_NOT] = "~#0",
    [IR_FADD] = "#0 + #1",
    [IR_FSUB] = "#0 - #1",
    [IR_FMUL] = "#0 * #1",
    [IR_FDIV] = "#0 / #1",
    [IR_FNEG] = "-#0",
    [IR_FABS] = "abs($0)",
    [IR_SQRT] = "sqrt($0)",
    [IR_FLOOR] = "floor($0)",
    [IR_CEIL] = "ceil($0)",
    [IR_TRUNC] = "trunc($0)",
    [IR_RINT] = "round($0)",
    [IR_FMIN] = "min($0, $1)",
    [IR_FMAX] = "max($0, $1)",
    [IR_MAD] = "fma($0, $1, $2)",
    [IR_FMA] = "fma($0, $1, $2)",
    [IR_NATIVE_DIVIDE] = "#0 / #1",
    [IR_NATIVE_SQRT] = "sqrt($0)",
    [IR_NATIVE_RSQRT] = "inverseSqrt($0)",
    [IR_NATIVE_EXP2] = "exp2($0)",
    [IR_NATIVE_LOG2] = "log2($0)",
    [IR_NATIVE_SIN] = "sin($0)",
    [IR_NATIVE_COS] = "cos($0)",
    [IR_UDOT_BYTES] = "unsigned_dot($0, $1)",
    [IR_SDOT_BYTES] = "signed_dot($0, $1)",
    [IR_EQ] = "#0 == #1",
    [IR_NE] = "#0 != #1",
    [IR_ULT] = "#0 < #1",
    [IR_ULE] = "#0 <= #1",
    [IR_SLT] = "@0 < @1",
    [IR_SLE] = "@0 <= @1",
    [IR_FEQ] = "#0 == #1",
    /* On Vulkan, != is false of NaN. */
    [IR_FNE] = "!(#0 == #1)",
    [IR_FLT] = "#0 < #1",
    [IR_FLE] = "#0 <= #1",
    [IR_SELECT] = "select($2, $1, $0)",
    [IR_ZEXT] = "u32($0)",
    [IR_SEXT] = "select(0u, 0xffffffffu, $0)",
    [IR_FTOU] = "u32($0)",
    [IR_FTOS] = "u32(i32($0))",
    [IR_UTOF] = "f32($0)",
    [IR_STOF] = "f32(@0)",
};

const char *helper_name(uint32_t index) { return index < COUNT_OF(helpers) ? helpers[index].name : NULL; }

static void note_helpers(Emitter *e, const char *text, bool anywhere) {
  for (uint32_t i = 0; i < COUNT_OF(helpers); i++)
    if (anywhere ? strstr(text, helpers[i].name) != NULL : !strncmp(text, helpers[i].name, strlen(helpers[i].name)))
      e->helpers |= 1U << i;
}

void write_helpers(Emitter *e) {
  for (uint32_t i = 0; i < COUNT_OF(helpers); i++) {
    if (!(e->helpers >> i & 1)) continue;
    note_helpers(e, helpers[i].text, true);
    buffer_format(&e->out, "\nfn %s%s\n", helpers[i].name, helpers[i].text);
  }
}

const char *type_name(Emitter *e, IrType type) {
  const char *lane = type.kind == IR_BOOL ? "bool" : type.kind == IR_F32 ? "f32" : "u32";
  if (type.lanes == 1) return lane;
  if (type.lanes > 4) return arena_format(e->s->c, "array<%s, %u>", lane, type.lanes);
  return arena_format(e->s->c,
                      type.kind == IR_BOOL  ? "vec%u<bool>"
                      : type.kind == IR_F32 ? "vec%uf"
                                            : "vec%uu",
                      type.lanes);
}

const char *value_name(Emitter *e, const IrValue *value) {
  if (e->spellings[value->id].shares) value = e->spellings[value->id].shares;
  const char **name = &e->spellings[value->id].name;
  if (!*name) *name = claim_name(e->s, &e->names, value->name ? value->name : "v");
  return *name;
}

static void write_float(Emitter *e, uint32_t bits) {
  uint32_t exponent = (bits & FLOAT_EXPONENT) >> 23;
  /* Drivers take x * 0 for 0 and x + 0 for x. */
  if (!bits && !e->s->module->fast_math) {
    buffer_text(&e->out, "launch.zero");
    return;
  }
  if (bits && (exponent == 0 || exponent >= 254)) {
    note_helpers(e, "float_bits(", false);
    buffer_format(&e->out, "float_bits(0x%xu)", bits);
    return;
  }
  char digits[24];
  double number = ir_float_from_bits(IR_TYPE_F32, bits);
  for (int precision = 6; precision <= 9; precision++) {
    (void)snprintf(digits, sizeof digits, "%.*g", precision, number);
    if ((float)strtod(digits, NULL) == (float)number) break;
  }
  buffer_format(&e->out, "%sf", digits);
}

static void write_constant(Emitter *e, IrType type, uint32_t bits) {
  if (type.lanes > 1) buffer_format(&e->out, "%s(", type_name(e, type));
  for (uint32_t i = 0; i < (type.lanes > 4 ? type.lanes : 1U); i++) {
    if (i) buffer_text(&e->out, ", ");
    if (type.kind == IR_BOOL)
      buffer_text(&e->out, bits ? "true" : "false");
    else if (type.kind == IR_F32)
      write_float(e, bits);
    else
      buffer_format(&e->out, bits > 9999 ? "0x%xu" : "%uu", bits);
  }
  if (type.lanes > 1) buffer_byte(&e->out, ')');
}

static bool is_finite(const IrValue *value) {
  return ir_is_constant(value) && (value->bits & FLOAT_EXPONENT) != FLOAT_EXPONENT;
}

static bool is_infinite(const IrValue *value) {
  return ir_is_constant(value) && (value->bits & FLOAT_MAGNITUDE) == FLOAT_EXPONENT;
}

/* Whether a divisor is at most 2^126, or else infinite or NaN. */
static bool is_moderate(const IrValue *value) {
  if (ir_is_constant(value)) return (value->bits & FLOAT_MAGNITUDE) <= 0x7e800000;
  return value->op == IR_SQRT || value->op == IR_NATIVE_SQRT || value->op == IR_UTOF || value->op == IR_STOF;
}

/* Whether the select gives its last operand when that is NaN, only because it has compared it. */
static bool keeps_nan_by_order(const IrValue *select) {
  const IrValue *test = select->operands[0], *yes = select->operands[1], *no = select->operands[2];
  if ((test->op != IR_FLT && test->op != IR_FLE) || is_finite(no)) return false;
  return (test->operands[0] == yes && test->operands[1] == no) || (test->operands[0] == no && test->operands[1] == yes);
}

/* WGSL may assume that there are no NaNs and infinities, so tests for them look at bits. */
static const char *exact_float_text(const IrModule *module, const IrValue *value) {
  const IrValue *x = value->operands[0], *y = value->operands[value->operand_count - 1];
  switch (value->op) {
  case IR_FEQ: return x == y ? "!is_nan($0)" : is_infinite(y) ? "bitcast<u32>($0) == bitcast<u32>($1)" : NULL;
  case IR_FNE: return x == y ? "is_nan($0)" : is_infinite(y) ? "bitcast<u32>($0) != bitcast<u32>($1)" : NULL;
  /* Drivers take -(x - y) for y - x, whose zero has the other sign. */
  case IR_FNEG:
    return x->op == IR_FADD || x->op == IR_FSUB || x->op == IR_MAD || x->op == IR_FMA ? "-rounded($0)" : NULL;
  case IR_FMIN: return "float_min($0, $1)";
  case IR_FMAX: return "float_max($0, $1)";
  case IR_SELECT: return keeps_nan_by_order(value) ? "choose($2, $1, $0)" : NULL;
  case IR_FDIV: return is_moderate(y) ? NULL : "divide($0, $1)";
  case IR_UTOF: return range_fits_unsigned(range_of_expression(module, x), 31) ? NULL : "to_float($0)";
  default: return NULL;
  }
}

static const char *intrinsic_text(Emitter *e, const Intrinsic *intrinsic) {
  const IntrinsicInfo *info = intrinsic->info;
  const char *text = info->signed_text && has_signed_atomics(intrinsic->array) ? info->signed_text : info->text;
  const char *subject = strchr(text, '%');
  if (!subject) return text;
  return arena_format(e->s->c, "%.*s%s%s", (int)(subject - text), text, subject_name(e, intrinsic), subject + 1);
}

/* Whether a driver could find the value to be a negation: it may unroll a loop, and so learn more constants. */
static bool may_negate(const IrValue *value) {
  IrValue *const *x = value->operands;
  if (value->op == IR_ADD) return x[0]->op == IR_NOT || x[0]->op == IR_XOR || x[0]->op == IR_SUB || x[1]->op == IR_SUB;
  if (value->op == IR_MUL) return !ir_is_constant(x[1]) || x[1]->bits == UINT32_MAX;
  return value->op == IR_SUB && !ir_is_bits(x[0], 0);
}

/* NVIDIA's driver for Hopper drops the sign in max(a, max(b, -c)), so no driver gets to see one there. */
static const char *text_without_negations(Emitter *e, const IrValue *value) {
  IrValue *const *x = value->operands;
  if (value->op == IR_SUB && ir_is_bits(x[0], 0)) return "(launch.zero_bits - #1)";
  if (value->op < IR_UMIN || value->op > IR_SMAX || (!may_negate(x[0]) && !may_negate(x[1]))) return NULL;
  static const char *const hidden[] = {"", " + launch.zero_bits"};
  return arena_format(e->s->c, value->op >= IR_SMIN ? "u32(%s(i32(#0%s), i32(#1%s)))" : "%s(#0%s, #1%s)",
                      ir_ops[value->op].name + 1, hidden[may_negate(x[0])], hidden[may_negate(x[1])]);
}

static const char *text_of(Emitter *e, const IrValue *value) {
  const Intrinsic *intrinsic = intrinsic_of(e->s, value);
  if (intrinsic) return intrinsic_text(e, intrinsic);
  bool is_boolean = value->type.kind == IR_BOOL;
  if (value->op == IR_NOT && is_boolean) return "!#0";
  if (value->op == IR_XOR && is_boolean) return "#0 != #1";
  if (value->op == IR_BITCAST) return value->type.kind == IR_F32 ? "bitcast<f32>($0)" : "bitcast<u32>($0)";
  const char *guarded = text_without_negations(e, value);
  if (guarded) return guarded;
  if (value->op == IR_ADD && ir_is_constant(value->operands[1]) && value->operands[1]->bits > 0xffff0000)
    return arena_format(e->s->c, "#0 - %uu", -(uint32_t)value->operands[1]->bits);
  if ((value->op == IR_UDOT_BYTES || value->op == IR_SDOT_BYTES) && e->s->launch->features.has_packed_dot_products)
    return value->op == IR_UDOT_BYTES ? "packed_dot($0, $1)" : "signed_packed_dot($0, $1)";
  if (!operation_texts[value->op]) return NULL;
  bool is_native = (value->op == IR_FMIN || value->op == IR_FMAX) && e->s->launch->features.has_numeric_extremes;
  const char *exact = e->s->module->fast_math || is_native ? NULL : exact_float_text(e->s->module, value);
  return exact ? exact : operation_texts[value->op];
}

static bool is_operator(Emitter *e, const IrValue *value) {
  const char *text = text_of(e, value);
  return text && (strchr("#-!~", *text) || ir_ops[value->op].shape == IR_SHAPE_COMPARE ||
                  ir_ops[value->op].shape == IR_SHAPE_FLOAT_COMPARE);
}

static void write_value(Emitter *e, const IrValue *value, char form) {
  const Spelling *spelling = &e->spellings[value->id];
  if (ir_is_constant(value) && form == '@') {
    int32_t number = (int32_t)(uint32_t)value->bits;
    buffer_format(&e->out, number == INT32_MIN ? "i32(%d)" : "%di", number);
  } else if (ir_is_constant(value)) {
    write_constant(e, value->type, (uint32_t)value->bits);
  } else if (!spelling->is_inline) {
    buffer_format(&e->out, form == '@' ? "i32(%s)" : "%s", value_name(e, value));
  } else {
    /* Among arguments, `a < b, c >> d` would be read as a template's. */
    bool compares = value->type.kind == IR_BOOL && form != '!';
    bool is_wrapped = form == '@' || ((form == '#' || compares) && is_operator(e, value));
    buffer_text(&e->out, form == '@' ? "i32(" : is_wrapped ? "(" : "");
    write_operation(e, value);
    if (is_wrapped) buffer_byte(&e->out, ')');
  }
}

/* The operand that would make a constant expression, or a use of one, that WGSL refuses; or -1. */
static int refused_operand(const Emitter *e, const IrValue *value) {
  const Intrinsic *intrinsic = intrinsic_of(e->s, value);
  IrValue *const *x = value->operands;
  if (intrinsic) {
    const Array *array = intrinsic->array;
    if (!array || array->kind == ARRAY_STORAGE || !ir_is_constant(x[0])) return -1;
    return x[0]->bits && x[0]->bits >= array->size / ir_size(element_type(array)) ? 0 : -1;
  }
  if (value->op >= IR_UDIV && value->op <= IR_SREM && ir_is_bits(x[1], 0)) return 1;
  if (value->op >= IR_SHL && value->op <= IR_SSHR && ir_is_constant(x[1]) && x[1]->bits > 31) return 1;
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (!ir_is_constant(x[i])) return -1;
  return x[0]->type.kind == IR_BOOL ? -1 : 0;
}

static void write_text_with(Emitter *e, const char *text, IrValue *const *values, int opaque) {
  note_helpers(e, text + (*text == '!' || *text == '-'), false);
  for (const char *at = text; *at; at++) {
    bool is_placeholder = strchr("$#@", *at) && at[1] >= '0' && at[1] <= '9';
    if (!is_placeholder) {
      buffer_byte(&e->out, (uint8_t)*at);
      continue;
    }
    char form = *at++;
    IrValue *value = values[*at - '0'];
    if (*at - '0' == opaque) {
      if (form == '@') buffer_text(&e->out, "i32(");
      write_text(e, value->type.kind == IR_F32 ? "opaque_f32($0)" : "opaque_u32($0)", &value);
      if (form == '@') buffer_byte(&e->out, ')');
    } else {
      /* A value that is all of the text is among no arguments. */
      write_value(e, value, strcmp(text, "$0") ? form : '!');
    }
  }
}

void write_text(Emitter *e, const char *text, IrValue *const *values) { write_text_with(e, text, values, -1); }

static void write_application(Emitter *e, const char *name, const IrValue *value) {
  buffer_format(&e->out, "%s(", name);
  for (uint32_t i = 0; i < value->operand_count; i++) {
    if (i) buffer_text(&e->out, ", ");
    write_value(e, value->operands[i], '$');
  }
  buffer_byte(&e->out, ')');
}

/* Drivers have one instruction for this, but do not find it themselves. */
static bool is_inner_byte(const Emitter *e, const IrValue *value) {
  if (value->op != IR_AND || !ir_is_bits(value->operands[1], 0xff)) return false;
  const IrValue *shift = value->operands[0];
  return shift->op == IR_USHR && e->spellings[shift->id].is_inline && !ir_is_constant(shift->operands[0]) &&
         (ir_is_bits(shift->operands[1], 8) || ir_is_bits(shift->operands[1], 16));
}

void write_operation(Emitter *e, const IrValue *value) {
  const char *text = text_of(e, value);
  bool is_lowered = value->type.kind <= IR_BOOL || value->type.kind == IR_I32 || value->type.kind == IR_F32;
  if (is_inner_byte(e, value)) {
    write_text(e, "extractBits($0, $1, 8u)", value->operands[0]->operands);
  } else if (text && is_lowered) {
    write_text_with(e, text, value->operands, refused_operand(e, value));
  } else if (value->op == IR_CALL) {
    write_application(e, e->function_names[value->callee->index], value);
  } else if (value->op == IR_VECTOR) {
    write_application(e, type_name(e, value->type), value);
  } else if (value->op == IR_EXTRACT) {
    write_value(e, value->operands[0], '#');
    if (value->operands[0]->type.lanes > 4)
      buffer_format(&e->out, "[%u]", value->immediate);
    else
      buffer_format(&e->out, ".%c", "xyzw"[value->immediate]);
  } else {
    refuse_operation(e->function, value->op);
  }
}

void write_negation(Emitter *e, IrValue *condition) {
  static const char *const opposites[] = {"#0 != #1", "#0 == #1", "#0 >= #1", "#0 > #1", "@0 >= @1", "@0 > @1"};
  bool is_inline = e->spellings[condition->id].is_inline;
  if (is_inline && ir_ops[condition->op].shape == IR_SHAPE_COMPARE)
    write_text(e, opposites[condition->op - IR_EQ], condition->operands);
  else if (is_inline && condition->op == IR_NOT)
    write_text(e, "$0", condition->operands);
  else
    write_text(e, "!#0", &condition);
}

static bool is_pure(const IrValue *value) {
  return ir_op_is(value->op, IR_PURE) || (value->op == IR_CALL && value->callee->is_pure);
}

static bool only_reads(const Emitter *e, const IrValue *value) {
  const Intrinsic *intrinsic = intrinsic_of(e->s, value);
  return intrinsic && intrinsic->info->flags & INTRINSIC_READS;
}

/* As short as a name, so it is written out at every use. */
static bool is_trivial(const Emitter *e, const IrValue *value) {
  return !value->name &&
         (value->op == IR_EXTRACT || (!value->operand_count && is_pure(value) && intrinsic_of(e->s, value)));
}

typedef struct Evaluation {
  /* Counts the effects before it: a read may move to where this is the same. */
  uint32_t epoch;
  uint32_t depth;
} Evaluation;

/* Goes backwards, so that it is known where a user is evaluated before its operands may follow it there. */
static void choose_in_body(Emitter *e, const IrBody *body, Evaluation *evaluations) {
  uint32_t epoch = 0;
  IR_EACH(value, body) {
    evaluations[value->id].epoch = epoch;
    epoch += !is_pure(value) && !only_reads(e, value);
  }
  for (const IrValue *user = body->last; user; user = user->previous) {
    for (uint32_t i = 0; i < ir_body_count(user); i++) choose_in_body(e, ir_body(user, i), evaluations);
    Evaluation at = evaluations[user->id];
    if (is_trivial(e, user) && !e->spellings[user->id].is_inline) {
      e->spellings[user->id].is_inline = true;
      continue;
    }
    bool hands_over = ir_op_is(user->op, IR_JUMP) || user->op == IR_LOOP || user->op == IR_EXTRACT;
    for (uint32_t i = 0; i < user->operand_count && at.depth < MAX_INLINE_DEPTH; i++) {
      const IrValue *value = user->operands[i];
      if (value->parent != body || e->uses[value->id] != 1 || (value->name && !hands_over)) continue;
      if (!is_pure(value) && !(only_reads(e, value) && evaluations[value->id].epoch == at.epoch)) continue;
      e->spellings[value->id].is_inline = true;
      evaluations[value->id] = (Evaluation){at.epoch, at.depth + 1};
    }
  }
}

void choose_inline_values(Emitter *e) {
  choose_in_body(e, &e->function->body, SCRATCH_ARRAY(e->s->c, Evaluation, e->function->value_count));
}
