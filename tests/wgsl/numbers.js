// Soft doubles, 64-bit and small integers, and the floats that WGSL does not promise, against JavaScript's own.
import { expectEqual, randomWords } from './support.js';

const COUNT = 1 << 15;
const randomLongs = (seed) => new BigUint64Array(randomWords(2 * COUNT, seed).buffer);

/** Every pair of `edges` comes first; `make(i, operand)` gives the rest. */
function operands(Type, edges, make) {
  const pairs = edges.length ** 2;
  const pick = [(i) => i, (i) => Math.floor(i / edges.length), (i) => Math.floor((i * 7) / 3)];
  return pick.map((index, k) =>
    Type.from({ length: COUNT }, (_, i) => (i < pairs ? edges[index(i) % edges.length] : make(i, k))),
  );
}

/** Integers of every length, some with long runs of ones or zeros. */
function integers(Type) {
  const random = [1, 2, 3, 4].map(randomLongs);
  const bits = BigInt(Type.BYTES_PER_ELEMENT * 8);
  const powers = [0n, 7n, 8n, 15n, 16n, 31n, 32n, 33n, 63n].map((shift) => 1n << shift);
  const edges = powers.flatMap((power) => [power - 1n, power, power + 1n, -power]);
  const values = operands(BigInt64Array, edges, (i, k) => {
    const shape = random[3][i] >> BigInt(16 * k);
    const value = BigInt.asUintN(Number(bits), random[k][i]) >> (shape % bits);
    return [value, -value, value << ((shape >> 8n) % bits), ~(value << ((shape >> 8n) % bits))][(shape >> 6n) & 3n];
  });
  return values.map((longs) => Type.from(longs, (x) => (bits === 64n ? x : Number(BigInt.asIntN(32, x)))));
}

/** Any bits; close exponents; few significant bits, for ties and cancellation; and near both ends of the range. */
function doubles() {
  const positive = [0, 5e-324, 2.225073858507201e-308, 2 ** -1022, 2 ** -150, 2 ** -149, 0.49999999999999994, 0.5, 1];
  positive.push(1 + 2 ** -52, 1.5, 2.5, 3, 2 ** 52 - 0.5, 2 ** 52 + 1, 2 ** 128 - 2 ** 103, Number.MAX_VALUE, Infinity);
  const random = [5, 6, 7, 8].map(randomLongs);
  const bits = new BigUint64Array(1);
  const number = new Float64Array(bits.buffer);
  return operands(Float64Array, [...positive, ...positive.map((x) => -x), NaN], (i, k) => {
    const shape = random[3][i] >> BigInt(16 * k);
    const exponent = [shape & 2047n, 993n + (shape & 63n), 1022n + (shape & 3n), k === 1 ? 1020n : shape & 31n][i & 3];
    const zeros = i & 4 ? (shape >> 10n) % 53n : 0n;
    bits[0] = (((random[k][i] & 0x800fffffffffffffn) >> zeros) << zeros) | (exponent << 52n);
    return number[0];
  });
}

/** A finite double as a multiple of 2^-1074. */
function exactly(x) {
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(x)).buffer);
  const exponent = bits >> 52n;
  const magnitude = exponent ? ((bits & (2n ** 52n - 1n)) | (2n ** 52n)) << (exponent - 1n) : bits;
  return x < 0 ? -magnitude : magnitude;
}

/** Drops the lowest `drop` bits of a magnitude, rounding to nearest even. */
function roundOff(magnitude, drop) {
  return drop > 0n ? (magnitude + (1n << (drop - 1n)) - 1n + ((magnitude >> drop) & 1n)) >> drop : magnitude;
}

const bitLength = (x) => BigInt(x ? x.toString(2).length : 0);
const larger = (x, y) => (x > y ? x : y);

function fma(x, y, z) {
  if (!Number.isFinite(x) || !Number.isFinite(y) || x === 0 || y === 0) return x * y + z;
  if (!Number.isFinite(z)) return z;
  const sum = exactly(x) * exactly(y) + (exactly(z) << 1074n);
  const magnitude = sum < 0n ? -sum : sum;
  const drop = larger(bitLength(magnitude) - 53n, 1074n);
  const bits = ((drop - 1074n) << 52n) + roundOff(magnitude, drop);
  const [result] = bits >= 0x7ffn << 52n ? [Infinity] : new Float64Array(BigUint64Array.of(bits).buffer);
  return sum < 0n ? -result : result;
}

