// Shapes of launch that the devices handle specially. Each takes a context, and runs in Node and in a page.
import { expect, expectValues } from './expect.js';

const counting = (length, first = 0) => Int32Array.from({ length }, (_, i) => first + i);

const ORDERED = `kernel void k(global int *a, global int *b, global const int *c) {
  size_t i = get_global_id(0);
  a[i] = 1000;
  b[i] += 5;
  a[i] += c[i];
}`;

async function manyBuffers(cl, count) {
  const indices = Array.from({ length: count }, (_, i) => i);
  const { kernels } = await cl.build(`kernel void k(${indices.map((i) => `global int *b${i}`)}) {
    size_t i = get_global_id(0);
    ${indices.map((i) => (i % 3 ? `b${i}[i] += b${i - 1}[i];` : '')).join('\n')}
  }`);
  const buffers = indices.map((i) => cl.buffer(counting(100 + ((i * 37) % 50), i)));
  // The last is a sub-buffer, of a buffer that is not otherwise passed.
  buffers[count - 1] = cl.buffer(counting(200, count - 1 - 64)).subarray(64);
  for (let launch = 0; launch < 2; launch++) kernels.k({ global: 100 }, ...buffers);
  const after = (launches, b, i) =>
    launches && b % 3 && i < 100 ? after(launches - 1, b, i) + after(launches, b - 1, i) : b + i;
  for (const b of indices) expectValues(await buffers[b].read(), (i) => after(2, b, i));
}

