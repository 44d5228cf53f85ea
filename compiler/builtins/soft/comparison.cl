/* Comparing soft doubles, and rounding them to whole numbers. */
#define SIGN 0x8000000000000000ul
#define MAGNITUDE 0x7ffffffffffffffful
#define INFINITE 0x7ff0000000000000ul
#define ONE 0x3ff0000000000000ul
#define ONE_HALF 0x3fe0000000000000ul
#define HIDDEN 0x0010000000000000ul

bool __soft_is_nan(ulong x) { return (x & MAGNITUDE) > INFINITE; }

/* An integer in the order of the numbers, with one zero. */
long __soft_rank(ulong x) { return (long)x < 0 ? -(long)(x & MAGNITUDE) : (long)x; }

@ F,O: __soft_feq,EQ __soft_flt,SLT __soft_fle,SLE
uint F(ulong x, ulong y) { return !__soft_is_nan(x) & !__soft_is_nan(y) & __ir(O, bool, __soft_rank(x), __soft_rank(y)); }

ulong __soft_fmin(ulong x, ulong y) { return __soft_flt(y, x) | __soft_is_nan(x) ? y : x; }
ulong __soft_fmax(ulong x, ulong y) { return __soft_flt(x, y) | __soft_is_nan(x) ? y : x; }

/* What 1 is in the encoding of x, which is at least 1. From 2^52 on, that is the last bit. */
ulong __soft_unit(ulong x) { return HIDDEN >> min(((uint)(x >> 52) & 0x7ff) - 1023, 52u); }

ulong __soft_trunc(ulong x) { return (x & MAGNITUDE) < ONE ? x & SIGN : x & -__soft_unit(x); }

ulong __soft_ceil(ulong x) {
  if ((long)x <= 0) return __soft_trunc(x);
  return x < ONE ? ONE : (x + __soft_unit(x) - 1) & -__soft_unit(x);
}

ulong __soft_floor(ulong x) { return __soft_ceil(x ^ SIGN) ^ SIGN; }

ulong __soft_rint(ulong x) {
  if ((x & MAGNITUDE) < ONE) return (x & SIGN) | ((x & MAGNITUDE) > ONE_HALF ? ONE : 0);
  ulong unit = __soft_unit(x);
  return (x + ((unit - ((x & unit) == 0)) >> 1)) & -unit;
}
