// One pass of a radix sort, by one byte of keys of type T. Each work-group counts the digits in its run of keys. The
// counts are stored digit by digit, so their exclusive scan says where each run's keys of each digit go.
#include "common.h"

#define DIGITS 256

uint digit_of(T bits, uint shift) {
  KEY x = bits;
  return (uint)(NAN_LAST(x, ORDER(x)) >> shift) % DIGITS;
}

#define RUN_START (get_group_id(0) * run)
#define RUN_END (RUN_START + min(run, (uint)(count - RUN_START)))
#define SLOT(digit) ((digit) * get_num_groups(0) + get_group_id(0))
#define EACH_DIGIT(digit) for (uint digit = get_local_id(0); digit < DIGITS; digit += GROUP)

kernel void count_digits(global const T *keys, uint count, uint run, uint shift, global uint *counts) {
  local uint own[DIGITS];
  EACH_DIGIT(digit) own[digit] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = RUN_START + get_local_id(0), end = RUN_END; i < end; i += GROUP) atomic_inc(&own[digit_of(keys[i], shift)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH_DIGIT(digit) counts[SLOT(digit)] = own[digit];
}

#ifdef VALUE
#define VALUES , global const VALUE *values, global VALUE *sorted_values
#define MOVE(key, from, to) (sorted[to] = (key), sorted_values[to] = values[from])
#else
#define VALUES
#define MOVE(key, from, to) (sorted[to] = (key))
#endif

kernel void scatter(uint count, uint run, uint shift, global const uint *places, global const T *keys,
                    global T *sorted VALUES) {
  local uint next[DIGITS];
  EACH_DIGIT(digit) next[digit] = places[SLOT(digit)];
#if GROUP == 1
  for (uint i = RUN_START, end = RUN_END; i < end; i++) {
    T key = keys[i];
    uint place = next[digit_of(key, shift)]++;
    MOVE(key, i, place);
  }
#else
  // A bit for each work-item whose key has the digit. The bits below its own are the keys that go before it.
  local uint holders[GROUP / 32][DIGITS];
  uint id = get_local_id(0), own_word = id / 32, own_bit = 1u << id % 32;
  EACH_DIGIT(digit) for (uint word = 0; word < GROUP / 32; word++) holders[word][digit] = 0;
  for (uint first = RUN_START, end = RUN_END; first < end; first += GROUP) {
    bool has_key = first + id < end;
    T key = keys[min(first + id, end - 1)];
    uint digit = digit_of(key, shift), rank = 0, total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (has_key) atomic_or(&holders[own_word][digit], own_bit);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint word = 0; word < GROUP / 32; word++) {
      uint bits = holders[word][digit];
      if (word == own_word) rank = total + popcount(bits & (own_bit - 1));
      total += popcount(bits);
    }
    uint place = next[digit] + rank;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (has_key) {
      MOVE(key, first + id, place);
      holders[own_word][digit] = 0;
      if (rank == total - 1) next[digit] = place + 1;
    }
  }
#endif
}

// Large values are sorted as their indices, and then moved once, each as `units` pieces.
#ifdef UNIT
kernel void number(global uint *indices) { indices[get_global_id(0)] = get_global_id(0); }

kernel void gather(global const uint *indices, uint units, global const UNIT *values, global UNIT *sorted) {
  uint i = get_global_id(0);
  sorted[i] = values[indices[i / units] * units + i % units];
}
#endif
