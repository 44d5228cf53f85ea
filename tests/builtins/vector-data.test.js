import assert from 'node:assert/strict';
import { it } from 'node:test';
import { describeOnEachDevice } from '../support/devices.js';
import { check, someWidths, value } from './cases.js';
import { halfValue } from './halves.js';
import { Random } from './random.js';
import { FLOATS, HALF, integerType, isSubnormal, NUMBERS, range, roundTo, spell, TYPES } from './types.js';

const ITEMS = 8;
const suffix = (lanes) => (lanes > 1 ? lanes : '');

function shuffleCases(type) {
  const widths = [2, 4, 8, 16];
  return someWidths(widths.flatMap((from) => widths.map((to) => [from, to]))).flatMap(([from, to]) =>
    ['shuffle', 'shuffle2'].map((name, extra) => ({
      name,
      result: value(type, to),
      parameters: [...range(1 + extra).map(() => value(type, from)), value(integerType(type.bits, false), to)],
      reference: (...vectors) => vectors.pop().map((lane) => vectors.flat()[lane % BigInt(from << extra)]),
    })),
  );
}

/** Copies vectors that start at odd elements through each address space. */
async function checkLoadsAndStores(cl, type, lanes) {
  const [name, length] = [type.name, ITEMS * lanes];
  const { kernels } = await cl.build(`
    kernel void copy(global const ${name} *in, constant ${name} *table, global ${name} *out) {
      local ${name} shared[${length + 1}];
      ${name} own[${2 * lanes + 1}];
      size_t i = get_local_id(0);
      vstore${lanes}(i % 2 ? vload${lanes}(i, in + 1) : vload${lanes}(i, table + 1), i, shared + 1);
      barrier(CLK_LOCAL_MEM_FENCE);
      vstore${lanes}(vload${lanes}(i ^ 1, shared + 1), i % 2, own + 1);
      vstore${lanes}(vload${lanes}(i % 2, own + 1), i ^ 1, out + 3);
    }`);
  const numbers = (numbers) => type.Array.from(numbers, (x) => type.toElement(type.isFloat ? x : BigInt(x)));
  const input = numbers(range(length + 1));
  const out = cl.buffer(numbers(Array(length + 5).fill(99)));
  await kernels.copy({ global: ITEMS, local: ITEMS }, cl.buffer(input), cl.buffer(input), out);
  assert.deepEqual(await out.read(), numbers([99, 99, 99, ...range(length + 1).slice(1), 99, 99]));
}

async function checkHalfLoads(cl, form, lanes) {
  const stride = form && lanes === 3 ? 4 : lanes;
  const { kernels } = await cl.build(`
    kernel void load(global const half *in, global ${spell(TYPES.float, lanes)} *out) {
      out[get_global_id(0)] = vload${form}_half${suffix(lanes)}(get_global_id(0), in);
    }`);
  const [count, room] = [Math.floor(65536 / stride), lanes === 3 ? 4 : lanes];
  const out = cl.buffer(Float32Array, count * room);
  await kernels.load({ global: count }, cl.buffer(Uint16Array.from(range(65536))), out);
  (await out.read()).forEach((actual, place) => {
    const bits = Math.floor(place / room) * stride + (place % room);
    if (place % room < lanes) assert.equal(actual, halfValue(bits), `half ${bits}`);
  });
}

async function checkHalfStores(cl, type, form, lanes, mode) {
  const name = `vstore${form}_half${suffix(lanes)}${mode && `_${mode}`}`;
  const { kernels } = await cl.build(`
    kernel void store(global const ${spell(type, lanes)} *in, global half *out) {
      ${name}(in[get_global_id(0)], get_global_id(0), out);
    }`);
  const random = new Random(lanes);
  const nearTie = (bits) => (halfValue(bits) + halfValue(bits + random.integer(0, 1))) / 2;
  const nudged = (x) => x * (1 + random.integer(-1, 1) * 2 ** (1 - type.digits));
  const draw = () => random.pick([type.sample(random), nudged(nearTie(random.word() % 65535)), nudged(65520)]);
  const [count, room, stride] = [1024, lanes === 3 ? 4 : lanes, form && lanes === 3 ? 4 : lanes];
  const input = type.Array.from(range(count * room), draw);
  if (cl.device.type === 'gpu' && type.bits === 32) input.set(input.map((x) => (isSubnormal(x) ? 0 : x)));
  const out = cl.buffer(new Uint16Array(count * stride).fill(0x3c00));
  await kernels.store({ global: count }, cl.buffer(input), out);
  (await out.read()).forEach((bits, place) => {
    const x = place % stride < lanes ? input[Math.floor(place / stride) * room + (place % stride)] : 1;
    assert.equal(halfValue(bits), roundTo(HALF, x, mode || 'rte'), `${name} of the ${type.name} ${x}`);
  });
}

describeOnEachDevice('vector data', (cl) => {
  it('shuffles', () => check(cl, [...NUMBERS, HALF].flatMap(shuffleCases)));

  it('loads and stores vectors at any element', async () => {
    for (const type of [...NUMBERS, HALF]) {
      for (const lanes of someWidths([2, 3, 4, 8, 16])) await checkLoadsAndStores(cl, type, lanes);
    }
  });

  it('loads every half', async () => {
    await checkHalfLoads(cl, '', 1);
    for (const form of ['', 'a'])
      for (const lanes of [3, ...someWidths([2, 4, 8, 16])]) await checkHalfLoads(cl, form, lanes);
  });

  it('rounds a float to the nearest half, on and beside every tie', async () => {
    const { kernels } = await cl.build(`
      kernel void store(global const float *in, global half *out) {
        vstore_half(in[get_global_id(0)], get_global_id(0), out);
      }`);
    const cases = range(0x7c00).flatMap((bits) => {
      const tie = (halfValue(bits) + Math.min(halfValue(bits + 1), 65536)) / 2;
      return [
        [tie * (1 - 2 ** -24), bits],
        [-tie, 0x8000 + bits + (bits & 1)],
        [tie * (1 + 2 ** -23), bits + 1],
      ];
    });
    cases.push([-0, 0x8000], [2 ** -140, 0], [2 ** 115, 0x7c00], [-Infinity, 0xfc00], [NaN, 0x7e00]);
    const out = cl.buffer(Uint16Array, cases.length);
    await kernels.store({ global: cases.length }, cl.buffer(Float32Array.from(cases, ([x]) => x)), out);
    (await out.read()).forEach((bits, i) => assert.equal(bits, cases[i][1], `of ${cases[i][0]}`));
  });

  it('stores halves in each rounding mode', async () => {
    for (const type of FLOATS) {
      for (const mode of ['', 'rte', 'rtz', 'rtp', 'rtn']) {
        for (const lanes of someWidths()) await checkHalfStores(cl, type, '', lanes, mode);
      }
      for (const lanes of [3, 4]) await checkHalfStores(cl, type, 'a', lanes, 'rtz');
    }
  });
});
