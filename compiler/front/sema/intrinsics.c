/* The functions that no library could declare: as_type, printf, address space queries and Clang's __builtin_ ones. */
#include <math.h>
#include <string.h>

#include "compiler/front/printf/printf.h"
#include "compiler/front/sema/sema.h"

typedef struct Intrinsic Intrinsic;
struct Intrinsic {
  const char *name;
  Expr *(*build)(Front *f, const Intrinsic *intrinsic, const ExprList *arguments);
  uint8_t least_count, most_count;
  /* A TypeKind or an IrSpace, and an IrOp or an operator. */
  uint8_t kind, op;
};

static Expr *call_printf(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  (void)intrinsic;
  Qualifiers qualifiers = qualifiers_in(IR_CONSTANT_SPACE);
  qualifiers.is_const = true;
  Type *format = type_pointer(f, type_qualify(f, type_of(f, TYPE_CHAR, 1), qualifiers));
  Expr *call = expr_new(f, EXPR_PRINTF, type_of(f, TYPE_INT, 1), arguments->count, arguments->items);
  call->operands[0] = expr_implicit(f, call->operands[0], format, FOR_ARGUMENT);
  const char *text = data_text(call->operands[0]);
  for (uint32_t i = 1; i < arguments->count; i++) {
    const Type *type = call->operands[i]->type;
    if (!type_has_numbers(type) && type->kind != TYPE_POINTER)
      return expr_error(f, "printf cannot print a value of type '%s'", type_text(f, type));
    call->operands[i] = expr_promote(f, call->operands[i]);
    /* A record has no signs, so %ld would take the top bit for one. */
    if (type->kind == TYPE_UINT && text && printf_takes_long(text, i - 1))
      call->operands[i] = expr_convert(f, call->operands[i], type_of(f, TYPE_ULONG, type->lanes));
  }
  return call;
}

static Expr *to_space(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  Expr *pointer = arguments->items[0];
  if (pointer->type->kind != TYPE_POINTER || type_space(pointer->type->base) == IR_CONSTANT_SPACE)
    return expr_error(f, "invalid argument of type '%s' to '%s', expecting a generic pointer",
                      type_text(f, pointer->type), intrinsic->name);
  IrSpace space = type_space(pointer->type->base);
  Type *type = type_pointer(f, type_qualify(f, pointer->type->base, qualifiers_in(intrinsic->kind)));
  Expr *null = expr_constant(f, type, 0);
  if (space != IR_GENERIC) return space == intrinsic->kind ? pointer : expr_then(f, pointer, null);
  Expr *is_there = expr_operation(f, IR_IN_SPACE, type_of(f, TYPE_BOOL, 1), intrinsic->kind, 1, &pointer);
  return expr_operation(f, IR_SELECT, type, 0, 3, (Expr *[]){is_there, expr_convert(f, pointer, type), null});
}

static Expr *get_fence(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  Expr *is_local = expr_truth(f, to_space(f, intrinsic, arguments));
  Type *flags = type_of(f, TYPE_UINT, 1);
  return expr_branch(f, is_local, expr_constant(f, flags, IR_FENCE_LOCAL), expr_constant(f, flags, IR_FENCE_GLOBAL));
}

static Expr *infinite(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  (void)arguments;
  return expr_float(f, type_of(f, intrinsic->kind, 1), INFINITY);
}

static Expr *not_a_number(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  (void)arguments;
  return expr_constant(f, type_of(f, intrinsic->kind, 1), intrinsic->kind == TYPE_FLOAT ? 0x7fc00000 : 0x7ff8ULL << 48);
}

static Expr *first_argument(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  Expr *x = arguments->items[0];
  if (intrinsic->kind != TYPE_VOID) x = expr_implicit(f, x, type_of(f, intrinsic->kind, 1), FOR_ARGUMENT);
  return arguments->count > 1 ? expr_then(f, arguments->items[1], x) : x;
}

static Expr *nothing(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  (void)intrinsic;
  (void)arguments;
  return expr_void(f);
}

static Expr *is_constant(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  (void)intrinsic;
  return expr_int(f, arguments->items[0]->kind == EXPR_CONSTANT);
}

static Expr *count_bits(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  Expr *x = first_argument(f, intrinsic, arguments);
  return expr_convert(f, expr_operation1(f, intrinsic->op, x->type, x), type_of(f, TYPE_INT, 1));
}

