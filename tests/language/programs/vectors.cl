#include "check.h"

TEST(literals) {
  int2 pair = (int2)(V(1), V(2));
  VECTOR_IS((int4)(V(7)), int4, 7, 7, 7, 7);
  VECTOR_IS((int8)(pair, 3, (int3)(pair.yx, V(4.9f)), pair), int8, 1, 2, 3, 2, 1, 4, 1, 2);
  VECTOR_IS((float2)V(3), float2, 3.0f, 3.0f);
  VECTOR_IS((float2)(float)V(3), float2, 3.0f, 3.0f);
  bool yes = V(true);
  VECTOR_IS((uchar2)yes, uchar2, 255, 255);
  VECTOR_IS((uchar2)(yes), uchar2, 1, 1);
  IS((int4)(1, V(2), 3, 4).y, int, 2);
  float4 braced = {V(1), (float2)(2, 3), 4}, spread = V(5);
  VECTOR_IS(braced + spread, float4, 6, 7, 8, 9);
  VECTOR_IS(((short2){V(1), 2}), short2, 1, 2);
  int calls = 0;
  int4 once = (int4)(++calls);
  CHECK(calls == 1 && once.w == 1);
  float2 each[2] = {V(1), 2};
  VECTOR_IS(each[1], float2, 2, 2);
  CHECK(sizeof(char3) == 4 && sizeof(double16) == 128 && vec_step(int3) == 4 && vec_step(pair) == 2);
}

TEST(selections) {
  int16 v = V((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
  VECTOR_IS(v.sFa03, int4, 15, 10, 0, 3);
  VECTOR_IS(v.hi.odd, int4, 9, 11, 13, 15);
  VECTOR_IS(v.even.lo.wzx, int3, 6, 4, 0);
  CHECK(all(v.lo.lo.s00112233 == (int8)(0, 0, 1, 1, 2, 2, 3, 3)));
  VECTOR_IS((v + 1).S01.yx, int2, 2, 1);
  IS(v.s456.lo.y, int, 5);
  IS(v[V(13)] + (v * 2)[V(2)], int, 17);
}

TEST(assignments_to_lanes) {
  int4 v = V((int4)(1, 2, 3, 4));
  v.wx = v.xw;
  VECTOR_IS(v, int4, 4, 2, 3, 1);
  v.hi.y += 10;
  v.even = 0;
  v.y++;
  VECTOR_IS(v, int4, 0, 3, 0, 11);
  v[V(2)] = 8;
  v.zyx.lo *= 2;
  VECTOR_IS(v, int4, 0, 6, 16, 11);
  v.x = v.y = 5;
  VECTOR_IS(v, int4, 5, 5, 16, 11);
  short3 rows[2] = {(short3)(1, 2, 3), (short3)(4, 5, 6)};
  int at = V(0);
  rows[at++].zx = (short2)(7, 8);
  rows[at].hi = (short2)(9, 10);
  CHECK(at == 1 && all(rows[0] == (short3)(8, 2, 7)) && all(rows[1] == (short3)(4, 5, 9)));
  local float4 shared;
  shared = 1;
  local float4 *p = &shared;
  p->yw = (float2)(2, 3);
  VECTOR_IS(p->wzyx, float4, 3, 1, 2, 1);
}

TEST(operators) {
  char2 c = V((char2)(100, -128));
  VECTOR_IS(c + c, char2, -56, 0);
  VECTOR_IS(-c, char2, -100, -128);
  VECTOR_IS(c >> 9, char2, 50, -64);
  VECTOR_IS(as_uchar2(c) >> (uchar2)(2, 15), uchar2, 25, 1);
  VECTOR_IS(c % (char)7, char2, 2, -2);
  VECTOR_IS(~c & (char)15, char2, 11, 15);
  VECTOR_IS(10 - V((long2)(1, 2)), long2, 9, 8);
  VECTOR_IS(V((float3)(1, 2, 4)) / 2 + 1.0f, float3, 1.5f, 2, 3);
  uint2 u = V((uint2)(0, 5));
  CHECK(all(u-- == (uint2)(0, 5)) && all(u == (uint2)(0xffffffff, 4)));
  u <<= 4;
  VECTOR_IS(u, uint2, 0xfffffff0, 64);
}

TEST(conditions) {
  float4 f = V((float4)(0, 1, 2, -1));
  VECTOR_IS(f > 0.5f, int4, 0, -1, -1, 0);
  VECTOR_IS(!f, int4, -1, 0, 0, 0);
  VECTOR_IS(V((uchar2)(1, 200)) < (uchar)100, char2, -1, 0);
  VECTOR_IS(V((double2)(1, 2)) != 2, long2, -1, 0);
  VECTOR_IS(V((short4)(0, 0, 2, 2)) && (short4)(0, 1, 0, 1), short4, 0, 0, 0, -1);
  VECTOR_IS(V((uint2)(0, 3)) || 0, int2, 0, -1);
  VECTOR_IS(V((int4)(1, -1, 0, INT_MIN)) ? f : 9.0f, float4, 9, 1, 9, -1);
  VECTOR_IS(f < 1 ? 10 : 20, int4, 10, 20, 20, 10);
  VECTOR_IS(V((uchar2)(128, 127)) ? (char)1 : (char)2, char2, 1, 2);
  VECTOR_IS(V(1) ? f : 3, float4, 0, 1, 2, -1);
  int2 left = 0, right = 0;
  int2 chosen = V((int2)(-1)) ? ++left : ++right;
  CHECK(chosen.x == 1 && left.x == 1 && right.x == 1);
}

typedef int extended __attribute__((ext_vector_type(4)));
constant uint2 folded = (uint2)(1, 2) * 3 + (uint2)(4);

TEST(reinterpretation) {
  VECTOR_IS(as_uchar4(V(0x04030201)), uchar4, 1, 2, 3, 4);
  IS(as_long(V((int2)(1, 2))), long, 0x200000001);
  VECTOR_IS(as_int3(V((float4)(1, 2, 0, 3))), int3, 0x3f800000, 0x40000000, 0);
  VECTOR_IS(as_uint4(V((int3)(1, 2, -1))).xyz, uint3, 1, 2, 0xffffffff);
  VECTOR_IS(folded, uint2, 7, 10);
  extended e = V((int4)(1, 2, 3, 4));
  VECTOR_IS(__builtin_shufflevector(e, -e, 7, 0), int2, -4, 1);
  VECTOR_IS(__builtin_convertvector(e, float4), float4, 1, 2, 3, 4);
}
