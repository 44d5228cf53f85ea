/* The extended instruction set OpenCL.std, as calls of the library's functions. */
#include <spirv/unified1/OpenCL.std.h>
#include <string.h>

#include "compiler/front/printf/printf.h"
#include "compiler/spirv/reader.h"

#define AS(Name, text) [OpenCLstd_##Name] = text
#define SAME(Name) AS(Name, "s" #Name)
#define BOTH_SIGNS(Name) AS(S##Name, "s" #Name), AS(U##Name, "u" #Name)
/* 's' or 'u' for the sign of its integers, then the function's name, with a capital. */
// clang-format off
static const char *const functions[] = {
    SAME(Acos), SAME(Acosh), SAME(Acospi), SAME(Asin), SAME(Asinh), SAME(Asinpi), SAME(Atan), SAME(Atan2),
    SAME(Atanh), SAME(Atanpi), SAME(Atan2pi), SAME(Cbrt), SAME(Ceil), SAME(Copysign), SAME(Cos), SAME(Cosh),
    SAME(Cospi), SAME(Erfc), SAME(Erf), SAME(Exp), SAME(Exp2), SAME(Exp10), SAME(Expm1), SAME(Fabs), SAME(Fdim),
    SAME(Floor), SAME(Fma), SAME(Fmax), SAME(Fmin), SAME(Fmod), SAME(Fract), SAME(Frexp), SAME(Hypot), SAME(Ilogb),
    SAME(Ldexp), SAME(Lgamma), SAME(Lgamma_r), SAME(Log), SAME(Log2), SAME(Log10), SAME(Log1p), SAME(Logb), SAME(Mad),
    SAME(Maxmag), SAME(Minmag), SAME(Modf), SAME(Nextafter), SAME(Pow), SAME(Pown), SAME(Powr), SAME(Remainder),
    SAME(Remquo), SAME(Rint), SAME(Rootn), SAME(Round), SAME(Rsqrt), SAME(Sin), SAME(Sincos), SAME(Sinh), SAME(Sinpi),
    SAME(Sqrt), SAME(Tan), SAME(Tanh), SAME(Tanpi), SAME(Tgamma), SAME(Trunc), SAME(Half_cos), SAME(Half_divide),
    SAME(Half_exp), SAME(Half_exp2), SAME(Half_exp10), SAME(Half_log), SAME(Half_log2), SAME(Half_log10),
    SAME(Half_powr), SAME(Half_recip), SAME(Half_rsqrt), SAME(Half_sin), SAME(Half_sqrt), SAME(Half_tan),
    SAME(Native_cos), SAME(Native_divide), SAME(Native_exp), SAME(Native_exp2), SAME(Native_exp10), SAME(Native_log),
    SAME(Native_log2), SAME(Native_log10), SAME(Native_powr), SAME(Native_recip), SAME(Native_rsqrt),
    SAME(Native_sin), SAME(Native_sqrt), SAME(Native_tan), SAME(Degrees), SAME(Mix), SAME(Radians), SAME(Step),
    SAME(Smoothstep), SAME(Sign), SAME(Cross), SAME(Distance), SAME(Length), SAME(Normalize), SAME(Fast_distance),
    SAME(Fast_length), SAME(Fast_normalize), SAME(Clz), SAME(Ctz), SAME(Rotate), SAME(Popcount), SAME(Bitselect),
    SAME(Select), BOTH_SIGNS(Abs), BOTH_SIGNS(Abs_diff), BOTH_SIGNS(Add_sat), BOTH_SIGNS(Hadd), BOTH_SIGNS(Rhadd),
    BOTH_SIGNS(Clamp), BOTH_SIGNS(Mad_hi), BOTH_SIGNS(Mad_sat), BOTH_SIGNS(Max), BOTH_SIGNS(Min), BOTH_SIGNS(Mul_hi),
    BOTH_SIGNS(Sub_sat), BOTH_SIGNS(Mad24), BOTH_SIGNS(Mul24), AS(FClamp, "sClamp"), AS(FMax_common, "sMax"),
    AS(FMin_common, "sMin"), AS(Nan, "uNan"), AS(S_Upsample, "sUpsample"), AS(U_Upsample, "uUpsample"),
    AS(Shuffle, "uShuffle"), AS(Shuffle2, "uShuffle2")};