static Expr *swap_bytes(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  Expr *x = first_argument(f, intrinsic, arguments);
  uint32_t size = type_size(x->type);
  Expr *bytes = expr_reinterpret(f, x, type_of(f, TYPE_UCHAR, size));
  return expr_reinterpret(f, expr_select_lanes(f, bytes, 0x01234567U & UINT32_MAX >> (32 - 4 * size), size), x->type);
}

static Expr *rotate(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  Type *type = type_of(f, intrinsic->kind, 1);
  Expr *count = expr_implicit(f, arguments->items[1], type, FOR_ARGUMENT);
  if (strstr(intrinsic->name, "right")) count = expr_unary(f, '-', count);
  return expr_operation2(f, IR_ROTL, type, expr_implicit(f, arguments->items[0], type, FOR_ARGUMENT), count);
}

static Expr *shuffle_vectors(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  Expr *const *operands = arguments->items;
  uint32_t count = arguments->count - 2;
  uint32_t present = operands[0]->type->lanes;
  if (present == 1 || !type_same(operands[0]->type, operands[1]->type) || !is_vector_length(count))
    return expr_error(f, "'%s' takes two vectors of one type, and 2, 3, 4, 8 or 16 indices", intrinsic->name);
  Expr *lanes[IR_MAX_LANES] = {0};
  for (uint32_t i = 0; i < count; i++) {
    int64_t index = expr_is_integer_constant(operands[i + 2]) ? expr_integer(operands[i + 2]) : INT64_MAX;
    if (index < -1 || index >= 2 * (int64_t)present)
      return expr_error(f, "index for '%s' must be a constant below %u", intrinsic->name, 2 * present);
    lanes[i] = expr_lane(f, operands[index >= present], (uint32_t)index % present);
  }
  return expr_then(f, operands[0], expr_then(f, operands[1], expr_vector(f, count, lanes)));
}

static Expr *first_set_bit(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  Expr *x = first_argument(f, intrinsic, arguments);
  Expr *place = expr_binary(f, '+', expr_operation1(f, IR_CTZ, x->type, x), expr_int(f, 1));
  return expr_conditional(f, x, expr_convert(f, place, type_of(f, TYPE_INT, 1)), expr_int(f, 0));
}

static Expr *move_bytes(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  return expr_move_bytes(f, intrinsic->name, arguments->items);
}

static Expr *parity(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  return expr_binary(f, '&', count_bits(f, intrinsic, arguments), expr_int(f, 1));
}

static Expr *reverse_bits(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  Expr *x = swap_bytes(f, intrinsic, arguments);
  for (int32_t width = 4; width; width /= 2) {
    /* 0x0f0f..., 0x3333... and 0x5555... */
    Expr *mask = expr_constant(f, x->type, UINT64_MAX / ((1U << width) + 1)), *count = expr_int(f, width);
    x = expr_binary(f, '|', expr_binary(f, TOKEN_SHIFT_LEFT, expr_binary(f, '&', x, mask), count),
                    expr_binary(f, '&', expr_binary(f, TOKEN_SHIFT_RIGHT, x, count), mask));
  }
  return x;
}

static Expr *overflows(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  Expr **operands = arguments->items;
  for (int i = 0; i < 2 && intrinsic->kind != TYPE_VOID; i++)
    operands[i] = expr_implicit(f, operands[i], type_of(f, intrinsic->kind, 1), FOR_ARGUMENT);
  return expr_overflows(f, intrinsic->name, intrinsic->op, operands[0], operands[1], operands[2]);
}

/* (pointer) loads, and (value, pointer) stores. */
static Expr *plain_access(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  Expr *object = expr_dereference(f, arguments->items[intrinsic->least_count - 1]);
  if (arguments->count == 1) return expr_value(f, object);
  return expr_then(f, expr_assign(f, '=', object, arguments->items[0]), expr_void(f));
}

static Expr *load_half(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  Expr *passed[] = {expr_int(f, 0), arguments->items[0]};
  Expr *x = expr_call_builtin(f, "vload_half", &(ExprList){.items = passed, .count = COUNT_OF(passed)});
  return expr_convert(f, x, type_of(f, intrinsic->kind, 1));
}

