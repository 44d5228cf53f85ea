/* Names that OpenCL C 1.2 leaves to the program, though later versions or other compilers took them. */
#include "check.h"

uint ctz(uint x) { return 77; }
float work_group_reduce_add(float x) { return 78; }
long get_local_linear_id(void) { return 79; }
int atomic_load(long x) { return 80; }
int to_global(int x) { return 81; }
int ATOMIC_VAR_INIT(int x) { return 82; }
enum { CLK_IMAGE_MEM_FENCE = 83, CLK_sRGBA, memory_order_relaxed };
#ifndef ATOMIC_FLAG_INIT
#define ATOMIC_FLAG_INIT 86
#endif

TEST(of_later_versions) {
  CHECK(ctz(one) == 77 && work_group_reduce_add(one) == 78 && get_local_linear_id() == 79);
  CHECK(atomic_load(one) == 80 && to_global(one) == 81 && ATOMIC_VAR_INIT(one) == 82);
  CHECK(CLK_IMAGE_MEM_FENCE == 83 && CLK_sRGBA == 84 && memory_order_relaxed == 85 && ATOMIC_FLAG_INIT == 86);
}

TEST(of_gnu_c) {
  int typeof = V(3);
  struct {
    int typeof;
  } s = {.typeof = typeof + 1};
  IS((typeof) * s.typeof, int, 12);
}

#ifndef as_float
#define as_float(x) 0
#endif
float __attribute__((overloadable)) sqrt(float);
size_t __attribute__((overloadable)) get_global_size(uint);
void __attribute__((overloadable)) vstore2(int2, size_t, private int *);

TEST(of_built_ins) {
  IS(as_float(V(0x40000000)), float, 2);
  IS(sqrt(V(9.0f)), float, 3);
  IS(get_global_size(0), size_t, 1);
  int pair[2];
  vstore2((int2)(5, one), 0, pair);
  CHECK(pair[0] == 5 && pair[1] == 1);
}
