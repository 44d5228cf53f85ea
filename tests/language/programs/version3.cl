// Options: -cl-std=CL3.0
#include "check.h"

int counter = 5;
global float zeros[4];
global int *global pointers[] = {&counter, 0};
atomic_int shared_count = ATOMIC_VAR_INIT(3);

int next_id(void) {
  static int id = 100;
  return id++;
}

TEST(program_scope_variables) {
  *pointers[V(0)] += 2;
  CHECK(counter == 7 && zeros[V(3)] == 0 && !pointers[V(1)]);
  CHECK(next_id() == 100 && next_id() == 101);
  CHECK(atomic_fetch_add(&shared_count, 2) == 3 && atomic_load(&shared_count) == 5);
}

void bump(int *p) { ++*p; }
global int in_global;

TEST(generic_pointers) {
  local int in_local;
  int in_private = in_local = in_global = 0;
  int *places[] = {&in_global, &in_local, &in_private};
  for (int i = 0; i < V(3); i++)
    for (int k = 0; k <= i; k++) bump(places[i]);
  CHECK(in_global == 1 && in_local == 2 && in_private == 3);
  CHECK(*(local int *)places[V(1)] == 2 && places[V(0)] == &in_global);
  CHECK(*(V(0) ? places[0] : &in_private) == 3);
  float whole;
  CHECK(fract(V(2.25f), (float *)&whole) == 0.25f && whole == 2);
}

TEST(colours_and_hints) {
  int4 colour = V((int4)(1, 2, 3, 4));
  colour.ar = colour.gb;
  VECTOR_IS(colour.bgra, int4, 3, 2, 3, 2);
  int total = 0;
  __attribute__((opencl_unroll_hint(2))) for (int i = 0; i < V(5); i++) total += i;
  CHECK(total == 10);
}

TEST(compound_literals) {
  CHECK((int[]){1, 2, 3}[V(1)] == 2 && sizeof((char[]){1, 2, 3}) == 3);
  for (int i = 0; i < V(3); i++) {
    int *p = (int[2]){[1] = i};
    CHECK(p[0]++ == 0 && p[1] == i);
  }
  CHECK(((int){V(4)} += 1) == 5);
}

int *const literal = (int[]){1, 2};

TEST(compound_literals_outside_functions) {
  literal[V(1)]++;
  CHECK(literal[1] == 3);
}
