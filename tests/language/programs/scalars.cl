#include "check.h"

TEST(literals) {
  IS(2147483647, int, 0x7fffffff);
  IS(2147483648, long, 1L << 31);
  IS(0x80000000, uint, 1u << 31);
  IS(0x100000000, long, 1L << 32);
  IS(0xffffffffffffffff, ulong, ~0UL);
  IS(4294967296u, ulong, 1UL << 32);
  IS(017, int, 15);
  IS(0b101, int, 5);
  IS('\377', int, -1);
  IS('\x41' + '\n', int, 75);
  IS(0x1.8p1f, float, 3.0f);
  IS(0.1, double, 1.0 / 10);
  CHECK(0.1f != 0.1 && 1e-45f > 0.0);
  IS(true, bool, 1);
  CHECK(sizeof "ab" "cd" == 5 && "ab" "\0d"[3] == 'd');
}

TEST(promotions) {
  IS(V((uchar)200) + V((uchar)100), int, 300);
  IS(-V((ushort)1), int, -1);
  IS(~V((uchar)1), int, -2);
  IS(+V((char)-3), int, -3);
  IS(V(-1) < V(1u), int, 0);
  IS(V(-1L) < V(1u), int, 1);
  IS(V(-1) + V(0UL), ulong, 0xffffffffffffffff);
  IS(V(0xffffffffu) + V(1L), long, 0x100000000);
  IS(V(16777217) + V(0.0f), float, 16777216.0f);
  IS(V(0.5f) + V(0.25), double, 0.75);
  IS(V(1UL << 63) * V(1.0f), float, 0x1p63f);
  IS(V(true) + V(true), int, 2);
  IS(!V(0.0f) + !V(3L), int, 1);
  IS(V(1) ? V((char)-1) : V(2u), uint, 0xffffffff);
  IS(V(0) ? V(1) : V(2.5f), float, 2.5f);
}

TEST(integer_operators) {
  CHECK(V(-7) / V(2) == -3 && V(-7) % V(2) == -1 && V(7) % V(-2) == 1);
  CHECK(V(0xfffffff9u) / V(2) == 0x7ffffffc && V(0xfffffff9u) % V(10) == 9);
  CHECK(V(-7000000000L) / V(3) == -2333333333L);
  CHECK(V(-8) >> V(1) == -4 && V(0x80000000u) >> V(31) == 1);
  CHECK(V(1) << V(33) == 2 && V(1L) << V(65) == 2 && V(256) >> V(-28) == 16);
  IS(V((char)1) << V(9), int, 512);
  IS(V(1) << V(3L), int, 8);
  CHECK((V(6) & V(3) | V(8) ^ V(9)) == 3);
  CHECK(V(1) + V(2) * V(3) - V(8) / V(4) / V(2) << V(1) == 12);
  CHECK((V(3) > V(2) == V(1)) && V(2) >= V(2) && !(V(2u) <= V(1u)));
}

TEST(casts) {
  CHECK((char)V(0x1ff) == -1 && (ushort)V(-1) == 65535 && (int)V(0x1fffffffeL) == -2);
  CHECK((ulong)V((char)-1) == ~0UL && (long)V(0xffffffffu) == 0xffffffffL);
  CHECK((int)V(-2.9f) == -2 && (uint)V(3e9f) == 3000000000u && (uchar)V(200.7) == 200);
  CHECK((long)V(-1e15) == -1000000000000000L && (ulong)V(0x1p63f) == 1UL << 63);
  CHECK((float)V(0xffffffffu) == 0x1p32f && (double)V((char)-5) == -5);
  CHECK((bool)V(256) == 1 && (bool)V(0.25f) == 1 && (bool)V(1L << 40) && !(bool)V(-0.0f));
  CHECK((float)V(true) == 1.0f && (float)V(0x1.000001p0) == 1.0f);
  CHECK(as_uint(V(1.0f)) == 0x3f800000 && as_double(V(0x4000000000000000L)) == 2);
  CHECK(as_ulong(-V(0.0)) == 1UL << 63);
}

TEST(assignments) {
  char c = V(100);
  IS(c += 100, char, -56);
  uchar u = V(255);
  CHECK(u++ == 255 && u == 0 && --u == 255);
  int i = V(7);
  i *= 1.5f;
  CHECK(i == 10);
  i /= -3L;
  i <<= 34;
  CHECK(i == -12);
  uint w = V(10u);
  w /= -1;
  CHECK(w == 0);
  bool b = V(0);
  b += 2;
  CHECK(b == 1 && (b ^= 1) == 0 && --b == 1);
  float f = V(1.5f);
  CHECK(f++ == 1.5f && f == 2.5f);
  f -= V(2.0f) * V(3.0f);
  CHECK(f == -3.5f);
  CHECK(V(2.0f) * V(3.0f) - f == 9.5f && f - V(2.0f) * V(0.25f) == -4.0f);
  short s;
  CHECK((i = s = V(0x18000)) == -32768);
}

TEST(sequencing) {
  int n = 0;
  CHECK(!(V(0) && ++n) && (V(1) || ++n) && n == 0);
  CHECK((V(1) && ++n) && (V(0) || ++n) && n == 2);
  CHECK((V(1) ? n++ : n--) == 2 && n == 3);
  CHECK((n++, n *= 2, n) == 8);
  CHECK(sizeof(n++) == 4 && n == 8);
  int a[3] = {1, 2, 3}, at = 0;
  a[at++] += 10;
  a[at++]++;
  CHECK(at == 2 && a[0] == 11 && a[1] == 3);
  V(0) ? (void)n++ : (void)(n = 1);
  CHECK(n == 1);
  CHECK((V(0) ? 1 : V(0) ? 2 : V(1) ? 3 : 4) == 3);
}

enum Plain { FIRST, SECOND, TENTH = 9, ELEVENTH };
enum Signed { BELOW = -2, NEXT };
enum Wide { WIDE = 1L << 40 };
enum __attribute__((packed)) Small { SMALL = 200 };

TEST(enums) {
  IS(ELEVENTH, int, 10);
  IS(NEXT, int, -1);
  enum Plain plain = V(FIRST);
  enum Signed with_sign = V(0);
  CHECK(plain - 1 > 0 && with_sign - 1 < 0);
  CHECK(sizeof(enum Wide) == 8 && WIDE >> 40 == 1 && sizeof(enum Small) == 1);
  enum { FIRST = FIRST + 5 };
  CHECK(FIRST == 5);
}

constant int rows = 3;
constant float scales[] = {1.5f, 2.5f};
constant float doubled = scales[1] * rows * 2;

TEST(constant_expressions) {
  const int columns = rows + 1;
  int grid[rows][columns];
  char odd[(int)2.5f + (1 ? 2 : 1 / 0) + (0 && 1 / 0) + sizeof(int3)];
  CHECK(sizeof grid == 48 && sizeof odd == 20);
  CHECK(doubled == 15.0f);
  switch (V(4)) {
  case columns: CHECK(1);
  }
}