function toFloat(x) {
  const magnitude = x < 0n ? -x : x;
  const drop = larger(bitLength(magnitude) - 24n, 0n);
  return Number(roundOff(magnitude, drop) << drop) * (x < 0n ? -1 : 1);
}

function withLowWordFlipped(x, y) {
  const numbers = Float64Array.of(x, y);
  const words = new Uint32Array(numbers.buffer);
  words[0] ^= words[2];
  return numbers[0];
}

const rint = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
const fmin = (x, y) => (y < x || Number.isNaN(x) ? y : x);
const fmax = (x, y) => (y > x || Number.isNaN(x) ? y : x);

const COMPARISONS = {
  '(x < y) + 2 * (x <= y) + 4 * (x == y) + 8 * (x != y)': (x, y) =>
    (x < y) + 2 * (x <= y) + 4 * (x === y) + 8 * (x !== y),
};

const DOUBLE_FORMULAS = {
  ...COMPARISONS,
  'x + y': (x, y) => x + y,
  'x - y': (x, y) => x - y,
  'x - as_double(as_ulong(x) ^ (uint)as_ulong(y))': (x, y) => x - withLowWordFlipped(x, y),
  'x * y': (x, y) => x * y,
  'x / y': (x, y) => x / y,
  'fma(x, y, z)': fma,
  'fma(x, y, -(x * y))': (x, y) => fma(x, y, -(x * y)),
  'sqrt(x)': Math.sqrt,
  'sqrt(x * x)': (x) => Math.sqrt(x * x),
  'floor(x)': Math.floor,
  'ceil(x)': Math.ceil,
  'trunc(x)': Math.trunc,
  'rint(x)': rint,
  '-fabs(x)': (x) => -Math.abs(x),
  'fmin(x, y) + 0': (x, y) => fmin(x, y) + 0,
  'fmax(x, y) + 0': (x, y) => fmax(x, y) + 0,
  '(float)x': Math.fround,
  '(float)(x * 0x1p-130)': (x) => Math.fround(x * 2 ** -130),
  '(double)as_float((uint)as_ulong(x))': (x) => new Float32Array(Float64Array.of(x).buffer)[0],
  'fabs(x) < 0x1p63 ? (long)x : 0': (x) => (Math.abs(x) < 2 ** 63 ? Math.trunc(x) + 0 : 0),
  'fabs(x) < 0x1p32 ? (uint)fabs(x) : 0': (x) => (Math.abs(x) < 2 ** 32 ? Math.trunc(Math.abs(x)) : 0),
};

const ONE_MORE = 1 + 2 ** -52;

/** A result that goes straight into another operation never takes the form that it has in memory. */
const CHAINED_FORMULAS = {
  '(x + y) - z': (x, y, z) => x + y - z,
  '(x - y) + (x - y)': (x, y) => x - y + (x - y),
  '-(x * y) + x * z': (x, y, z) => -(x * y) + x * z,
  'x * y * z': (x, y, z) => x * y * z,
  '(x + z) / (y * 0x1.0000000000001p0)': (x, y, z) => (x + z) / (y * ONE_MORE),
  'x / y * y': (x, y) => (x / y) * y,
  'sqrt(x - y) * sqrt(fabs(x / z))': (x, y, z) => Math.sqrt(x - y) * Math.sqrt(Math.abs(x / z)),
  '(x + y < z) + 2 * (x * y <= z) + 4 * (x + y == x) + 8 * (x - y != -y)': (x, y, z) =>
    (x + y < z) + 2 * (x * y <= z) + 4 * (x + y === x) + 8 * (x - y !== -y),
  'fmin(x * y, z) + fmax(x, y - z) + 0': (x, y, z) => fmin(x * y, z) + fmax(x, y - z) + 0,
  'x < y ? x * z : y': (x, y, z) => (x < y ? x * z : y),
  'horner(x, y, z, 3)': (x, y, z) => ((x * y + z) * y + z) * y + z,
  'as_ulong(x < y ? x + y : as_double(0xfff4000000000000 | as_ulong(z) >> 15)) >> 32': (x, y, z) => {
    const high = (number) => new Uint32Array(Float64Array.of(number).buffer)[1];
    return x < y && !Number.isNaN(x + y) ? high(x + y) : x < y ? 0x7ff80000 : (0xfff40000 | (high(z) >>> 15)) >>> 0;
  },
};

