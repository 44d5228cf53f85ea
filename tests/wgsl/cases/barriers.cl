/* Each kernel gets 256 items in groups of 64, and buffers `out` (zeros), `a` and `b` (random) of 4096 words each. */
#define KERNEL(name) kernel void name(global uint *out, global uint *a, global uint *b)
#define ID ((uint)get_global_id(0))
#define LID ((uint)get_local_id(0))
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
/* Mixes `x` with another item's, which comes out wrong unless both barriers hold. */
#define MIX(distance) (shared[LID] = x, SYNC, x = x * 3 + shared[LID ^ (distance)], SYNC)
#define BEGIN              \
  local uint shared[64];   \
  uint x = a[ID]

KERNEL(return_that_no_item_takes) {
  BEGIN;
  if (ID >= get_global_size(0) + (b[ID] & 1)) return;
  for (uint i = 1; i < 64; i += i + (get_work_dim() == 2)) MIX(i);
  out[ID] = x;
}

KERNEL(return_that_whole_groups_take) {
  BEGIN;
  if (ID / 64 == 2) return;
  for (uint i = 1; i != 9; i += (get_group_id(0) != 2) * 2) MIX(i);
  out[ID] = x;
}

KERNEL(condition_from_local_memory) {
  BEGIN;
  local uint choice;
  if (LID == 7) choice = get_group_id(0) & 1;
  SYNC;
  if (choice) {
    MIX(1);
    x += 5;
  } else {
    MIX(2);
    MIX(17);
  }
  out[ID] = x;
}

KERNEL(loop_until_all_agree) {
  BEGIN;
  local uint is_busy;
  uint rounds = 0;
  do {
    SYNC;
    if (LID == 0) is_busy = 0;
    SYNC;
    if (x >>= 3) is_busy = 1;
    rounds += x & 1;
    SYNC;
  } while (is_busy);
  MIX(9);
  out[ID] = x + rounds;
}

KERNEL(strided_loop) {
  BEGIN;
  for (uint i = LID; i < 64 * (get_group_id(0) + 1); i += 64) {
    MIX(i / 64 + 1);
    if (x & 1) continue;
    x ^= b[i];
  }
  out[ID] = x;
}

KERNEL(trip_counts_differ_after_the_barrier) {
  BEGIN;
  for (uint i = 0; i < LID % 5 + 2; i++) {
    if (i == 1) MIX(3);
    x += i;
  }
  out[ID] = x;
}

KERNEL(one_barrier_in_different_iterations) {
  BEGIN;
  for (uint i = 0; i < 6; i++) {
    if (i == LID % 6) MIX(1);
    x = x * 5 + i;
  }
  out[ID] = x;
}

KERNEL(nested_loops_with_exits) {
  BEGIN;
  out[1024 + ID] = get_group_id(0) + 2;
  for (uint i = 0; i < out[1024 + ID]; i++) {
    for (uint j = 0;; j++) {
      MIX(i + j + 1);
      if (j == out[1024 + ID]) break;
      if (i * j == 6 + ID / 256) goto done;
    }
    x += b[ID];
  }
  x = ~x;
done:
  MIX(32);
  out[ID] = x;
}

KERNEL(goto_into_a_loop) {
  BEGIN;
  uint i = 0;
  if (b[ID] & 1) goto inside;
  for (; i < 4; i++) {
    x += 11;
  inside:
    MIX(i + 1);
  }
  out[ID] = x;
}

KERNEL(switch_on_a_loaded_value) {
  BEGIN;
  out[ID] = get_group_id(0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  uint chosen = out[ID ^ 1];
  barrier(CLK_GLOBAL_MEM_FENCE);
  switch (chosen) {
  case 0: MIX(1);
  case 1: MIX(2); break;
  case 2: return;
  default: MIX(4);
  }
  out[ID] = x + 1;
}

KERNEL(divergent_search_between_barriers) {
  BEGIN;
  for (uint round = 0; round < get_work_dim() + 2; round++) {
    for (uint i = 0; i < 8; i++) {
      for (uint j = 0; j < get_work_dim() * 8; j++)
        if ((b[ID + i * 8 + j] ^ x) % 23 == 0) goto found;
      x++;
    }
    x = round;
  found:
    MIX(round + 1);
  }
  out[ID] = x;
}

KERNEL(atomics_and_calls_behind_a_return) {
  BEGIN;
  if (ID / 64 == 1) return;
  atomic_add(out + 1000, x);
  x += atomic_cmpxchg(b + ID, 5, 6) + (uint)(((ulong)x << 20) / (b[ID] | 1));
  MIX(1);
  out[ID] = x;
}

KERNEL(endless_loops_that_no_item_enters) {
  BEGIN;
  if (x == b[ID])
    for (;;) out[ID]++;
  for (uint i = 1; i < 3 + get_work_dim(); i++) {
    if (x == b[ID] + i)
      for (;;)
        for (uint k = 0; k < x; k++) a[k] = i;
    MIX(i);
  }
  out[ID] = x;
}
