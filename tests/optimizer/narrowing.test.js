// Random 64-bit arithmetic on widened 32-bit numbers, against BigInt. NARROWING_SEEDS=first,count runs others.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Dice } from '../random/dice.js';
import { compileSource } from '../support/compiler.js';
import { describeOnEachDevice } from '../support/devices.js';

const [FIRST_SEED, SEED_COUNT] = (process.env.NARROWING_SEEDS ?? '0,4').split(',').map(Number);
const EDGES = [0, 1, 2, 31, 32, 1000, 0x7ffffffe, 0x7fffffff, 0x80000000, 0x80000001, 0xfffffffe, 0xffffffff];
const INPUT = Uint32Array.from(EDGES.flatMap((x) => EDGES.flatMap((y) => [x, y])));
const UNIFORMS = [-1n, 7n, 0xffffffffn, 0x100000001n, -0x80000000n];
const [unsigned, signed] = [(x) => BigInt.asUintN(64, x), (x) => BigInt.asIntN(64, x)];
const word = (x) => BigInt.asIntN(32, x);

/** Each term is its text, of type ulong, and its value for the inputs. */
const LEAVES = [
  ['(ulong)x', ({ x }) => x],
  ['(ulong)(int)x', ({ x }) => word(x)],
  ['(ulong)y', ({ y }) => y],
  ['(ulong)(int)y', ({ y }) => word(y)],
  ['(ulong)(x >> 1)', ({ x }) => x >> 1n],
  ['(ulong)(y & 31)', ({ y }) => y & 31n],
  ['(ulong)min(x, 0xfffffffeu)', ({ x }) => (x < 0xfffffffen ? x : 0xfffffffen)],
  ['(ulong)get_global_id(0)', ({ i }) => i],
  ['n', ({ n }) => n],
  ['(ulong)(int)n', ({ n }) => word(n)],
  ['3UL', () => 3n],
];
const OPERATIONS = [
  ...['+', '-', '*', '&', '|', '^'].map((op) => [`(A ${op} B)`, new Function('a', 'b', `return a ${op} b`)]),
  ...['<', '<=', '=='].flatMap((op) => {
    const holds = new Function('a', 'b', `return BigInt(a ${op} b)`);
    return [
      [`(ulong)(A ${op} B)`, holds],
      [`(ulong)((long)A ${op} (long)B)`, (a, b) => holds(signed(a), signed(b))],
    ];
  }),
  ['(A << B)', (a, b) => a << (b & 63n)],
  ['(A >> B)', (a, b) => a >> (b & 63n)],
  ['(ulong)((long)A >> B)', (a, b) => signed(a) >> (b & 63n)],
  ['(B ? A / B : 0)', (a, b) => b && a / b],
  ['(B ? A % B : 0)', (a, b) => b && a % b],
  [
    '(ulong)(B && A != LONG_MIN ? (long)A / (long)B : 0)',
    (a, b) => (b && a !== 1n << 63n ? signed(a) / signed(b) : 0n),
  ],
  ['min(A, B)', (a, b) => (a < b ? a : b)],
  ['max(A, B)', (a, b) => (a > b ? a : b)],
  ['(ulong)max((long)A, (long)B)', (a, b) => (signed(a) > signed(b) ? a : b)],
  ['(ulong)(uint)(x & 1 ? A : B)', (a, b, { x }) => BigInt.asUintN(32, x & 1n ? a : b)],
  ['(ulong)(int)repeat(A, B, y & 3)', (a, b, { y }) => word(a + b * (y & 3n))],
];

function randomTerm(dice, depth) {
  if (!depth) return dice.pick(LEAVES);
  const [text, operate] = dice.pick(OPERATIONS);
  const [a, b] = dice.times(2, () => randomTerm(dice, dice.below(depth)));
  const value = (inputs) => operate(unsigned(a[1](inputs)), unsigned(b[1](inputs)), inputs);
  return [text.replace(/\b[AB]\b/g, (name) => (name === 'A' ? a : b)[0]), value];
}

describeOnEachDevice('narrowed arithmetic', (cl, device) => {
  test('gives what 64 bits give', async () => {
    const items = INPUT.length / 2;
    for (let seed = FIRST_SEED; seed < FIRST_SEED + SEED_COUNT; seed++) {
      const dice = new Dice(seed);
      const terms = dice.times(device === 'cpu' ? 150 : 10, () => randomTerm(dice, 1 + dice.below(3)));
      const source = `
        __attribute__((always_inline)) ulong repeat(ulong sum, ulong step, uint count) {
          while (count--) sum += step;
          return sum;
        }
        kernel void k(global ulong *out, global const uint2 *in, ulong n) {
          uint x = in[get_global_id(0)].x, y = in[get_global_id(0)].y;
          out += get_global_id(0) * ${terms.length};
          ${terms.map(([text], k) => `out[${k}] = ${text};`).join('\n')}
        }`;
      const { kernels } = await cl.build(source, { options: '-w -wasmcl-validate' });
      const out = cl.buffer(BigUint64Array, items * terms.length);
      for (const n of UNIFORMS.map(unsigned)) {
        kernels.k({ global: items }, out, cl.buffer(INPUT), n);
        for (const [at, actual] of (await out.read()).entries()) {
          const [i, [text, value]] = [Math.floor(at / terms.length), terms[at % terms.length]];
          const inputs = { i: BigInt(i), x: BigInt(INPUT[2 * i]), y: BigInt(INPUT[2 * i + 1]), n };
          if (actual !== unsigned(value(inputs))) assert.fail(`${text} is ${actual} for ${Object.values(inputs)}`);
        }
      }
    }
  });
});

test('the usual uses of a 64-bit size_t leave no 64-bit arithmetic', async () => {
  const source = `kernel void k(global float *p, int width, uint n) {
    size_t i = get_global_id(0), row = i / width, column = i % width, at = row * width + column;
    if (i >= width || 4 * i + 3 >= n) return;
    for (size_t k = 0; k < n; k++, at += width) p[at] += p[(i << 2) + k] * i;
  }`;
  const { output } = await compileSource(source, {
    flags: ['--lp64', '--local', '64', '--emit', 'kernel'],
    sanitize: false,
  });
  assert.match(output, /udiv/);
  assert.doesNotMatch(output, /i64/);
});
