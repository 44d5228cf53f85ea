// Every integer operation and conversion that the back end builds from several instructions, against BigInt.
import { test } from 'node:test';
import { assertSame, build, describeAtEachWidth, seeded } from './widths.js';

const TYPES = [
  ['char', 8, true, Int8Array],
  ['uchar', 8, false, Uint8Array],
  ['short', 16, true, Int16Array],
  ['ushort', 16, false, Uint16Array],
  ['int', 32, true, Int32Array],
  ['uint', 32, false, Uint32Array],
  ['long', 64, true, BigInt64Array],
  ['ulong', 64, false, BigUint64Array],
].map(([name, bits, isSigned, Array]) => ({
  name,
  bits: BigInt(bits),
  isSigned,
  Array,
  wrap: (x) => (isSigned ? BigInt.asIntN(bits, x) : BigInt.asUintN(bits, x)),
  raw: (x) => BigInt.asUintN(bits, x),
  element: (x) => (bits === 64 ? x : Number(x)),
}));

const length = (x) => (x ? BigInt(x.toString(2).length) : 0n);
/** A vector's comparison gives -1 for true; `& 1` makes both kinds alike. */
const comparison = (operator, holds) => [`as_T((T)1 & (T)AS(x ${operator} y))`, (x, y) => BigInt(holds(x, y))];
const rotated = (x, y, t) => (t.raw(x) * ((1n << t.bits) + 1n)) >> (t.bits - (y & (t.bits - 1n)));
/** Going through a double would round twice. */
function nearestFloat(x) {
  if (x < 0n) return -nearestFloat(-x);
  const dropped = length(x) - 24n;
  return dropped > 0n ? ((x + (1n << (dropped - 1n)) - 1n + ((x >> dropped) & 1n)) >> dropped) << dropped : x;
}
const cannotDivide = (x, y, t) => !y || (t.isSigned && y === -1n && x === t.wrap(1n << (t.bits - 1n)));

/** A reference gives undefined where OpenCL leaves the result open. The kernel still must not trap. */
const OPERATIONS = [
  ['x * y', (x, y) => x * y],
  ['x / y', (x, y, t) => (cannotDivide(x, y, t) ? undefined : x / y)],
  ['x % y', (x, y, t) => (cannotDivide(x, y, t) ? undefined : x % y)],
  ['mul_hi(x, y)', (x, y, t) => (x * y) >> t.bits],
  [
    'as_T((U)((U)(as_U(x) & (U)((1UL << BITS / 2) - 1)) * (U)(as_U(y) >> (U)(BITS / 2))))',
    (x, y, t) => (x & ((1n << (t.bits / 2n)) - 1n)) * (t.raw(y) >> (t.bits / 2n)),
  ],
  [
    'as_T((U)((U)(as_U(x) >> (U)(BITS / 2 + 1)) * (U)(as_U(y) & (U)99)))',
    (x, y, t) => (t.raw(x) >> (t.bits / 2n + 1n)) * (y & 99n),
  ],
  ['x << (y & (T)(BITS - 1))', (x, y, t) => x << (y & (t.bits - 1n))],
  ['x >> (y & (T)(BITS - 1))', (x, y, t) => x >> (y & (t.bits - 1n))],
  ['rotate(x, y)', rotated],
  ['x << (y & (T)(BITS - 1)) | as_T((U)(as_U(x) >> (as_U((T)-y) & (U)(BITS - 1))))', rotated],
  ['min(x, y)', (x, y) => (x < y ? x : y)],
  ['max(x, y)', (x, y) => (x < y ? y : x)],
  ['clz(x)', (x, _, t) => t.bits - length(t.raw(x))],
  ['ctz(x)', (x, _, t) => (x ? length(t.raw(x & -x)) - 1n : t.bits)],
  ['popcount(x)', (x, _, t) => BigInt(t.raw(x).toString(2).replaceAll('0', '').length)],
  comparison('<', (x, y) => x < y),
  comparison('<=', (x, y) => x <= y),
  comparison('==', (x, y) => x === y),
  ['convert_T(convert_D(x) / 4.0)', (x) => BigInt(Math.trunc(Number(x) / 4))],
  [
    'convert_T(convert_F(x & (T)0x7fffffff) / 4.0f)',
    (x, _, t) => BigInt(Math.trunc(Math.fround(Number(t.wrap(x & t.wrap(0x7fffffffn)))) / 4)),
  ],
  ['convert_T(convert_F(x) / 2.0f)', (x) => nearestFloat(x) / 2n],
  ['convert_T(convert_L(x) >> 3)', (x) => BigInt.asIntN(64, x) >> 3n],
];

const COUNT = 480;
const CONSTANTS = [3n, 7n, 8n, 16n, 24n, 56n, 100n, -5n, -8n];