function longRun(x, y, z) {
  for (let i = 0; i < 10; i++) [x, y, z] = [fmin(y - x, 1e9), -fmax(z * 1.25, -1e9), Math.abs(x) / y + z];
  return x;
}

/** How many operations a kernel has decides how they are compiled. */
const chained = Object.entries(CHAINED_FORMULAS);
const CHAINED_KERNELS = {
  'in a small kernel': chained.slice(0, 4),
  'in a long run': [
    [
      `${'('.repeat(7)}x${' * y + z)'.repeat(7)}`,
      (x, y, z) =>
        Array(7)
          .fill()
          .reduce((sum) => sum * y + z, x),
    ],
  ],
  'in short runs': chained.slice(0, 7),
  'through comparisons and loops': chained.slice(7),
  'from tables': [...chained, ['long_run(x, y, z)', longRun]],
};

const CHAINED_HELPERS = `#pragma OPENCL FP_CONTRACT OFF
  __attribute__((noinline)) double horner(double x, double y, double z, int n) {
    #pragma unroll 1
    while (n--) x = x * y + z;
    return x;
  }
  double long_run(double x, double y, double z) {
    double t;
    #pragma unroll 1
    for (int i = 0; i < 2; i++) { ${'t = fabs(x) / y + z; x = fmin(y - x, 1e9); y = -fmax(z * 1.25, -1e9); z = t;'.repeat(5)} }
    return x;
  }`;

const FLOAT_FORMULAS = {
  ...COMPARISONS,
  'isnan(x) + 2 * isinf(x) + 4 * (x != x) + 8 * (x == INFINITY)': (x) =>
    5 * Number.isNaN(x) + 2 * (Math.abs(x) === Infinity) + 8 * (x === Infinity),
  'x > 1 ? INFINITY : x < -1 ? NAN : -FLT_MAX': (x) => (x > 1 ? Infinity : x < -1 ? NaN : 2 ** 104 - 2 ** 128),
  'fmin(x, y)': fmin,
  'fmax(x, y)': fmax,
  'fmax(x, 2.0f)': (x) => fmax(x, 2),
  'fmax(fmin(x, 1.0f), 0.0f)': (x) => fmax(fmin(x, 1), 0),
  'fmin(fmax(x, 0.0f), 1.0f)': (x) => fmin(fmax(x, 0), 1),
  'fmax(fmin(y, 4.0f), 0.5f)': (x, y) => fmax(fmin(y, 4), 0.5),
  'x < y ? x : y': (x, y) => (x < y ? x : y),
  'x <= y ? y : x': (x, y) => (x <= y ? y : x),
  'x < 0 ? 0 : x > 1 ? 1 : x': (x) => (x < 0 ? 0 : x > 1 ? 1 : x),
  'z > 2 ? z : 2': (x, y, z) => (z > 2 ? z : 2),
  'convert_int_sat(x)': (x) => Math.fround(Math.min(Math.max(Math.trunc(x) || 0, -(2 ** 31)), 2 ** 31 - 1)),
};

const add = (x, y) => Math.fround(x + y);
const times = (x, y) => Math.fround(x * y);
const isNegative = (x) => x < 0 || Object.is(x, -0);
const highPart = (x) => add(times(4097, x), -add(times(4097, x), -x));