// clang-format on

static IrValue *call_plainly(Reader *r, uint32_t instruction) {
  const char *function = instruction < COUNT_OF(functions) ? functions[instruction] : NULL;
  if (!function) refuse(r, "OpenCL.std has no instruction %u", instruction);
  Call call = {.name = arena_format(r->c, "%c%s", function[1] | 0x20, function + 2)};
  /* The low half of an upsample has no sign. */
  while (has_more(r))
    add_operand(r, &call, next_operand(r), function[0] == 's' && (instruction != OpenCLstd_S_Upsample || !call.count));
  return emit_call(r, &call);
}

/* Loads and stores go by the value's type, since producers are loose about the pointer's. */
static void add_place(Reader *r, Call *call, const Type *value, bool is_half) {
  add_number(r, call, next_index(r), false);
  IrValue *pointer = next_pointer(r);
  LibraryBase base = is_half ? LIBRARY_HALF : library_type(r, value, false).base;
  call->types[call->count] = (LibraryType){.base = base, .lanes = 1, .is_pointer = true, .space = pointer->type.space};
  call->values[call->count++] = pointer;
}

static const char *with_lanes(const Reader *r, const char *name, const Type *type, const char *suffix) {
  return arena_format(r->c, "%s%.0u%s", name, type->ir.lanes > 1 ? type->ir.lanes : 0, suffix);
}

static IrValue *load_vector(Reader *r, const char *name, const Type *type, bool is_half) {
  Call call = {.name = with_lanes(r, name, type, "")};
  add_place(r, &call, type, is_half);
  return emit_call(r, &call);
}

static IrValue *store_vector(Reader *r, const char *name, bool is_half) {
  Operand data = next_operand(r);
  Call call = {0};
  add_operand(r, &call, data, false);
  add_place(r, &call, data.type, is_half);
  call.name = with_lanes(r, name, data.type, has_more(r) ? rounding_suffix(r, next_word(r)) : "");
  return emit_call(r, &call);
}

/* The string at the start of a constant, or NULL. */
static const char *constant_text(const IrValue *pointer) {
  while (pointer->op == IR_POINTER_CAST) pointer = pointer->operands[0];
  const IrVariable *variable = pointer->op == IR_ADDRESS ? pointer->variable : NULL;
  return variable && variable->initial && memchr(variable->initial, 0, variable->size) ? (char *)variable->initial
                                                                                       : NULL;
}

static IrValue *print(Reader *r) {
  IrValueList arguments = {0};
  LIST_PUSH(r->c, arguments, next_pointer(r));
  while (has_more(r)) {
    IrValue *argument = next_value(r);
    LIST_PUSH(r->c, arguments, argument->type.kind == IR_BOOL ? ir_resize(&r->b, argument, IR_I32, false) : argument);
  }
  return printf_emit(&r->b, constant_text(arguments.items[0]), arguments.count, arguments.items);
}

IrValue *emit_extended(Reader *r, const Type *type) {
  require(r, next_entry(r)->kind == ENTRY_OPENCL_STD, "an instruction set was not imported");
  uint32_t instruction = next_word(r);
  switch (instruction) {
  case OpenCLstd_Vloadn: return load_vector(r, "vload", type, false);
  case OpenCLstd_Vload_half:
  case OpenCLstd_Vload_halfn: return load_vector(r, "vload_half", type, true);
  case OpenCLstd_Vloada_halfn: return load_vector(r, "vloada_half", type, true);
  case OpenCLstd_Vstoren: return store_vector(r, "vstore", false);
  case OpenCLstd_Vstore_half:
  case OpenCLstd_Vstore_half_r:
  case OpenCLstd_Vstore_halfn:
  case OpenCLstd_Vstore_halfn_r: return store_vector(r, "vstore_half", true);
  case OpenCLstd_Vstorea_halfn:
  case OpenCLstd_Vstorea_halfn_r: return store_vector(r, "vstorea_half", true);
  case OpenCLstd_Printf: return print(r);
  /* A hint, which neither device can use. */
  case OpenCLstd_Prefetch: return next_pointer(r);
  default: return call_plainly(r, instruction);
  }
}