static Expr *store_half(Front *f, const Intrinsic *intrinsic, const ExprList *arguments) {
  Expr *x = expr_implicit(f, arguments->items[0], type_of(f, intrinsic->kind, 1), FOR_ARGUMENT);
  Expr *passed[] = {x, expr_int(f, 0), arguments->items[1]};
  return expr_call_builtin(f, "vstore_half", &(ExprList){.items = passed, .count = COUNT_OF(passed)});
}

#define OVERFLOW_FORMS(word, op)                                           \
  {"__builtin_" word "_overflow", overflows, 3, 3, TYPE_VOID, op},         \
      {"__builtin_s" word "_overflow", overflows, 3, 3, TYPE_INT, op},     \
      {"__builtin_u" word "_overflow", overflows, 3, 3, TYPE_UINT, op},    \
      {"__builtin_s" word "l_overflow", overflows, 3, 3, TYPE_LONG, op}, { \
    "__builtin_u" word "l_overflow", overflows, 3, 3, TYPE_ULONG, op       \
  }

static const Intrinsic intrinsics[] = {
    {"printf", call_printf, 1, UINT8_MAX, 0, 0},
    {"to_global", to_space, 1, 1, IR_GLOBAL, 0},
    {"to_local", to_space, 1, 1, IR_LOCAL, 0},
    {"to_private", to_space, 1, 1, IR_PRIVATE, 0},
    {"get_fence", get_fence, 1, 1, IR_LOCAL, 0},
    {"ATOMIC_VAR_INIT", first_argument, 1, 1, TYPE_VOID, 0},
    {"__builtin_printf", call_printf, 1, UINT8_MAX, 0, 0},
    {"__builtin_inf", infinite, 0, 0, TYPE_DOUBLE, 0},
    {"__builtin_inff", infinite, 0, 0, TYPE_FLOAT, 0},
    {"__builtin_huge_val", infinite, 0, 0, TYPE_DOUBLE, 0},
    {"__builtin_huge_valf", infinite, 0, 0, TYPE_FLOAT, 0},
    {"__builtin_nan", not_a_number, 1, 1, TYPE_DOUBLE, 0},
    {"__builtin_nanf", not_a_number, 1, 1, TYPE_FLOAT, 0},
    {"__builtin_expect", first_argument, 2, 2, TYPE_LONG, 0},
    {"__builtin_expect_with_probability", first_argument, 3, 3, TYPE_LONG, 0},
    {"__builtin_unpredictable", first_argument, 1, 1, TYPE_LONG, 0},
    {"__builtin_assume_aligned", first_argument, 2, 3, TYPE_VOID, 0},
    {"__builtin_assume", nothing, 1, 1, 0, 0},
    {"__builtin_prefetch", nothing, 1, 3, 0, 0},
    {"__builtin_unreachable", nothing, 0, 0, 0, 0},
    {"__builtin_constant_p", is_constant, 1, 1, 0, 0},
    {"__builtin_clz", count_bits, 1, 1, TYPE_UINT, IR_CLZ},
    {"__builtin_clzl", count_bits, 1, 1, TYPE_ULONG, IR_CLZ},
    {"__builtin_clzll", count_bits, 1, 1, TYPE_ULONG, IR_CLZ},
    {"__builtin_ctz", count_bits, 1, 1, TYPE_UINT, IR_CTZ},
    {"__builtin_ctzl", count_bits, 1, 1, TYPE_ULONG, IR_CTZ},
    {"__builtin_ctzll", count_bits, 1, 1, TYPE_ULONG, IR_CTZ},
    {"__builtin_popcount", count_bits, 1, 1, TYPE_UINT, IR_POPCOUNT},
    {"__builtin_popcountl", count_bits, 1, 1, TYPE_ULONG, IR_POPCOUNT},
    {"__builtin_popcountll", count_bits, 1, 1, TYPE_ULONG, IR_POPCOUNT},
    {"__builtin_bswap16", swap_bytes, 1, 1, TYPE_USHORT, 0},
    {"__builtin_bswap32", swap_bytes, 1, 1, TYPE_UINT, 0},
    {"__builtin_bswap64", swap_bytes, 1, 1, TYPE_ULONG, 0},
    {"__builtin_rotateleft32", rotate, 2, 2, TYPE_UINT, 0},
    {"__builtin_rotateleft64", rotate, 2, 2, TYPE_ULONG, 0},
    {"__builtin_rotateright32", rotate, 2, 2, TYPE_UINT, 0},
    {"__builtin_rotateright64", rotate, 2, 2, TYPE_ULONG, 0},
    {"__builtin_shufflevector", shuffle_vectors, 2, 2 + IR_MAX_LANES, 0, 0},
    {"__builtin_ffs", first_set_bit, 1, 1, TYPE_UINT, 0},
    {"__builtin_ffsl", first_set_bit, 1, 1, TYPE_ULONG, 0},
    {"__builtin_memcpy", move_bytes, 3, 3, 0, 0},
    {"__builtin_memmove", move_bytes, 3, 3, 0, 0},
    {"__builtin_memset", move_bytes, 3, 3, 0, 0},
    {"__builtin_parity", parity, 1, 1, TYPE_UINT, IR_POPCOUNT},
    {"__builtin_parityl", parity, 1, 1, TYPE_ULONG, IR_POPCOUNT},
    {"__builtin_bitreverse32", reverse_bits, 1, 1, TYPE_UINT, 0},
    {"__builtin_bitreverse64", reverse_bits, 1, 1, TYPE_ULONG, 0},
    {"__builtin_nontemporal_load", plain_access, 1, 1, 0, 0},
    {"__builtin_nontemporal_store", plain_access, 2, 2, 0, 0},
    {"__builtin_load_half", load_half, 1, 1, TYPE_DOUBLE, 0},
    {"__builtin_load_halff", load_half, 1, 1, TYPE_FLOAT, 0},
    {"__builtin_store_half", store_half, 2, 2, TYPE_DOUBLE, 0},
    {"__builtin_store_halff", store_half, 2, 2, TYPE_FLOAT, 0},
    OVERFLOW_FORMS("add", '+'),
    OVERFLOW_FORMS("sub", '-'),
    OVERFLOW_FORMS("mul", '*'),
};

