// What depends on the launch: the range, aliasing, the sizes of local arguments and transfers, and precompiled shaders.
import { expectEqual, randomWords } from './support.js';

const SOURCE = `
  kernel void ids(global uint *out) {
    local uint count;
    if (get_local_linear_id() == 0) count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&count);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_linear_id()] = count << 20 | get_local_size(0) << 16 | get_group_id(1) << 12 | get_global_id(0);
  }

  kernel void add(global uint *sum, global const uint *x, global const uint *y) {
    size_t i = get_global_id(0);
    sum[i] = x[i] + 1;
    if (y) sum[i] += y[i] + (x == y);
  }

  kernel void reverse(global uint *data, local uint *first, local uchar *second, uint count) {
    for (uint i = get_local_id(0); i < count; i += get_local_size(0)) first[i] = data[get_group_id(0) * count + i];
    second[get_local_id(0)] = get_local_id(0) + 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_id(0); i < count; i += get_local_size(0))
      data[get_group_id(0) * count + i] = first[count - 1 - i] + second[i % 3];
  }

  kernel void fill_behind_a_return(global uint *data, local uint *all, uint count) {
    if (get_global_id(0) >= 64) return;
    for (uint i = get_local_id(0); i < count; i += 64) all[i] = i;
    for (uint i = 0; i < get_work_dim(); i++) barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = all[count - 1 - get_global_id(0)];
  }

  kernel void sum_of_leavers(global uint *out, uint count) {
    local uint sum;
    if (get_local_id(0) == 0) sum = 0;
    for (uint i = get_global_id(0); i < count; i += get_global_size(0)) {
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = i + 1;
    }
  }

  typedef struct { uchar tag; short table[9]; long wide; } Settings;
  kernel void settings(global long *out, char small, Settings s, float4 vector) {
    size_t i = get_global_id(0);
    out[i] = s.table[i] + s.wide * s.tag + small + (long)vector.z;
  }`;

const programs = new Map();
const programOn = (cl) => programs.get(cl) ?? programs.set(cl, cl.build(SOURCE, { options: '-cl-std=CL3.0' })).get(cl);

const check = (name, run) => ({ name, run: async ({ gpu }) => run(gpu, (await programOn(gpu)).kernels) });

async function expectReversed(cl, kernels, count, local) {
  const data = randomWords(3 * count, 9);
  const buffer = cl.buffer(data);
  kernels.reverse({ global: 3 * local, local }, buffer, cl.local(Uint32Array, count), cl.local(local), count);
  const expected = data.map((_, i) => data[i - 2 * (i % count) + count - 1] + ((i % count) % 3) + 1);
  expectEqual(await buffer.read(), expected, 'data');
}

export const launchChecks = [
  check('partial groups take part in barriers', async (cl, kernels) => {
    const out = cl.buffer(Uint32Array, 19 * 7);
    kernels.ids({ global: [19, 7], local: [8, 3], offset: [100, 5] }, out);
    const expected = Uint32Array.from({ length: 19 * 7 }, (_, i) => {
      const [x, y] = [i % 19, Math.floor(i / 19)];
      const [width, height] = [x < 16 ? 8 : 3, y < 6 ? 3 : 1];
      return ((width * height) << 20) | (width << 16) | (Math.floor(y / 3) << 12) | (100 + x);
    });
    expectEqual(await out.read(), expected, 'out');
  }),

  check('one buffer three times, sub-buffers and null', async (cl, kernels) => {
    const data = randomWords(256, 3);
    const whole = cl.buffer(data);
    kernels.add({ global: 32 }, whole, whole, whole);
    kernels.add({ global: 32 }, whole.subarray(64, 96), whole.subarray(128), whole.subarray(128, 160));
    kernels.add({ global: 32 }, whole.subarray(192), whole.subarray(224), null);
    const parts = { 0: (i) => 2 * (data[i] + 1) + 1, 2: (i) => 2 * data[i + 64] + 2, 6: (i) => data[i + 32] + 1 };
    const expected = data.map((x, i) => parts[i >> 5]?.(i) ?? x);
    expectEqual(await whole.read(), expected, 'whole');
  }),

  check('items past the end of a buffer leave its last element alone', async (cl, kernels) => {
    const data = randomWords(64, 5);
    const sum = cl.buffer(Uint32Array, 40);
    kernels.add({ global: 64 }, sum, cl.buffer(data), null);
    const expected = data.slice(0, 40).map((x) => x + 1);
    expectEqual(await sum.read(), expected, 'sum');
  }),

  check('local arguments of any size', async (cl, kernels) => {
    for (const count of [5, 1000, cl.device.localMemorySize / 4 - 64]) await expectReversed(cl, kernels, count, 32);
  }),

  check('a vote fits beside local memory that fills the device', async (cl, kernels) => {
    const count = cl.device.localMemorySize / 4;
    const data = cl.buffer(Uint32Array, 64);
    kernels.fill_behind_a_return({ global: 128, local: 64 }, data, cl.local(Uint32Array, count), count);
    const expected = Uint32Array.from({ length: 64 }, (_, i) => count - 1 - i);
    expectEqual(await data.read(), expected, 'data');
  }),

  check('a barrier that only some items reach does not hang', async (cl, kernels) => {
    const out = cl.buffer(Uint32Array, 300);
    kernels.sum_of_leavers({ global: 128, local: 64 }, out, 300);
    const expected = Uint32Array.from({ length: 300 }, (_, i) => i + 1);
    expectEqual(await out.read(), expected, 'out');
  }),

  check('a struct argument is indexed at run time', async (cl, kernels) => {
    const out = cl.buffer(BigInt64Array, 9);
    const table = [1, -2, 3, -4, 5, -6, 7, -8, 30000];
    kernels.settings({ global: 9 }, out, -7, { tag: 200, table, wide: -(2n ** 40n) }, [1, 2, 100, 4]);
    const expected = table.map((x) => BigInt(x) - 200n * 2n ** 40n + 93n);
    expectEqual(await out.read(), expected, 'out');
  }),

  check('long transfers go in slices, at any offset', async (cl) => {
    const bytes = new Uint8Array(randomWords(22 << 18, 4).buffer);
    const [offset, length] = [3, 20 << 20];
    const buffer = cl.buffer(bytes);
    const before = buffer.read({ offset, length });
    buffer.write(bytes.subarray(1 << 20), { offset: 1 });
    const after = buffer.read();
    const words = ({ buffer }) => new Int32Array(buffer);
    expectEqual(words(await before), words(bytes.slice(offset, offset + length)), 'before');
    expectEqual(words(await after), words(bytes.copyWithin(1, 1 << 20)), 'after');
  }),

  check('a binary runs at several sizes', async (cl) => {
    const { kernels } = await cl.build((await programOn(cl)).binary());
    await expectReversed(cl, kernels, 77, 8);
    await expectReversed(cl, kernels, 500, 64);
  }),
];
