// Arithmetic on halves is correctly rounded, and moving them changes no bit. Their built-ins are tested with the others.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { openCheckoutPage } from '../support/browser.js';
import { describeOnEachDevice, DEVICES } from '../support/devices.js';
import { ALL_HALVES, halfBits, nearestHalf } from './halves.js';
import { Random } from './random.js';
import { HALF, range, roundTo, spell } from './types.js';

const COUNT = 65536;
const EVERY = Uint16Array.from(range(COUNT));
const random = new Random(16);
/** Each half meets any other, one near it, or one with few bits, which makes ties. */
const SECOND = EVERY.map((bits) =>
  random.pick([random.word(), bits + random.integer(-2048, 2048), random.word() & 0xff00]),
);
/** Half of these all but cancel the product of the other two. */
const THIRD = EVERY.map((bits, i) =>
  i % 2 ? random.word() : halfBits(-ALL_HALVES[bits] * ALL_HALVES[SECOND[i]]) + random.integer(-1, 1),
);

function fused(x, y, z) {
  if (!Number.isFinite(x * y + z) || x * y + z === 0) return x * y + z;
  const exact = BigInt(x * y * 2 ** 48) + BigInt(z * 2 ** 48);
  return roundTo({ ...HALF, lowest: HALF.lowest + 48, highest: HALF.highest + 48 }, exact, 'rte') / 2 ** 48;
}

// A double has digits enough to round each of these as the exact result would.
const EXPRESSIONS = {
  'x + y': (x, y) => x + y,
  'x - y': (x, y) => x - y,
  'x * y': (x, y) => x * y,
  'x / y': (x, y) => x / y,
  'sqrt(x)': Math.sqrt,
  'fma(x, y, z)': fused,
  '-(x / y) * fabs(z + x)': (x, y, z) => -nearestHalf(x / y) * Math.abs(nearestHalf(z + x)),
  'x / 0x1p-20h': (x) => x * 2 ** 20,
  'x / 0x1p13h': (x) => x / 2 ** 13,
};
const SCALAR_EXPRESSIONS = {
  'x * 0.75': (x) => x * 0.75,
  'x * 0.1': (x) => x * 0.1,
  'x * 0.1f': (x) => Math.fround(x * Math.fround(0.1)),
  '(double)x * y + z': fused,
  '(half)(int)(i - 32768) + (half)(i & 2047)': (x, y, z, i) => nearestHalf(i - 32768) + (i & 2047),
  '({ half sum = x; for (uint k = 0; k < i % 5; k++) sum = k == 2 ? z : sum + y; sum; })': (x, y, z, i) =>
    range(i % 5).reduce((sum, k) => (k === 2 ? z : nearestHalf(sum + y)), x),
};

async function checkExpressions(cl, expressions, lanes, options = '') {
  const [type, wide] = [spell(HALF, lanes), spell({ name: 'float' }, lanes)];
  const statements = Object.keys(expressions).map(
    (text, k) => `wide[i + ${(k * COUNT) / lanes}] = convert_${wide}(out[i + ${(k * COUNT) / lanes}] = ${text});`,
  );
  const { kernels } = await cl.build(
    `kernel void k(global ${type} *xs, global ${type} *ys, global ${type} *zs, global ${type} *out, global ${wide} *wide) {
      uint i = get_global_id(0);
      ${type} x = xs[i], y = ys[i], z = zs[i];
      ${statements.join('\n')}
    }`,
    { options: `-wasmcl-validate ${options}` },
  );
  const outputs = [Uint16Array, Float32Array].map((Type) => cl.buffer(Type, COUNT * statements.length));
  await kernels.k({ global: COUNT / lanes }, ...[EVERY, SECOND, THIRD].map((each) => cl.buffer(each)), ...outputs);
  const [stored, widened] = await Promise.all(outputs.map((buffer) => buffer.read()));
  Object.entries(expressions).forEach(([text, reference], k) => {
    for (let i = 0; i < COUNT; i++) {
      const operands = [i, SECOND[i], THIRD[i]].map((bits) => ALL_HALVES[bits]);
      const expected = nearestHalf(reference(...operands, i));
      const actual = [ALL_HALVES[stored[k * COUNT + i]], widened[k * COUNT + i]];
      if (!actual.every((x) => Object.is(x, expected)))
        assert.fail(`${text} of ${operands}: ${actual}, not ${expected}`);
    }
  });
}

