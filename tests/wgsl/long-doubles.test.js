// Kernels with hundreds of operations on doubles: right results, from a shader that holds few copies of each.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createContext } from 'wasmcl';
import { Dice } from '../random/dice.js';
import { contextOn } from '../support/devices.js';
import { temporaryFolder } from '../support/paths.js';
import { succeeded, wasmcl } from '../support/programs.js';

const [INPUTS, STEPS, ITEMS] = [12, 600, 16];

// A product with `two` is exact, so fusing it changes nothing.
const FORMS = Object.entries({
  'A + B': (a, b) => a + b,
  'A - B': (a, b) => a - b,
  'A * B': (a, b) => a * b,
  'A / B': (a, b) => a / b,
  '-A': (a) => -a,
  'fma(A, two, B)': (a, b) => a * 2 + b,
  'sqrt(fabs(A))': (a) => Math.sqrt(Math.abs(a)),
  'A * A - 0.75': (a) => a * a - 0.75,
});

/** Statements that compute from `input`, and now and then write to `out`, with what they should leave there. */
function randomProgram(dice) {
  const input = Float64Array.from({ length: INPUTS * ITEMS }, (_, i) => 0.5 + Math.sin(i) ** 2);
  const expected = new Float64Array(STEPS * ITEMS);
  const values = dice.times(INPUTS, (i) => input.subarray(i * ITEMS, (i + 1) * ITEMS));
  const statements = dice.times(INPUTS, (i) => `double v${i} = input[${i * ITEMS} + id];`);
  while (values.length < STEPS) {
    const count = values.length;
    const [[text, compute], a, b] = [dice.pick(FORMS), count - 1 - dice.below(INPUTS), dice.below(count)];
    const result = values[a].map((x, item) => compute(x, values[b][item]));
    if (!result.every((x) => Math.abs(x) > 1e-6 && Math.abs(x) < 1e6)) continue;
    statements.push(`double v${count} = ${text.replaceAll('A', `v${a}`).replace('B', `v${b}`)};`);
    values.push(result);
    for (let i = count - 59; values.length % 200 === 0 && i <= count; i++) {
      statements.push(`out[${i * ITEMS} + id] = v${i};`);
      expected.set(values[i], i * ITEMS);
    }
  }
  return { statements: statements.join('\n'), input, expected };
}

const { statements, input, expected } = randomProgram(new Dice(1));
const STRAIGHT = `#pragma OPENCL FP_CONTRACT OFF
  kernel void k(global const double *input, global double *out, double two) {
    int id = get_global_id(0);
    ${statements}
  }`;
const TILED = `kernel void k(global const double *a, global double *out) {
    double sums[8] = {0};
    #pragma unroll
    for (int i = 0; i < 64; i++) if (a[i] > 0) sums[i % 8] += a[i + 64];
    for (int i = 0; i < 8; i++) out[i] = sums[i];
  }`;

test('a long run of arithmetic on doubles gives what JavaScript does', async () => {
  const cl = await contextOn('gpu');
  const { kernels } = await cl.build(STRAIGHT, { options: '-wasmcl-validate' });
  const out = cl.buffer(new Float64Array(expected.length));
  kernels.k({ global: ITEMS }, cl.buffer(input), out, 2);
  assert.deepEqual(await out.read(), expected);
});

const WITH_CONSTANTS = Object.entries({
  'x * y * 0.5 + 0.0': (x, y) => x * y * 0.5 + 0,
  '0.0 + (x - y) * -4.0': (x, y) => 0 + (x - y) * -4,
  '0x1p-1000 * (x + y) * 0x1p800': (x, y) => 2 ** -1000 * (x + y) * 2 ** 800,
  'x / y * 0x1p800 * -0x1p-900': (x, y) => (x / y) * 2 ** 800 * -(2 ** -900),
  '(x * 0.0 + 0.0) * -y': (x, y) => (x * 0 + 0) * -y,
});
const SIZES = [
  0,
  5e-324,
  2 ** -1022,
  3e-308,
  2 ** -22,
  2 ** -23 * 1.9999999999999998,
  0.1,
  1,
  3,
  2 ** 224,
  1e300,
  Infinity,
];
const EDGES = [...SIZES, ...SIZES.map((size) => -size), NaN];

for (const [text, compute] of WITH_CONSTANTS) {
  test(`${text} is exact at zeros and at the ends of the range`, async () => {
    const cl = await contextOn('gpu');
    const { kernels } = await cl.build(
      `#pragma OPENCL FP_CONTRACT OFF
      kernel void k(global const double *edges, global double *out) {
        double x = edges[get_global_id(1)], y = edges[get_global_id(0)];
        out[get_global_linear_id()] = ${text};
      }`,
      { options: '-cl-std=CL3.0' },
    );
    const out = cl.buffer(new Float64Array(EDGES.length ** 2));
    kernels.k({ global: [EDGES.length, EDGES.length] }, cl.buffer(Float64Array.from(EDGES)), out);
    assert.deepEqual(
      [...(await out.read())],
      EDGES.flatMap((x) => EDGES.map((y) => compute(x, y))),
    );
  });
}

test('a long kernel in smaller groups runs each work-item once, whichever range came first', async () => {
  const environment = { WASMCL_DEVICE: 'gpu', WASMCL_GPU_LARGE_LAUNCH: '1' };
  const cl = await createContext({ device: 'gpu', environment });
  const { kernels } = await cl.build(`kernel void k(global double *out, double step) {
    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    double x = out[i];
    ${'x += step;'.repeat(20)}
    out[i] = x;
  }`);
  for (const global of [[384], [300], [1024], [64, 12], [70, 11]]) {
    const out = cl.buffer(new Float64Array(2048));
    kernels.k({ global }, out, 0.5);
    assert.deepEqual(await out.read(), new Float64Array(2048).fill(10, 0, global[0] * (global[1] ?? 1)), `${global}`);
  }
});

for (const [name, source] of Object.entries({ 'a long run': STRAIGHT, 'a loop that asks to be unrolled': TILED })) {
  test(`${name} has few copies of the addition`, async () => {
    const path = join(temporaryFolder(), 'k.cl');
    writeFileSync(path, source);
    const copies = succeeded(await wasmcl(['compile', path, '--emit', 'wgsl'])).match(
      /(?<!fn )soft_(quick_)?f(add|sub)/g,
    );
    assert.ok(copies.length <= 10, `${copies.length} copies`);
  });
}
