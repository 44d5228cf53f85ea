// Random arithmetic on bytes and shorts, in OpenCL C and in JavaScript. It is rich in what narrow lanes depend on:
// results that just fit or just do not, clamps at and beside a type's limits, and strides that pack or leave gaps.
import { seeded } from './widths.js';

export const TYPES = {
  uchar: { Array: Uint8Array, low: 0, high: 255, wrap: (x) => x & 255 },
  char: { Array: Int8Array, low: -128, high: 127, wrap: (x) => (x << 24) >> 24 },
  ushort: { Array: Uint16Array, low: 0, high: 65535, wrap: (x) => x & 65535 },
  short: { Array: Int16Array, low: -32768, high: 32767, wrap: (x) => (x << 16) >> 16 },
  int: { Array: Int32Array, low: -(2 ** 31), high: 2 ** 31 - 1, wrap: (x) => x | 0 },
};
const NARROW = ['uchar', 'uchar', 'char', 'ushort', 'short'];
const CONSTANTS = [0, 1, 2, 3, 7, 9, 15, 100, 127, 128, 255, 256, 257, 1000, 32767, 65535, -1, -128, -129];

const wrapping = (sign, work) => [(x, y) => `AS(int, AS(uint, ${x}) ${sign} AS(uint, ${y}))`, (x, y) => work(x, y) | 0];
const BINARY = [
  wrapping('+', (x, y) => x + y),
  wrapping('-', (x, y) => x - y),
  wrapping('*', Math.imul),
  wrapping('&', (x, y) => x & y),
  wrapping('|', (x, y) => x | y),
  wrapping('^', (x, y) => x ^ y),
  [(x, y) => `min(${x}, ${y})`, Math.min],
  [(x, y) => `max(${x}, ${y})`, Math.max],
  [(x, y) => `AS(int, min(AS(uint, ${x}), AS(uint, ${y})))`, (x, y) => Math.min(x >>> 0, y >>> 0) | 0],
  [(x, y) => `AS(int, abs_diff(${x}, ${y}))`, (x, y) => Math.abs(x - y) | 0],
];
const TESTS = { '<': (x, y) => x < y, '<=': (x, y) => x <= y, '==': (x, y) => x === y, '!=': (x, y) => x !== y };
const limited = (x, { low, high }) => Math.min(Math.max(x, low), high);
/** These work on the narrow type itself. */
const BUILT_INS = {
  add_sat: (x, y, type) => limited(x + y, type),
  sub_sat: (x, y, type) => limited(x - y, type),
  hadd: (x, y) => (x + y) >> 1,
  rhadd: (x, y) => (x + y + 1) >> 1,
  mul_hi: (x, y, { Array }) => Math.floor((x * y) / 2 ** (8 * Array.BYTES_PER_ELEMENT)),
};

/** An expression is its C, and a function of the inputs. */
const combine = ([text, work], ...parts) => ({
  c: text(...parts.map(({ c }) => c)),
  run: (inputs) => work(...parts.map(({ run }) => run(inputs))),
});
const constant = (value) => ({ c: `(I)(${value})`, run: () => value });

function expression(random, depth, home) {
  const pick = (list) => list[random(list.length)];
  const next = () => expression(random, depth - 1 - random(2), home);
  const name = random(3) ? home : pick(NARROW);
  const type = TYPES[name];
  if (depth <= 0) {
    const input = random(7);
    return input === 6 ? constant(pick(CONSTANTS)) : { c: `x${input % 4}`, run: (inputs) => inputs[input % 4] };
  }
  const count = pick([1, 1, 2, 4, 7, 8, 9, 15, 16]);
  const divisor = pick([3, 5, 9, 10, 255, 1000]);
  const [sign, test] = pick(Object.entries(TESTS));
  const [builtIn, work] = pick(Object.entries(BUILT_INS));
  const nearby = (limit) => constant(limit + (random(6) ? 0 : random(3) - 1));
  const choices = [
    () => combine(pick(BINARY), next(), next()),
    () => combine(pick(BINARY.slice(0, 2)), next(), next()),
    () => combine(pick(BINARY), next(), constant(pick(CONSTANTS))),
    () => combine([(x) => `(${x} >> ${count})`, (x) => x >> count], next()),
    () => combine([(x) => `AS(int, AS(uint, ${x}) >> ${count})`, (x) => (x >>> count) | 0], next()),
    () => combine([(x) => `AS(int, AS(uint, ${x}) << ${count})`, (x) => x << count], next()),
    () => combine([(x) => `(${x} >> (u & 7))`, (x) => x >> 3], next()),
    () => combine([(x) => `(${x} / ${divisor})`, (x) => (x / divisor) | 0], next()),
    () => combine([(x) => `(${x} % ${divisor})`, (x) => (x % divisor) | 0], next()),
    () => combine([(x) => `(~${x})`, (x) => ~x], next()),
    () => combine([(x) => `AS(int, abs(${x}))`, (x) => Math.abs(x) | 0], next()),
    () => combine([(x) => `TO(int, TO(${name}, ${x}))`, type.wrap], next()),
    () =>
      combine(
        BINARY[6],
        combine(BINARY[7], combine(BINARY[random(2)], next(), next()), nearby(type.low)),
        nearby(type.high),
      ),
    () => {
      const sum = combine(BINARY[0], combine(BINARY[0], next(), next()), constant(random(3)));
      return combine([(x) => `(${x} >> 1)`, (x) => x >> 1], sum);
    },
    () =>
      combine(
        [(a, b, x, y) => `(${a} ${sign} ${b} ? ${x} : ${y})`, (a, b, x, y) => (test(a, b) ? x : y)],
        next(),
        next(),
        next(),
        next(),
      ),
    () =>
      combine(
        [
          (x, y) => `TO(int, ${builtIn}(TO(${name}, ${x}), TO(${name}, ${y})))`,
          (x, y) => work(type.wrap(x), type.wrap(y), type),
        ],
        next(),
        next(),
      ),
  ];
  return pick(choices)();
}