export const LAUNCHES = {
  async 'distinct buffers, then one buffer as several arguments'(cl) {
    const { kernels } = await cl.build(ORDERED);
    for (const [pattern, expected] of [
      [[0, 1, 2], (i) => 1000 + i],
      [[0, 0, 1], (i) => 1005 + i],
      [[0, 1, 1], (i) => 1005 + i],
      [[0, 0, 0], () => 2010],
    ]) {
      const buffers = pattern.map(() => cl.buffer(counting(77)));
      kernels.k({ global: 77 }, ...pattern.map((which) => buffers[which]));
      expectValues(await buffers[0].read(), expected);
    }
  },

  async 'sub-buffers of one buffer'(cl) {
    const { kernels } = await cl.build(ORDERED);
    const whole = cl.buffer(counting(256));
    kernels.k({ global: 64 }, whole.subarray(32, 128), whole.subarray(32, 96), whole.subarray(128));
    expectValues(await whole.read(), (i) => (i >= 32 && i < 96 ? 1005 + i + 96 : i));
  },

  async 'null buffers'(cl) {
    const { kernels } = await cl.build(`kernel void k(global const int *a, global const int *b, global int *out) {
      size_t i = get_global_id(0);
      out[i] = (a ? a[i] : -1) + (b ? b[i] : -100);
    }`);
    const [values, out] = [cl.buffer(counting(40)), cl.buffer(Int32Array, 40)];
    for (const [a, b] of [
      [values, null],
      [null, values],
      [null, null],
    ]) {
      kernels.k({ global: 40 }, a, b, out);
      expectValues(await out.read(), (i) => (a ? i : -1) + (b ? i : -100));
    }
  },

  '12 buffer arguments': (cl) => manyBuffers(cl, 12),
  '48 buffer arguments': (cl) => manyBuffers(cl, 48),

  async 'more than 65,535 work-groups in each dimension, with an offset'(cl) {
    const { kernels } = await cl.build(`kernel void k(global int *out, int d) {
      out[get_global_id(d) - 5] += get_group_id(d) + get_num_groups(d);
    }`);
    const groups = 70_001;
    for (const d of [0, 1, 2]) {
      const out = cl.buffer(Int32Array, 2 * groups);
      const along = (value, other) => [other, other, other].with(d, value);
      // The later launches are sliced by what the first one took.
      for (let launch = 0; launch < 2; launch++)
        kernels.k({ global: along(2 * groups, 1), local: along(2, 1), offset: along(5, 0) }, out, d);
      expectValues(await out.read(), (i) => 2 * ((i >> 1) + groups));
    }
  },

  async 'each work-item runs once, whatever the range'(cl) {
    const { kernels } = await cl.build(`kernel void k(global int *out) {
      out[(get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0)]++;
    }`);
    const ranges = [[1], [33], [65_537], [1, 999], [1031, 3], [257, 129], [3, 5, 301], [1, 1, 130], [70, 9, 11]];
    for (const global of ranges) {
      const count = global.reduce((a, b) => a * b);
      for (const local of [undefined, global.map(() => 1)]) {
        const out = cl.buffer(Int32Array, count + 300);
        kernels.k({ global, local }, out);
        expectValues(await out.read(), (i) => Number(i < count));
      }
    }
  },

  async 'more local sizes than the code cache holds'(cl) {
    const { kernels } = await cl.build('kernel void k(global int *out) { out[get_global_id(0)] = get_local_id(0); }');
    const out = cl.buffer(Int32Array, 120);
    for (const local of [...counting(36, 1), 1, 2, 20]) {
      kernels.k({ global: 3 * local, local }, out);
      expectValues(await out.read({ length: 3 * local }), (i) => i % local);
    }
  },

  async 'thousands of launches between writes'(cl) {
    const { kernels } = await cl.build('kernel void k(global uint *x, uint a) { x[get_global_id(0)] *= a; }');
    const x = cl.buffer(Uint32Array.of(1, 1));
    const expected = [1, 1];
    for (let i = 0; i < 3000; i++) {
      kernels.k({ global: 2 }, x, 2 * i + 1);
      for (const at of [0, 1]) expected[at] = Math.imul(expected[at], 2 * i + 1) >>> 0;
      if (i % 700 === 0) x.write(Uint32Array.of((expected[1] = i + 3)), { offset: 1 });
    }
    expectValues(await x.read(), (i) => expected[i]);
  },

  async 'private arrays of 64 KiB, across a barrier'(cl) {
    const { kernels } = await cl.build(`kernel void k(global int *out, int n) {
      int table[16384];
      for (int j = 0; j < n; j++) table[j * 41] = j * get_global_id(0);
      barrier(CLK_GLOBAL_MEM_FENCE);
      out[get_global_id(0)] = table[get_global_id(0) % n * 41];
    }`);
    const out = cl.buffer(Int32Array, 2048);
    kernels.k({ global: 2048, local: 32 }, out, 399);
    expectValues(await out.read(), (i) => (i % 399) * i);
  },

  async 'all the local memory that the device reports'(cl) {
    const { kernels } = await cl.build(`kernel void k(global int *out, local int *a, local int *b, int n) {
      for (int j = get_local_id(0); j < n; j += 64) a[j] = j, b[j] = get_group_id(0);
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = a[n - 1 - get_local_id(0)] + b[n - 1];
    }`);
    const [n, out] = [cl.device.localMemorySize / 8, cl.buffer(Int32Array, 640)];
    kernels.k({ global: 640, local: 64 }, out, cl.local(4 * n), cl.local(4 * n), n);
    expectValues(await out.read(), (i) => n - 1 - (i % 64) + (i >> 6));
  },

  async 'profiles follow one another'(cl) {
    const { kernels } = await cl.build(`kernel void k(global float *x, int n) {
      for (int j = 0; j < n; j++) x[get_global_id(0)] = sqrt(x[get_global_id(0)] + j);
    }`);
    const [queue, x] = [cl.createQueue({ profiling: true }), cl.buffer(Float32Array, 20_000)];
    const events = [
      x.write(new Float32Array(20_000), { queue }),
      ...Array.from({ length: 300 }, () => kernels.k({ global: 64, queue }, x, 1)),
      x.fill(2, { queue }),
      kernels.k({ global: 20_000, queue }, x, 300),
    ];
    await Promise.all(events);
    events.forEach(({ profile }, i) => {
      const times = [profile.queued, profile.submitted, profile.started, profile.ended];
      expect(String(times) === String(times.toSorted((a, b) => a - b)), `command ${i} has the times ${times}`);
      expect(
        !i || profile.started >= events[i - 1].profile.ended,
        `command ${i} starts before the one ahead has ended`,
      );
    });
    expect(events.at(-1).profile.duration > 0, 'a long launch took no time');
  },

  async 'a precompiled binary, before and after it is specialized'(cl) {
    const source = `kernel void k(global int *out, local int *tile, int rounds) {
      for (int round = 0; round < rounds; round++) {
        tile[get_local_id(0)] = get_global_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        out[get_global_id(0)] += tile[get_local_size(0) - 1 - get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
      }
    }`;
    const { kernels } = await cl.build((await cl.build(source)).binary());
    for (const [local, rounds] of [
      [8, 1],
      [64, cl.device.type === 'cpu' ? 20_000 : 2],
      [32, 3],
    ]) {
      const out = cl.buffer(Int32Array, 4096);
      kernels.k({ global: 4096, local }, out, cl.local(4 * local), rounds);
      expectValues(await out.read(), (i) => rounds * (i ^ (local - 1)));
    }
  },
};