static const Intrinsic *find_intrinsic(const char *name) {
  for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
    if (!strcmp(intrinsics[i].name, name)) return &intrinsics[i];
  return NULL;
}

static Type *reinterpreted_type(Front *f, const char *name) {
  return strncmp(name, "as_", 3) ? NULL : predefined_number_type(f, name + 3);
}

/* __builtin_sqrt and __builtin_sqrtf are sqrt, and so on. Gives that name, or NULL. */
static const char *math_function(Front *f, const char *name, bool *is_single) {
  static const char prefix[] = "__builtin_";
  if (strncmp(name, prefix, sizeof prefix - 1) != 0) return NULL;
  name += sizeof prefix - 1;
  size_t length = strlen(name);
  *is_single = !library_has(name) && length && name[length - 1] == 'f';
  if (*is_single) name = arena_string(f->c, name, length - 1);
  return library_has(name) ? name : NULL;
}

bool intrinsic_exists(Front *f, const char *name) {
  bool is_single = false;
  return find_intrinsic(name) || reinterpreted_type(f, name) || math_function(f, name, &is_single);
}

static Expr *call_math(Front *f, const char *name, const ExprList *arguments) {
  bool is_single = false;
  name = math_function(f, name, &is_single);
  if (!strcmp(name, "abs")) return expr_cast(f, expr_call_builtin(f, name, arguments), type_of(f, TYPE_INT, 1));
  bool takes_exponent = !strcmp(name, "ldexp");
  for (uint32_t i = 0; i < arguments->count; i++)
    if (type_is_arithmetic(arguments->items[i]->type) && !(i && takes_exponent))
      arguments->items[i] = expr_convert(f, arguments->items[i], type_of(f, is_single ? TYPE_FLOAT : TYPE_DOUBLE, 1));
  return expr_call_builtin(f, name, arguments);
}

Expr *expr_call_intrinsic(Front *f, const char *name, const ExprList *arguments) {
  const Intrinsic *intrinsic = find_intrinsic(name);
  Type *reinterpreted = reinterpreted_type(f, name);
  if (!intrinsic && !reinterpreted) return call_math(f, name, arguments);
  uint32_t least = intrinsic ? intrinsic->least_count : 1;
  uint32_t most = intrinsic ? intrinsic->most_count : 1;
  if (arguments->count < least || (arguments->count > most && most != UINT8_MAX))
    return expr_error(f, "too %s arguments to function call, expected %u, have %u",
                      arguments->count < least ? "few" : "many", arguments->count < least ? least : most,
                      arguments->count);
  return intrinsic ? intrinsic->build(f, intrinsic, arguments)
                   : expr_reinterpret(f, arguments->items[0], reinterpreted);
}
