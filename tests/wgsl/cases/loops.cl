/* Loops whose turns the shader counts beforehand, and some that only look like them. The kernels are run as those of
 * memory.cl. */
#define KERNEL(name) kernel void name(global uint *out, global uint *a, global uint *b)
#define ID ((uint)get_global_id(0))

/* Both ends lie within 8 of `around`, so some loops are empty. Keeps what the turns added up and the last counter. */
#define LOOP(T, around, test, step)                              \
  {                                                              \
    T i = (around) + a[ID] % 17 - 8, limit = (around) + b[ID] % 17 - 8; \
    uint sum = 0;                                                \
    for (; test; step) sum = sum * 3 + i;                        \
    out[ID + 256 * row++] = sum * 5 + i;                         \
  }
#define RISING(T, around, step) LOOP(T, around, i < limit, step) LOOP(T, around, i <= limit, step)
#define FALLING(T, around, step) LOOP(T, around, i > limit, step) LOOP(T, around, i >= limit, step)
#define EACH_STEP(T, around) \
  RISING(T, around, i++) RISING(T, around, i += 4) RISING(T, around, i += 3) \
  FALLING(T, around, i--) FALLING(T, around, i -= 2) FALLING(T, around, i -= 5)

KERNEL(signed_counters_across_zero) {
  uint row = 0;
  EACH_STEP(int, 0)
}

KERNEL(unsigned_counters_across_the_top_bit) {
  uint row = 0;
  EACH_STEP(uint, 0x80000000)
}

KERNEL(narrow_and_wide_counters) {
  uint row = 0;
  RISING(char, 0, i++) FALLING(ushort, 300, i -= 2) RISING(long, 0x100000000, i++) FALLING(float, 20, i -= 0.5f)
}

KERNEL(constant_limits) {
  uint row = 0;
  LOOP(int, 0, i < 3, i++) LOOP(uint, 300, i < 302, i++) LOOP(int, 0, i > 0, i--) LOOP(int, 0, i >= 0, i--)
  LOOP(uint, 8, i > 0, i--) LOOP(int, INT_MAX - 9, i < INT_MAX, i++) LOOP(int, INT_MIN + 9, i > INT_MIN, i--)
}

KERNEL(counters_that_shift_stride_or_wrap) {
  uint row = 0;
  LOOP(uint, 1000, i > 0, i >>= 1) LOOP(uint, 9, i < limit * 50, i *= 2) LOOP(uint, 0, i != limit + 16, i++)
  LOOP(int, 0, i < limit, i += get_work_dim() + 1) LOOP(uint, 0, i < 0xf0000000, i += 0x30000001)
}

KERNEL(a_counter_that_wraps_before_another_exit) {
  uint i = 0xfffffff0 + a[ID] % 8, limit = UINT_MAX - b[ID] % 2, turns = 0;
  for (; i <= limit; i++)
    if (++turns == 40) break;
  out[ID] = turns * 64 + i;
  for (i = 0xfffffff0 + a[ID] % 8, turns = 0; i < limit; i += 4)
    if (++turns == 40) break;
  out[ID + 256] = turns * 64 + i;
}

KERNEL(early_exits_and_skipped_turns) {
  int i = 0, limit = b[ID] % 24 - 4;
  uint x = a[ID];
  for (; i < limit && x % 11; i++) {
    x = x * 7 + a[i];
    if (x % 3 == 0) continue;
    for (int k = i; k > 0; k--) {
      if (b[k] % 29 == x % 29) goto found;
      x += k;
    }
    if (x % 19 == 0) return;
    if (x % 17 == 0) break;
  }
  x++;
found:
  out[ID] = x * 32 + i;
}

KERNEL(pointers_as_counters) {
  uint x = 0;
  for (global uint *p = a + ID, *end = p + b[ID] % 9; p < end; p++) x = x * 3 + *p;
  for (global uint *p = a + ID + b[ID] % 9; p != a + ID; p--) x = x * 5 + *p;
  out[ID] = x;
}

KERNEL(loops_that_nothing_counts) {
  uint x = a[ID], turns = 0;
  for (uint round = 0; round < get_work_dim() + 2; round++) {
    do {
      x = x * 5 + b[turns++ % 4096];
      if (x % 3 == 0) continue;
      if (x % 29 == 0) goto next;
      if (x % 101 == 0) return;
    } while (x % 7);
    x ^= turns;
  next:
    out[ID] += x;
  }
}

KERNEL(short_bodies_that_are_repeated) {
  uint x = a[ID] % 5000 + 1, y = b[ID] % 5000 + 1, turns = 0;
  while (y) {
    uint rest = x % y;
    x = y;
    y = rest;
  }
  do y = y * 3 + a[turns];
  while (++turns < b[ID] % 11);
  out[ID] = x + y * 8192;
}

#define AT_END(T, first, around)                     \
  {                                                  \
    T i = (first), limit = (around) + b[ID] % 17 - 8; \
    uint sum = 0;                                    \
    do {                                             \
      sum = sum * 3 + a[i & 255];                    \
      if (sum % 23 == 0) break;                      \
    } while (++i < limit);                           \
    out[ID + 256 * row++] = sum * 5 + i;             \
  }

KERNEL(tests_at_the_end) {
  uint row = 0;
  AT_END(int, 0, 0) AT_END(int, a[ID] % 17 - 8, 0) AT_END(uint, 0, 8) AT_END(uint, 0x7ffffffc, 0x80000000)
  AT_END(uint, UINT_MAX, 8) AT_END(uint, a[ID] % 17 - 8, 8) AT_END(int, INT_MIN, INT_MIN + 8)
}