/** A driver that takes floats for real numbers gets each wrong for an infinity, a NaN or a zero's sign. */
const IDENTITY_FORMULAS = {
  '-(y - x)': (x, y) => -(y - x),
  '-(y + 1.5f)': (x, y) => -add(y, 1.5),
  '-mad(y, 2.0f, 3.0f)': (x, y) => -add(times(y, 2), 3),
  'x * 0.0f': (x) => x * 0,
  'x * -0.0f': (x) => x * -0,
  'x + 0.0f': (x) => x + 0,
  '0.0f - x': (x) => 0 - x,
  'x - x': (x) => x - x,
  '-x + x': (x) => -x + x,
  '-(x - y)': (x, y) => -(x - y),
  '-(y + z)': (x, y, z) => -(y + z),
  'isnan(x / x)': (x) => Number.isNaN(x / x),
  'isnan(0.0f / x)': (x) => Number.isNaN(0 / x),
  'mad(x, 0.0f, y)': (x, y) => x * 0 + y,
  'mad(x, -2.0f, 0.0f)': (x) => times(x, -2) + 0,
  'signbit(y) * x': (x, y) => isNegative(y) * x,
  '(signbit(y) ? 1.0f : 0.0f) * x': (x, y) => isNegative(y) * x,
  'x + INFINITY': (x) => x + Infinity,
  'isinf(x * 0x1p100f * 0x1p-100f)': (x) => Math.abs(times(x, 2 ** 100)) === Infinity,
  'isnan(x - y) + 2 * isinf(x + y) + 4 * isfinite(x * y)': (x, y) =>
    Number.isNaN(x - y) + 2 * (Math.abs(add(x, y)) === Infinity) + 4 * Number.isFinite(times(x, y)),
};

/** Only of zeros, infinities and NaN, where each result is exact. */
const SPECIAL_FORMULAS = Object.fromEntries(
  ['sin', 'cos', 'tan', 'exp', 'expm1', 'log', 'log2', 'log1p', 'sinh', 'cosh', 'tanh', 'asin', 'asinh', 'cbrt'].map(
    (name) => [`${name}(x)`, Math[name]],
  ),
);

/** A driver that regroups sums gives 0, or x, for each. */
const ROUNDING_FORMULAS = {
  '(x + y) - x - y': (x, y) => add(add(add(x, y), -x), -y),
  '(x - ((x + y) - ((x + y) - x))) + (y - ((x + y) - x))': (x, y) => {
    const part = add(add(x, y), -x);
    return add(add(x, -add(add(x, y), -part)), add(y, -part));
  },
  'z - (z - x) + y': (x, y, z) => add(add(z, -add(z, -x)), y),
  '(x + 0x1.8p23f) - 0x1.8p23f': (x) => add(add(x, 3 << 22), -(3 << 22)),
  '((x + y) + z) - x': (x, y, z) => add(add(add(x, y), z), -x),
  '(y + 0x1p20f) + 0.01f': (x, y) => add(add(y, 2 ** 20), Math.fround(0.01)),
  'x - high_part(x)': (x) => add(x, -highPart(x)),
  'product_error(x, y)': (x, y) => x * y - times(x, y),
  'difference(x + z, x)': (x, y, z) => add(add(x, z), -x),
  'sum(y, z) - y': (x, y, z) => add(add(y, z), -y),
  'sum_error(x + y, x, y)': (x, y) => add(add(add(x, y), -x), -y),
};

const ROUNDING_HELPERS = `
  float high_part(float x) { float c = 4097 * x; return c - (c - x); }
  float product_error(float x, float y) {
    float p = x * y, xh = high_part(x), xl = x - xh, yh = high_part(y), yl = y - yh;
    return ((xh * yh - p) + xh * yl + xl * yh) + xl * yl;
  }
  __attribute__((noinline)) float sum(float x, float y) { return x + y; }
  __attribute__((noinline)) float difference(float x, float y) { return x - y; }
  __attribute__((noinline)) float sum_error(float sum, float x, float y) { return sum - x - y; }`;

