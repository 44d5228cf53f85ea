#include "check.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef struct {
  char tag;
  half scale;
  half3 place;
} Record;

constant half table[] = {0.1h, 1, 2.5f, -1e-7, 0x1.8p1H};

half twice(half x) { return x + x; }
__attribute__((overloadable)) int kind(half x) { return 16; }
__attribute__((overloadable)) int kind(float x) { return 32; }

TEST(types) {
  half h = V(1.5h);
  IS(h * h, half, 2.25f);
  IS(h + 1, half, 2.5f);
  IS(h + 1UL, half, 2.5f);
  IS(h + 1.0f, float, 2.5f);
  IS(-h, half, -1.5f);
  IS(one ? h : 2, half, 1.5f);
  IS(h < 2, int, 1);
  IS(!h, int, 0);
  IS(twice(h), half, 3);
  IS(sqrt(h * h), half, 1.5f);
  IS(max(h, 2.0h), half, 2);
  CHECK(kind(h) == 16 && kind(h * 1.0f) == 32);
  CHECK(sizeof(Record) == 16 && sizeof(half3) == 8 && vec_step(half8) == 8);
}

TEST(rounding) {
  half h = V(2048.0h);
  h += 1;
  CHECK(h == 2048);
  h--;
  CHECK(++h == 2048);
  CHECK(as_ushort(table[V(0)]) == 0x2e66 && as_ushort(table[V(3)]) == 0x8002 && table[V(4)] == 3);
  CHECK((half)V(2051) == 2052 && (int)V(-2.75h) == -2 && (bool)V(0x1p-24h));
  CHECK(isinf((half)V(65520.0f)) && (half)V(65519.0f) == HALF_MAX);
}

TEST(vectors) {
  half4 v = (half4)(V(1.0h), 2, (half2)(3.0f, 4));
  VECTOR_IS(v * 2, half4, 2, 4, 6, 8);
  VECTOR_IS(v.wzyx - 0.5h, half4, 3.5h, 2.5h, 1.5h, 0.5h);
  VECTOR_IS(v > 2, short4, 0, 0, -1, -1);
  VECTOR_IS(v > 2 ? v : -v, half4, -1, -2, 3, 4);
  v.odd = v.even;
  v[one] += 8;
  VECTOR_IS(convert_int4(v), int4, 1, 9, 3, 3);
  IS(as_uint(v.hi), uint, 0x42004200);
  VECTOR_IS(as_half2(V(0xc0003c00)), half2, 1, -2);
}

TEST(macros) {
  IS(HALF_MAX, half, 65504.0f);
  IS(HALF_MIN, half, 0x1p-14f);
  IS(HALF_EPSILON, half, 0x1p-10f);
  IS(M_PI_H, half, 3.140625f);
  CHECK(HALF_DIG == 3 && HALF_MANT_DIG == 11 && HALF_MAX_EXP == 16 && HALF_MIN_EXP == -13 && HALF_RADIX == 2);
}
