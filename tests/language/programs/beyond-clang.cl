// Options: -cl-std=CL3.0
/* What some or all versions of Clang refuse, crash on or mean otherwise, and what a runtime with one flat memory
 * cannot tell. */
#include "check.h"

int where(void *p) { return (to_global(p) != NULL) + 2 * (to_local(p) != NULL) + 4 * (to_private(p) != NULL); }

TEST(address_space_queries) {
  local int in_local;
  int *places[] = {results, &in_local, &one};
  for (int i = 0; i < V(3); i++) CHECK(where(places[i]) == 1 << i);
  CHECK(get_fence(places[V(0)]) == CLK_GLOBAL_MEM_FENCE && get_fence(places[V(1)]) == CLK_LOCAL_MEM_FENCE);
  CHECK(to_global(results) == results && !to_local(results));
}

typedef unsigned long uintptr_t;
constant uint2 folded = as_uint2((uchar8)(1, 2, 3, 4, (uchar4)(5)).s32104567) + 1;
constant int saturated[] = {1e30f, -INFINITY};

TEST(tolerated) {
  int8 v = V((int8)(0, 1, 2, 3, 4, 5, 6, 7));
  CHECK(v.hi[V(1)] == 5 && v.odd[2] == 5 && v.s456.hi.x == 6);
  int16 w = 0;
  w.odd.hi[V(2)] = 7;
  w.sFEDCBA9876543210[V(14)] += 8;
  CHECK(w.sD == 7 && w.s1 == 8 && w.s2 == 0 && w.even[V(6)] == 0);
  VECTOR_IS(v.lo.s00112233, int8, 0, 0, 1, 1, 2, 2, 3, 3);
  VECTOR_IS(folded, uint2, 0x01020305, 0x05050506);
  VECTOR_IS(V((float2)(2, 4)) * 0.5, float2, 1, 2);
  float4 partial = {V(1), 2};
  VECTOR_IS(partial, float4, 1, 2, 0, 0);
  CHECK(sizeof(uintptr_t) == 8 && sizeof(long long) == 8 && sizeof(long double) == 8);
  __typeof__(*results) copy = V(3);
  __asm__ volatile("" : "+r"(copy) : "r"(v.x++) : "memory");
  CHECK(copy == 3 && v.x == 1 && saturated[0] == INT_MAX && saturated[1] == INT_MIN);
  VECTOR_IS((int2)(saturated)[V(0)] - 1, int2, INT_MAX - 1, INT_MAX - 1);
  IS(1ULL << V(63), ulong, 0x8000000000000000);
}