function integerFormulas(bits, isSigned) {
  const [width, T] = [BigInt(bits), `(T)`];
  const unsigned = (x) => BigInt.asUintN(bits, x);
  const wrap = (x) => (isSigned ? BigInt.asIntN(bits, x) : unsigned(x));
  const count = (y) => unsigned(y) % width;
  const canDivide = `y && ${isSigned ? 'y != -1' : 'y'}`;
  const formulas = {
    'x + y - z': (x, y, z) => x + y - z,
    [`${T}(x * (ulong)y)`]: (x, y) => x * y,
    [`${canDivide} ? x / y : 0`]: (x, y) => (y && y !== -1n ? x / y : 0n),
    [`${canDivide} ? x % y : 0`]: (x, y) => (y && y !== -1n ? x % y : 0n),
    'x / 7': (x) => x / 7n,
    'mul_hi(x, y)': (x, y) => (x * y) >> width,
    '((T2)(x) << (T2)(y)).x': (x, y) => x << count(y),
    '((T2)(x) >> (T2)(y)).x': (x, y) => x >> count(y),
    'rotate(x, y)': (x, y) => (x << count(y)) | (unsigned(x) >> (width - count(y))),
    'min(x, y) ^ ~max(y, z)': (x, y, z) => (x < y ? x : y) ^ ~larger(y, z),
    // NVIDIA's driver for Hopper loses a negation that it can see in these.
    'max(x, max(y, (T)-z))': (x, y, z) => larger(x, larger(y, wrap(-z))),
    'min(z, min((T)-(x - y), (T)(x - y)))': (x, y, z) => -larger(-z, larger(-wrap(y - x), -wrap(x - y))),
    'max(y, max((T)~x, (T)(z * -1)))': (x, y, z) => larger(y, larger(wrap(~x), wrap(-z))),
    'min(x, min(y, (T)(~z + 1)))': (x, y, z) => -larger(-x, larger(-y, -wrap(-z))),
    'max(z, (T)abs((T)(x - y)))': (x, y, z) => larger(z, wrap(larger(wrap(x - y), -wrap(x - y)))),
    'clz(x)': (x) => width - bitLength(unsigned(x)),
    'ctz(x)': (x) => (x ? bitLength(x & -x) - 1n : width),
    'popcount(x)': (x) => BigInt(unsigned(x).toString(2).replaceAll('0', '').length),
    [Object.keys(COMPARISONS)[0]]: (x, y) => BigInt(Object.values(COMPARISONS)[0](x, y)),
    'as_ulong((double)x) >> (64 - 8 * sizeof x)': (x) =>
      new BigUint64Array(Float64Array.of(Number(x)).buffer)[0] >> (64n - width),
    'as_uint((float)x)': (x) => BigInt(new Uint32Array(Float32Array.of(toFloat(x)).buffer)[0]),
  };
  for (const shift of [1, bits / 2, bits - 1]) formulas[`x >> ${shift}`] = (x) => x >> BigInt(shift);
  if (bits === 64) return formulas;
  const onNumbers = (formula) => (x, y, z) => Number(BigInt.asIntN(32, formula(BigInt(x), BigInt(y), BigInt(z))));
  return Object.fromEntries(Object.entries(formulas).map(([text, formula]) => [text, onNumbers(formula)]));
}

/** A kernel that computes each formula, over x, y and z of the type. */
export const sourceOf = (type, texts, length, preamble = '') => `${preamble}
  typedef ${type} T; typedef ${type}2 T2;
  kernel void compute(global T *out, global const T *xs, global const T *ys, global const T *zs) {
    size_t i = get_global_id(0);
    T x = xs[i], y = ys[i], z = zs[i];
    ${texts.map((text, k) => `out[${k * length} + i] = ${text};`).join('\n')}
  }`;

const formulaCheck = ({ name, type = 'float', makeOperands, formulas, preamble, options = '' }) => ({
  name,
  async run({ gpu }) {
    const inputs = makeOperands();
    const [texts, Type, length] = [Object.keys(formulas), inputs[0].constructor, inputs[0].length];
    const source = sourceOf(type, texts, length, preamble);
    const { kernels } = await gpu.build(source, { options: `-cl-std=CL3.0 -wasmcl-validate ${options}` });
    const out = gpu.buffer(Type, texts.length * length);
    await kernels.compute({ global: length }, out, ...inputs.map((data) => gpu.buffer(data)));
    const actual = await out.read();
    texts.forEach((text, k) => {
      const expected = inputs[0].map((x, i) => formulas[text](x, inputs[1][i], inputs[2][i]));
      const describe = (i) => `${text} of ${inputs.map((data) => data[i]).join(', ')}`;
      expectEqual(actual.subarray(k * length, (k + 1) * length), expected, describe);
    });
  },
});