function operands(type, seed) {
  const random = seeded(seed);
  const edges = [0n, 1n, -1n, 2n, 31n, 32n, 1n << (type.bits - 1n), (1n << (type.bits - 1n)) - 1n];
  // These lie at and beside the middle between two floats.
  for (const bit of [52n, 53n, 62n, 63n])
    for (const beside of [-1n, 0n, 1n])
      edges.push(...[1n, -1n].map((sign) => sign * ((1n << bit) + (1n << (bit - 24n)) + beside)));
  const any = () => ((BigInt(random(2 ** 32)) << 32n) | BigInt(random(2 ** 32))) >> BigInt(random(2) * random(64));
  return Array.from({ length: COUNT }, () => type.wrap(random(2) ? any() : edges[random(edges.length)]));
}

/** The second operand is each work-item's own, one for all, or a constant. */
function secondOperands(type, lanes, ys) {
  const own = { text: 'ys[i]', value: (i) => ys[i] };
  const shared = { text: `((global ${type.name} *)ys)[${COUNT - 1}]`, value: () => ys[COUNT - 1] };
  const constants = CONSTANTS.map((constant) => ({
    text: `(${type.name})${constant}`,
    value: () => type.wrap(constant),
  }));
  return lanes === 1 ? [own, shared, ...constants] : [own, shared];
}

function kernelSource(type, lanes, seconds) {
  const suffix = lanes > 1 ? lanes : '';
  const names = { T: type.name, U: type.name.replace(/^u?/, 'u'), D: 'double', F: 'float', L: 'long' };
  const stores = seconds.flatMap(({ text }) =>
    OPERATIONS.map(([form]) => `{ T y = (T)(${text}); *out = ${form}; out += n; }`),
  );
  return `kernel void operate(global T *out, global const T *xs, global const T *ys) {
      size_t i = get_global_id(0), n = get_global_size(0);
      T x = xs[i];
      out += i;
      ${stores.join('\n')}
    }`
    .replaceAll('AS(', lanes > 1 ? 'as_T(' : '(')
    .replaceAll('as_T((T)1', '((T)1')
    .replaceAll('BITS', `${type.bits}`)
    .replaceAll(/(?<![A-Za-z])[TUDFL]\b/g, (letter) => names[letter] + suffix);
}

describeAtEachWidth('integer arithmetic', (cl, width) => {
  for (const type of TYPES) {
    for (const lanes of width === 1 ? [1, 2, 8] : [1]) {
      test(`${type.name} with ${lanes} lanes`, async () => {
        const [xs, ys] = [operands(type, 1), operands(type, 2)];
        const seconds = secondOperands(type, lanes, ys);
        const { operate } = await build(cl, kernelSource(type, lanes, seconds));
        const out = cl.buffer(type.Array, COUNT * OPERATIONS.length * seconds.length);
        operate(
          { global: COUNT / lanes },
          out,
          ...[xs, ys].map((list) => cl.buffer(type.Array.from(list, type.element))),
        );
        const actual = await out.read();
        const describe = (index) => {
          const [i, row] = [index % COUNT, Math.floor(index / COUNT)];
          const second = seconds[Math.floor(row / OPERATIONS.length)];
          return { x: xs[i], y: second.value(i), operation: OPERATIONS[row % OPERATIONS.length], second };
        };
        const expected = actual.map((value, index) => {
          const { x, y, operation } = describe(index);
          const result = operation[1](x, y, type);
          return result === undefined ? value : type.element(type.wrap(result));
        });
        assertSame(actual, expected, (index) => {
          const { x, y, operation, second } = describe(index);
          return `${operation[0]} of ${x} and ${y} from ${second.text}`;
        });
      });
    }
  }
});

describeAtEachWidth('fma', (cl) => {
  test('rounds once where a double would land halfway between two floats', async () => {
    const [root, odd] = [1 + 2 ** -12, (2 ** 22 + 1) * 2 ** -149];
    const cases = [
      [root, root, 2 ** -80, 1 + 2 ** -11 + 2 ** -23],
      [root, root, -(2 ** -80), 1 + 2 ** -11],
      [root, root, 0, 1 + 2 ** -11],
      [(1 + 2 ** -20) * 2 ** -75, (1 - 2 ** -20) * 2 ** -75, odd, odd],
      [3, 5, 7, 22],
    ].flatMap(([a, b, c, sum]) => [1, -1].map((sign) => [sign * a, b, sign * c, sign * sum]));
    const [a, b, c, sums] = [0, 1, 2, 3].map((k) => Float32Array.from(cases, (row) => row[k]));
    const source = `kernel void k(global float *a, global float *b, global float *c) {
      size_t i = get_global_id(0);
      c[i] = fma(a[i], b[i], c[i]);
    }`;
    const buffers = [a, b, c].map((values) => cl.buffer(values));
    (await build(cl, source)).k({ global: cases.length }, ...buffers);
    assertSame(await buffers[2].read(), sums);
  });
});
