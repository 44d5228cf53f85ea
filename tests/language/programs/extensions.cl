#include "check.h"

#define OVERLOAD __attribute__((overloadable))
OVERLOAD int which(int x) { return 1; }
OVERLOAD int which(float x) { return 2; }
OVERLOAD int which(float2 x) { return 3; }
OVERLOAD int which(global int *x) { return 4; }
OVERLOAD int which(const global int *x) { return 5; }
OVERLOAD int which(private int *x);
OVERLOAD int which(int x, float4 y) { return 7; }
OVERLOAD int which(private int *x) { return 6; }

typedef struct {
  int low, high;
} Range;
OVERLOAD int length(Range range) { return range.high - range.low; }

TEST(overloads) {
  CHECK(which(V((char)1)) == 1 && which(V(1.0f)) == 2 && which((float2)1) == 3 && which(1, 2) == 7);
  CHECK(which(results) == 4 && which((const global int *)results) == 5 && which(&one) == 6);
  CHECK(length((Range){2, V(5)}) == 3 && length(V(-2.0f)) == 2);
  CHECK((min)(V(1), 2) == 1);
}

int later(int);
static inline __attribute__((always_inline)) int twice(const int x) { return 2 * x; }
__attribute__((noinline)) void fill(int rows[][2], int count) { rows[count - 1][1] = count; }
int nothing_taken() { return 3; }
kernel void callee(global int *results, int one) { CHECK(one == 1); }

TEST(functions) {
  int rows[2][2];
  fill(rows, V(2));
  extern int declared_inside(void);
  CHECK(later(V(2.9f)) == 4 && rows[1][1] == 2 && nothing_taken() == 3 && declared_inside() == 8);
  CHECK(sizeof __func__ == 10 && __func__[V(1)] == 'u');
  callee(results, one);
}

int later(int x) { return twice(x); }
int declared_inside(void) { return 8; }

#define LARGER(a, b)        \
  ({                        \
    __typeof__(a) x_ = (a); \
    __auto_type y_ = (b);   \
    x_ > y_ ? x_ : y_;      \
  })

int first_square_above(int limit) {
  for (int i = 0;; i++) {
    int square = ({
      if (i * i > limit) return i * i;
      0;
    });
    limit += square;
  }
}

_Static_assert(sizeof(Range) == 8, "two ints");

TEST(gnu) {
  int n = V(1);
  CHECK(LARGER(n++, 0.5f) == 1 && n == 2);
  CHECK(first_square_above(V(10)) == 16);
  int high = ({
               Range range = {0, 0};
               for (int i = 0; i < n; i++) range.high += 2;
               range;
             }).high;
  CHECK(high == 4);
  CHECK((n++ ?: 9) == 2 && n == 3 && (V(0) ?: 9) == 9);
  CHECK(__builtin_expect(n == 3, 0) && __builtin_constant_p(2 + 2) && __extension__ 1);
  CHECK(__builtin_types_compatible_p(uint, unsigned) && !__builtin_types_compatible_p(int, long));
  IS(__builtin_choose_expr(sizeof(int) == 4, 1.0f, 2), float, 1.0f);
  CHECK(__builtin_clz(V(1)) == 31 && __builtin_ctzl(V(1L << 40)) == 40 && __builtin_popcount(V(-1)) == 32);
  CHECK(__builtin_bswap32(V(0x01020304)) == 0x04030201 && __builtin_bswap16(V(0x0102)) == 0x0201);
  CHECK(__builtin_bswap64(V(0x0102030405060708)) == 0x0807060504030201);
  CHECK(__builtin_rotateright32(V(1), V(1)) == 0x80000000 && __builtin_fabsf(V(-2)) == 2);
  Range from = {V(1), 2}, to;
  __builtin_memcpy(&to, &from, sizeof to);
  __builtin_memset(&from, 0, sizeof from);
  CHECK(to.high == 2 && from.low == 0);
}

TEST(contraction_off) {
#pragma OPENCL FP_CONTRACT OFF
  float a = V(1 + 0x1p-13f), b = V(1 - 0x1p-13f);
  CHECK(a * b - 1 == 0);
}

float old_style(a, numbers, b)
int b;
char a;
const float numbers[];
{ return a + numbers[b]; }

typedef union {
  int whole;
  float real;
} Either;

TEST(old_habits) {
  float numbers[] = {1, 2};
  CHECK(old_style(V(3), numbers, 1) == 5 && ((Either)V(1.0f)).whole == 0x3f800000);
  CHECK(__builtin_ffs(V(0)) == 0 && __builtin_ffsl(V(6L << 40)) == 42);
  char text[] = "abcdefgh";
  __builtin_memmove(text + 1, text, V(3));
  __builtin_memmove(text + 4, text + 5, 3);
  __builtin_memset(text + 7, 'z', V(1));
  CHECK(as_ulong(vload8(0, text)) == as_ulong(vload8(0, "aabcfghz")));
}

TEST(overflow) {
  int small;
  ulong large;
  CHECK(__builtin_add_overflow(V(INT_MAX), 1, &small) && small == INT_MIN);
  CHECK(!__builtin_add_overflow(V(-1), 0x80000000u, &small) && small == INT_MAX);
  CHECK(!__builtin_sub_overflow(V(2ul), 3u, &small) && small == -1 && __builtin_sub_overflow(V(2), 3, &large));
  CHECK(__builtin_uaddl_overflow(V(-1), 2, &large) && large == 1 && !__builtin_ssub_overflow(V(0), INT_MAX, &small));
  CHECK(!__builtin_mul_overflow(V(LONG_MIN), -1, &large) && large == 1ul << 63);
  CHECK(__builtin_umull_overflow(V(1ul << 32), 1ul << 32, &large) && !__builtin_smul_overflow(V(-65536), 32768, &small));
}

typedef enum : uchar { FIRST = 254, LAST } Byte;
enum Wide : long { MINUS = -1 };
constant int primes[] = {2, 3, 5};
__typeof__(primes[0]) seven = 7;

TEST(clang) {
  CHECK(sizeof(Byte) == 1 && sizeof LAST == 1 && (Byte)V(511) == LAST && sizeof(enum Wide) == 8 && MINUS < 0);
  CHECK(__builtin_bitreverse32(V(0x12345678)) == 0x1e6a2c48 && __builtin_bitreverse64(V(6)) == 3ul << 61);
  CHECK(__builtin_parity(V(7)) == 1 && __builtin_parityl(V(3L << 40)) == 0);
  CHECK(HAS_TYPE((__UINT16_TYPE__)0, ushort) && sizeof(__SIZE_TYPE__) == sizeof(size_t) && __FLT_MAX__ == FLT_MAX);
  __typeof__(*primes) *prime = primes + V(1);
  CHECK(prime[1] + seven == 12);
  int n = 0;
  __builtin_nontemporal_store(V(4), &n);
  CHECK(__builtin_nontemporal_load(&n) == 4);
  ushort bits;
  __builtin_store_halff(V(1.5f), (half *)&bits);
  CHECK(bits == 0x3e00 && __builtin_load_half((half *)&bits) == 1.5);
}