describeOnEachDevice('half', (cl, device) => {
  it('rounds each operation', () => checkExpressions(cl, { ...EXPRESSIONS, ...SCALAR_EXPRESSIONS }, 1));
  it('rounds each operation on vectors', () => checkExpressions(cl, EXPRESSIONS, 4));
  it('rounds alike without the optimizer', () => checkExpressions(cl, EXPRESSIONS, 2, '-cl-opt-disable'));

  it('rounds alike in a checked build', () =>
    checkExpressions(cl, { 'x * y': EXPRESSIONS['x * y'] }, 2, '-wasmcl-check'));

  it('keeps every bit of what is only moved', async () => {
    const { kernels } = await cl.build(
      `__attribute__((noinline)) half2 swapped(half2 pair) { return pair.yx; }
      kernel void k(global const half *in, global half4 *out, int never) {
        size_t i = get_global_id(0);
        half own[3] = {1, in[i], 2}, carried = in[i];
        for (int k = 0; k < never; k++) carried *= carried;
        out[i] = (half4)(swapped((half2)(-in[i], own[never + 1])), never ? in[i] + 1 : fabs(in[i]), carried);
      }`,
      { options: '-wasmcl-validate' },
    );
    const out = cl.buffer(Uint16Array, 4 * COUNT);
    await kernels.k({ global: COUNT }, cl.buffer(EVERY), out, 0);
    const expected = Uint16Array.from(range(COUNT).flatMap((bits) => [bits, bits ^ 0x8000, bits & 0x7fff, bits]));
    assert.equal(
      (await out.read()).findIndex((bits, i) => bits !== expected[i]),
      -1,
    );
  });

  it('folds constants as it computes', async () => {
    const picked = range(400).map(() => random.word() % 0x7c00);
    const cases = picked.flatMap((bits, i) => {
      const [x, y] = [ALL_HALVES[bits], ALL_HALVES[picked.at(i - 1)]];
      const tie = (x + Math.min(ALL_HALVES[bits + 1], 65536)) / 2;
      const operator = '+-*/'[i % 4];
      return [
        [`${x.toExponential()}h ${operator} ${y.toExponential()}h`, EXPRESSIONS[`x ${operator} y`](x, y)],
        [`-${tie.toExponential()}`, -tie],
      ];
    });
    const { kernels } = await cl.build(`
      constant half table[] = {${cases.map(([text]) => text)}};
      kernel void k(global half *out) { out[get_global_id(0)] = table[get_global_id(0)]; }`);
    const out = cl.buffer(Uint16Array, cases.length);
    await kernels.k({ global: cases.length }, out);
    assert.deepEqual(
      await out.read(),
      Uint16Array.from(cases, ([, x]) => halfBits(x)),
    );
  });

  it('takes arguments, and reads and writes images', async () => {
    const { kernels } = await cl.build(`
      typedef struct { char tag; half scale; } S;
      kernel void k(read_only image2d_t from, write_only image2d_t to, sampler_t sampler, half a, half4 b, S s) {
        half4 both = read_imageh(from, (int2)(0, 0)) + read_imageh(from, sampler, (float2)(1.5f, 0.5f));
        write_imageh(to, (int2)(0, 0), both * a + b * s.scale);
      }`);
    const data = Float32Array.of(1, 2, 3, 4, 0.5, 0.25, 2049, -8);
    const from = cl.image({ width: 2, height: 1, channels: 'rgba', type: 'float32', data });
    const to = cl.image({ width: 1, height: 1, channels: 'rgba', type: 'float16' });
    await kernels.k({ global: 1 }, from, to, cl.sampler(), -2, [1, 2, 8, 0.5], { tag: 1, scale: 0.5 });
    assert.deepEqual(
      [...(await to.read())].map((bits) => ALL_HALVES[bits]),
      [-2.5, -3.5, -4100, 8.25],
    );
  });

  it('leaves its names to a program that does not enable the extension', async () => {
    const { kernels } = await cl.build(
      `typedef ushort2 half2;
      enum { HALF_MAX = 7 };
      constant float M_PI_H = 3;
      int as_half(int x) { return x + 1; }
      float convert_half(float x) { return x * 2; }
      kernel void k(global float *out, int n) {
        half2 pair = (half2)(HALF_MAX, 1);
        vstore4((float4)(pair.x + M_PI_H, as_half(n), convert_half(n), sqrt(n * n)), 0, out);
      }`,
      { options: '-Werror -cl-fp32-correctly-rounded-divide-sqrt' },
    );
    const out = cl.buffer(Float32Array, 4);
    await kernels.k({ global: 1 }, out, 4001);
    assert.deepEqual([...(await out.read())], [10, 4002, 8002, 4001]);
  });

  it('is advertised', () => assert.ok(cl.device.extensions.includes('cl_khr_fp16'), device));
});

for (const device of DEVICES) {
  it(`a kernel takes and gives a Float16Array, in a browser that has it (${device})`, async () => {
    const page = await openCheckoutPage();
    const result = await page.evaluate(async (device) => {
      const cl = await (await import('wasmcl')).createContext({ device });
      const { kernels } = await cl.build('kernel void k(global half2 *p, half2 a) { p[get_global_id(0)] *= a; }');
      const halves = cl.buffer(Float16Array.of(1.5, 683, -2, 30000));
      await kernels.k({ global: 2 }, halves, Float16Array.of(0.5, 3));
      const read = await halves.read();
      return `${read.constructor.name} ${read}`;
    }, device);
    assert.equal(result, 'Float16Array 0.75,2048,-1,Infinity');
    await page.close();
  });
}