export const ITEMS = 75;
/** The length of every buffer. */
export const LENGTH = 16 * ITEMS + 16;

/** `reference(a, b, out)` does what `k(a, b, out, ITEMS, 3)` does. */
export function narrowProgram(seed) {
  const random = seeded(seed);
  const pick = (list) => list[random(list.length)];
  const home = pick(NARROW);
  const types = [home, random(3) ? home : pick(NARROW), random(2) ? home : pick([...NARROW, 'int'])];
  const lanes = pick([1, 1, 1, 2, 3, 4, 8, 16]);
  const N = lanes > 1 ? lanes : '';
  const outputs = Array.from({ length: lanes > 1 ? 1 : pick([1, 1, 2, 3, 4, 6, 12]) }, () =>
    expression(random, 3, home),
  );
  // Both ends of a work-item's several RGB pixels.
  const pixels = lanes === 1 && pick([0, 0, 0, 6, 12]);
  const reads = [0, 1, 2, 3].map((k) => ({
    buffer: k % 2,
    stride: lanes > 1 ? 1 : pixels || pick([1, 1, 2, 3, 4, -1, -2]),
    start: pixels ? (k < 2 ? 0 : pixels - 1 - random(2)) : random(4),
  }));
  const place = ({ stride, start }) => `${stride} * i + ${start + (stride < 0 ? 2 * ITEMS : 0)}`;
  const load = (read) =>
    lanes > 1 ? `vload${N}(i, ${'ab'[read.buffer]} + ${read.start})` : `${'ab'[read.buffer]}[${place(read)}]`;
  const store = ({ c }, k) =>
    lanes > 1 ? `vstore${N}(TO(${types[2]}, ${c}), i, out);` : `out[${outputs.length} * i + ${k}] = ${c};`;
  const skips = random(3) === 0;
  const branches = lanes === 1 && random(3) === 0;
  const source = `
    #define I int${N}
    #define TO(T, x) convert_##T${N && `##${N}`}(x)
    #define AS(T, x) as_##T${N && `##${N}`}(x)
    kernel void k(global const ${types[0]} *a, global const ${types[1]} *b, global ${types[2]} *out, int n, int u) {
      int i = get_global_id(0);
      if (i >= n${skips ? ' || a[i] % 4 == 1' : ''}) return;
      ${reads.map((read, k) => `I x${k} = TO(int, ${load(read)});`).join('\n      ')}
      ${branches ? 'if (x0 < x1) x3 = a[i + 9] + b[i + 7];' : ''}
      ${outputs.map(store).join('\n      ')}
    }`;
  function reference(a, b, out) {
    for (let i = 0; i < ITEMS; i++) {
      for (let lane = 0; lane < lanes && !(skips && a[i] % 4 === 1); lane++) {
        const inputs = reads.map(
          ({ buffer, stride, start }) =>
            [a, b][buffer][stride * i * lanes + lane + start + (stride < 0 ? 2 * ITEMS : 0)],
        );
        if (branches && inputs[0] < inputs[1]) inputs[3] = a[i + 9] + b[i + 7];
        outputs.forEach(({ run }, k) => (out[(outputs.length * i + k) * lanes + lane] = run(inputs)));
      }
    }
  }
  return { source, types: types.map((name) => TYPES[name]), reference };
}

/** Half of the values are at or beside the type's limits, or near 0. */
export function narrowValues(type, seed) {
  const random = seeded(seed);
  const special = () => [type.low + random(2), type.high - random(2), random(5) - 2][random(3)];
  return type.Array.from({ length: LENGTH }, () => (random(2) ? special() : random(65536)));
}
