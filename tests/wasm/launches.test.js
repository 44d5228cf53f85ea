// Shapes of ranges and groups, and kernels whose size or atomics steer the back end.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { contextOn } from '../support/devices.js';
import { assertSame, build, describeAtEachWidth } from './widths.js';

const SOURCE = `
  __attribute__((noinline)) uint place(void) { return get_global_linear_id(); }
  kernel void ids(global uint *out) {
    out[place()] += get_global_id(0) + 100 * get_global_id(1) + 10000 * get_global_id(2);
  }
  kernel void mirror(global uint *out) {
    local uint tile[512];
    uint id = get_local_linear_id(), size = get_local_size(0) * get_local_size(1) * get_local_size(2);
    tile[id] = place();
    barrier(CLK_LOCAL_MEM_FENCE);
    out[place()] = tile[size - 1 - id];
  }
  kernel void limited(global uint *out, int limit) {
    local uint tile[64];
    int id = get_local_id(0), row = get_local_id(1);
    if (row == 0) tile[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < limit && row < 1) tile[id] += 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if ((uint)id <= (uint)limit && row == 1) tile[id] += 10;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == limit && row == 0) tile[id] += 100;
    if (id == 2 * limit + 1 && row == 0) tile[id] += 1000;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id >= limit + 20 || row) return;
    out[id] = tile[id] + 10000;
  }`;

const GLOBAL = [37, 5, 3];
const OFFSET = [3, 1, 2];
/** More of these than the device specializes for, so that the last ones run generic code. */
const LOCALS = [1, 2, 3, 4, 5, 7, 8, 12, 15, 16, 17, 20, 24, 31, 32, 33, 37].map((x) => [x, 1 + (x % 3), 1 + (x % 2)]);
const POINTS = Array.from({ length: GLOBAL[0] * GLOBAL[1] * GLOBAL[2] }, (_, i) => [
  i % GLOBAL[0],
  Math.floor(i / GLOBAL[0]) % GLOBAL[1],
  Math.floor(i / GLOBAL[0] / GLOBAL[1]),
]);

function mirrored(point, local) {
  const [x, y, z] = point.map((at, d) => {
    const first = at - (at % local[d]);
    return first + Math.min(first + local[d], GLOBAL[d]) - 1 - at;
  });
  return x + GLOBAL[0] * (y + GLOBAL[1] * z);
}

describeAtEachWidth('launches', async (cl) => {
  const kernels = await build(cl, SOURCE);
  async function run(kernel, range, length, ...args) {
    const out = cl.buffer(Uint32Array, length);
    kernel(range, out, ...args);
    return out.read();
  }

  test('each work-item runs once, in partial groups and with an offset', async () => {
    const ids = POINTS.map((point) => point.reduce((sum, at, d) => sum + (at + OFFSET[d]) * 100 ** d, 0));
    for (const local of LOCALS) {
      const range = { global: GLOBAL, local, offset: OFFSET };
      assertSame(await run(kernels.ids, range, POINTS.length), ids);
      assertSame(
        await run(kernels.mirror, range, POINTS.length),
        POINTS.map((point) => mirrored(point, local)),
      );
    }
  });

  test('tests of the local id skip only idle work-items', async () => {
    for (const limit of [-1, 0, 1, 15, 16, 17, 32, 63, 64]) {
      const added = (id) =>
        (id < limit) + 10 * (id <= limit >>> 0) + 100 * (id === limit) + 1000 * (id === 2 * limit + 1);
      const expected = Array.from({ length: 64 }, (_, id) => (id < limit + 20 ? added(id) + 10000 : 0));
      assertSame(await run(kernels.limited, { global: [64, 3], local: [64, 3] }, 64, limit), expected);
    }
  });
});

test('a lock and a compare-exchange loop both finish', async () => {
  const cl = await contextOn('cpu');
  const { locks, adds } = await build(
    cl,
    `kernel void locks(volatile global int *words) {
       while (atomic_cmpxchg(words, 0, 1)) {}
       words[1] += 2;
       atomic_xchg(words, 0);
     }
     kernel void adds(volatile global int *words) {
       int old;
       do old = words[2]; while (atomic_cmpxchg(words + 2, old, as_int(as_float(old) + 0.5f)) != old);
     }`,
  );
  const words = cl.buffer(Int32Array, 3);
  locks({ global: 200, timeout: 20_000 }, words);
  adds({ global: 200, timeout: 20_000 }, words);
  const result = await words.read();
  assert.deepEqual([result[0], result[1], new Float32Array(result.buffer)[2]], [0, 400, 100]);
});

test('thousands of barriers that can each be skipped', async () => {
  const cl = await contextOn('cpu');
  const turn = (k) => `if (k > ${k}) { tile[id] = v; barrier(1); v = tile[(id + 1) % 8] + ${k}; barrier(1); }`;
  const turns = Array.from({ length: 1000 }, (_, k) => turn(k)).join('\n');
  const { kernels } = await cl.build(`kernel void pass(global int *out, int k) {
    local int tile[8];
    int id = get_local_id(0), v = id;
    ${turns}
    out[id] = v;
  }`);
  const out = cl.buffer(Int32Array, 8);
  kernels.pass({ global: 8, local: 8 }, out, 603);
  assertSame(
    await out.read(),
    Array.from({ length: 8 }, (_, id) => ((id + 603) % 8) + (603 * 602) / 2),
  );
});

describeAtEachWidth('a kernel that goes down columns', (cl) => {
  test('covers its range once at each launch, first in rows and then in tiles', async () => {
    const { transpose } = await build(
      cl,
      `kernel void transpose(global uint *out, uint height) {
      uint x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
      out[(z * get_global_size(0) + x) * height + y] += x + 1000 * y + 1000000 * z + 1;
    }`,
    );
    const [width, height, depth] = [203, 75, 2];
    const out = cl.buffer(Uint32Array, width * height * depth);
    for (let launches = 1; launches <= 3; launches++) {
      transpose({ global: [width, height, depth] }, out, height);
      const term = (i) =>
        (Math.floor(i / height) % width) + 1000 * (i % height) + 1000000 * Math.floor(i / height / width) + 1;
      assertSame(
        await out.read(),
        Uint32Array.from({ length: width * height * depth }, (_, i) => launches * term(i)),
      );
    }
  });
});

describeAtEachWidth('local memory that is set up before a loop of barriers', (cl) => {
  test('is ready in the loop without a barrier of its own, as on native drivers', async () => {
    const { k } = await build(
      cl,
      `kernel void k(global int *out, int rounds, int way) {
        local int tile[64];
        int id = get_local_id(0), sum = 0;
        for (int i = 0; i < 64; i++) tile[i] = 0;
        #define ROUNDS(factor) for (int round = 0; round < rounds; round++) { \\
          tile[id] += factor * id; barrier(CLK_LOCAL_MEM_FENCE); sum += tile[63 - id]; barrier(CLK_LOCAL_MEM_FENCE); }
        if (way) ROUNDS(1) else ROUNDS(2)
        out[id] = sum;
      }`,
    );
    for (const way of [0, 1]) {
      const out = cl.buffer(Int32Array, 64);
      k({ global: 64, local: 64 }, out, 3, way);
      const expected = Array.from({ length: 64 }, (_, id) => (1 + 2 + 3) * (2 - way) * (63 - id));
      assertSame(await out.read(), expected);
    }
  });
});
