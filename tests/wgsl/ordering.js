// Fences and ordered atomics, which WGSL lacks. No item waits for another, since OpenCL promises no progress.
import { expectEqual } from './support.js';

const [GROUP, GROUPS, ROUNDS] = [64, 128, 4];
const ITEMS = GROUP * GROUPS;

const SOURCE = `
  #define ID ((uint)get_global_id(0))
  #define BOTH (CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)

  /* Each item takes the first place of its group that is free. */
  kernel void local_lock(global uint *owners, global uint *places) {
    local atomic_flag locks[${GROUP}];
    atomic_flag_clear_explicit(locks + get_local_id(0), memory_order_relaxed, memory_scope_work_group);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < ${GROUP} && !places[ID]; i++) {
      if (atomic_flag_test_and_set_explicit(locks + i, memory_order_relaxed, memory_scope_work_group)) continue;
      atomic_work_item_fence(BOTH, memory_order_acquire, memory_scope_work_group);
      uint place = get_group_id(0) * ${GROUP} + i;
      if (!owners[place]) owners[place] = ID + 1, places[ID] = place + 1;
      atomic_work_item_fence(BOTH, memory_order_release, memory_scope_work_group);
      atomic_flag_clear_explicit(locks + i, memory_order_relaxed, memory_scope_work_group);
    }
  }

  kernel void global_lock(global atomic_int *locks, global uint *counts, global uint *entries) {
    for (uint i = 0; i < 64; i++) {
      uint which = (ID * 7 + i * 13) % 256;
      if (atomic_exchange_explicit(locks + which, 1, memory_order_acquire, memory_scope_device)) continue;
      counts[which * 32]++;
      atomic_store_explicit(locks + which, 0, memory_order_release, memory_scope_device);
      entries[ID]++;
    }
  }

  kernel void last_group(global uint *parts, global uint *done, global uint *sum, uint round) {
    local bool is_last;
    uint stale = parts[(ID + ${GROUP}) % ${ITEMS}];
    parts[ID] = ID + round;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (!get_local_id(0)) is_last = atomic_inc(done) == get_num_groups(0) - 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); is_last && i < ${ITEMS}; i += ${GROUP}) atomic_add(sum, parts[i] + (stale == -1));
  }

  /* Of two items that each store and then load, one sees the other's store. */
  kernel void store_then_load(global atomic_uint *flags, global uint *seen) {
    atomic_store(flags + ID, 1);
    seen[ID] = atomic_load(flags + (ID ^ ${GROUP}));
  }`;

const programs = new Map();
const programOn = (cl) => programs.get(cl) ?? programs.set(cl, cl.build(SOURCE, { options: '-cl-std=CL3.0' })).get(cl);
const RANGE = { global: ITEMS, local: GROUP };
const total = (words) => words.reduce((sum, word) => sum + word);

/** `run` gets a function that launches a kernel on new buffers of these lengths, and gives their contents. */
const check = (name, run) => ({
  name,
  async run({ gpu }) {
    const { kernels } = await programOn(gpu);
    const launch = (kernel, lengths, ...values) => {
      const buffers = lengths.map((length) => gpu.buffer(Uint32Array, length));
      kernels[kernel](RANGE, ...buffers, ...values);
      return Promise.all(buffers.map((buffer) => buffer.read()));
    };
    for (let round = 1; round <= ROUNDS; round++) await run(launch, round);
  },
});

export const orderingChecks = [
  check('a local lock with fences guards global data', async (launch) => {
    const [owners, places] = await launch('local_lock', [ITEMS, ITEMS]);
    const expected = new Uint32Array(ITEMS);
    places.forEach((place, id) => place && (expected[place - 1] = id + 1));
    expectEqual(owners, expected, 'owners');
    expectEqual([places.filter(Boolean).length], [owners.filter(Boolean).length], 'winners');
    if (!total(owners)) throw new Error('no item took a lock');
  }),

  check('acquire and release guard data across groups', async (launch) => {
    const [, counts, entries] = await launch('global_lock', [256, 256 * 32, ITEMS]);
    expectEqual([total(counts)], [Math.max(total(entries), 1)], 'entries');
  }),

  check("the last group sees the others' stores", async (launch, round) => {
    const [, , sum] = await launch('last_group', [ITEMS, 1, 1], round);
    expectEqual(sum, [(ITEMS * (ITEMS - 1)) / 2 + ITEMS * round], 'sum');
  }),

  check('atomics without an order are sequentially consistent', async (launch) => {
    const [, seen] = await launch('store_then_load', [ITEMS, ITEMS]);
    expectEqual(
      seen.map((flag, id) => flag | seen[id ^ GROUP]),
      new Uint32Array(ITEMS).fill(1),
      'either',
    );
  }),
];
