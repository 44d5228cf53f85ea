// Indices whose arithmetic wraps around on the way to an element that exists.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Dice } from '../random/dice.js';
import { describeOnEachDevice } from '../support/devices.js';

const [ITEMS, LENGTH, FORMS] = [8, 256, 12];
const TYPES = { uchar: Uint8Array, ushort: Uint16Array, uint: Uint32Array, float: Float32Array };

/** An index from `t`, an argument, and `id`, as text and as a function that leaves the wrapping to its caller. */
function randomIndex(dice) {
  const large = () => dice.pick([0x40000000, 0x7ffffff0, 0x80000000, 0xc0000004, 0xfffffff8, dice.below(2 ** 32)]);
  const [shift, factor, offset, top] = [1 + dice.below(3), dice.pick([2, 3, 4, 12]), large(), dice.below(4) * 2 ** 30];
  return dice.pick([
    { text: `(t + id) << ${shift}`, t: 2 ** 31 + 3, value: (t, id) => (t + id) << shift },
    { text: `(t << 2) + id`, t: top + 5, value: (t, id) => (t << 2) + id },
    { text: `(t + id) * 4 + 3`, t: top + 1, value: (t, id) => Math.imul(t + id, 4) + 3 },
    { text: `t + id - ${offset}u`, t: offset + 3, value: (t, id) => t + id - offset },
    { text: `t - id + ${offset}u`, t: 20 - offset, value: (t, id) => t - id + offset },
    { text: `(t + id + ${offset}u) * ${factor}`, t: 2 - offset, value: (t, id) => Math.imul(t + id + offset, factor) },
    { text: `${offset}u - t + id`, t: offset - 9, value: (t, id) => offset - t + id },
    { text: `(t - id) * -${factor}u`, t: -1, value: (t, id) => Math.imul(t - id, -factor) },
    { text: '(uchar)(t + id) % 128', t: offset | 0xfc, value: (t, id) => (t + id) & 127 },
    { text: '(short)(t + id) + 4', t: offset | 0xfffc, value: (t, id) => (((t + id) << 16) >> 16) + 4 },
  ]);
}

const kernelOf = (type, { text }, name) => `
  kernel void ${name}(global uint *out, global ${type} *stored, global const ${type} *data, uint t) {
    local ${type} tile[${LENGTH}];
    ${type} own[${LENGTH}];
    uint id = get_local_id(0);
    for (uint i = 0; i < ${LENGTH} * get_work_dim(); i++) own[i] = data[i];
    for (uint i = id; i < ${LENGTH}; i += ${ITEMS}) tile[i] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint4 read = (uint4)(data[${text}], tile[${text}], own[${text}], vload4(0, data + (${text})).w);
    vstore4(read, id, out);
    stored[${text}] = id + 1;
  }`;

describeOnEachDevice('indices that wrap around', (cl) => {
  Object.entries(TYPES).forEach(([type, Type], seed) => {
    it(`reach their ${type}`, async () => {
      const dice = new Dice(seed + 1);
      const indices = dice.times(FORMS, () => randomIndex(dice));
      const { kernels } = await cl.build(indices.map((index, i) => kernelOf(type, index, `k${i}`)).join('\n'));
      const data = Type.from({ length: LENGTH }, (_, i) => 255 - i);
      for (const [i, { text, t, value }] of indices.entries()) {
        const [out, stored] = [cl.buffer(Uint32Array, 4 * ITEMS), cl.buffer(Type, LENGTH)];
        kernels[`k${i}`]({ global: ITEMS, local: ITEMS }, out, stored, cl.buffer(data), t >>> 0);
        const places = dice.times(ITEMS, (id) => value(t, id) >>> 0);
        const expected = places.flatMap((at) => [data[at], data[at], data[at], data[at + 3]]);
        assert.deepEqual([...(await out.read())], expected, text);
        assert.deepEqual(
          await stored.read(),
          data.map((_, at) => places.indexOf(at) + 1),
          text,
        );
      }
    });
  });

  it('reach whole vectors, and follow a counter through zero', async () => {
    const { kernels } = await cl.build(`kernel void k(global float4 *out, global const float *data, uint t) {
      uint id = get_global_id(0);
      float4 sum = vload4(0, data + ((t + id) << 2));
      for (uint u = t * 4 - 14; u != t * 4 - 10; u++) sum += vload4(u + 2, data);
      out[id] = sum;
    }`);
    const out = cl.buffer(Float32Array, 4 * ITEMS);
    kernels.k({ global: ITEMS }, out, cl.buffer(Float32Array.from({ length: LENGTH }, (_, i) => i)), 0x80000003);
    const expected = Float32Array.from({ length: 4 * ITEMS }, (_, i) => 12 + i + 24 + 4 * (i % 4));
    assert.deepEqual(await out.read(), expected);
  });
});