const FLOATS = [NaN, Infinity, -Infinity, 0, 1, -1.5, 2.5, 2 ** 31, -(2 ** 31), 2 ** 127, -(2 ** -126)];
const INTEGER_TYPES = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  long: BigInt64Array,
  ulong: BigUint64Array,
};

const pairsOf = (edges) => () => operands(Float32Array, edges, () => 0).map((data) => data.slice(0, edges.length ** 2));

/** Any bits, and significands of few bits, for exact results. */
function floats() {
  const edges = [0, -0, 2 ** -149, 2 ** -127, 2 ** -126, 1, 41, -3, 2 - 2 ** -23, 2 ** 128 - 2 ** 104, Infinity, NaN];
  const random = [1, 2, 3].map((seed) => randomWords(COUNT, seed).map((word, i) => (i & 1 ? word : word & ~0xfffff)));
  return operands(Float32Array, edges, (i, k) => new Float32Array(random[k].buffer)[i]);
}

export const FLOAT_CASES = [
  {
    name: 'NaN and infinity in floats',
    makeOperands: () => operands(Float32Array, FLOATS, (i, k) => i - 5000 * k).map((data) => data.slice(0, 256)),
    formulas: FLOAT_FORMULAS,
    comparesNan: true,
  },
  {
    name: 'floats are not simplified as real numbers are',
    makeOperands: pairsOf([NaN, Infinity, -Infinity, 0, -0, 1, -1.5, 2 ** 127]),
    formulas: IDENTITY_FORMULAS,
  },
  {
    name: 'math functions of special values',
    makeOperands: pairsOf([NaN, Infinity, -Infinity, 0, -0]),
    formulas: SPECIAL_FORMULAS,
  },
  {
    name: 'compensated arithmetic keeps its rounding errors',
    makeOperands: () =>
      [1, 2, 3].map((k) => Float32Array.from(randomWords(256, k), (word) => (word | 1) / 100 ** (k + 2))),
    formulas: ROUNDING_FORMULAS,
    preamble: ROUNDING_HELPERS,
  },
  {
    name: 'products are rounded where contraction is off',
    makeOperands: () => [1, 2, 3].map((k) => Float32Array.from(randomWords(256, k), (word) => 1 + word / 2 ** 32)),
    formulas: { 'x * y - z': (x, y, z) => add(times(x, y), -z), 'z + -(x * x)': (x, y, z) => add(z, -times(x, x)) },
    preamble: '#pragma OPENCL FP_CONTRACT OFF',
  },
];

export const numberChecks = [
  { name: 'doubles are correctly rounded', type: 'double', makeOperands: doubles, formulas: DOUBLE_FORMULAS },
  ...Object.entries(CHAINED_KERNELS).map(([how, formulas]) => ({
    name: `doubles stay exact from one operation to the next, ${how}`,
    type: 'double',
    makeOperands: doubles,
    formulas: Object.fromEntries(formulas),
    preamble: CHAINED_HELPERS,
  })),
  ...FLOAT_CASES,
  {
    name: 'division and square roots of floats are correctly rounded on request',
    makeOperands: floats,
    formulas: {
      'x / y': (x, y) => x / y,
      'x / 3': (x) => x / 3,
      'sqrt(x)': Math.sqrt,
      'sqrt((T2)z).y': (x, y, z) => Math.sqrt(z),
    },
    options: '-cl-fp32-correctly-rounded-divide-sqrt',
  },
  ...Object.entries(INTEGER_TYPES).map(([type, Type]) => ({
    name: `arithmetic on ${type}`,
    type,
    makeOperands: () => integers(Type).map((data) => (Type.BYTES_PER_ELEMENT === 8 ? data : data.slice(0, 4096))),
    formulas: integerFormulas(8 * Type.BYTES_PER_ELEMENT, !type.startsWith('u')),
  })),
].map(formulaCheck);
