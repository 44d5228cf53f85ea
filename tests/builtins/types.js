// OpenCL's scalar types, and values of them to test with. Integers are BigInts.
import { halfBits, halfValue } from './halves.js';
import { FORMATS, randomValue, specialValues } from './ulp/arguments.js';

function integer(name, bits, isSigned, Array) {
  const wrap = (x) => (isSigned ? BigInt.asIntN(bits, x) : BigInt.asUintN(bits, x));
  const min = isSigned ? -(1n << BigInt(bits - 1)) : 0n;
  const max = wrap(min - 1n);
  const power = (random) => 1n << BigInt(random.integer(0, bits - 1));
  const anyBits = (random) => random.bits(BigUint64Array, 1)[0];
  const draw = (random) =>
    random.pick([
      () => random.pick([0n, 1n, 2n, -1n, min, min + 1n, max, max - 1n]),
      () => BigInt(random.sign()) * (power(random) + BigInt(random.integer(-1, 1))),
      // Beside the ties of conversions to float and to double.
      () =>
        BigInt(random.sign()) *
        (power(random) * ((1n << random.pick([24n, 53n])) + 1n) + BigInt(random.integer(-1, 1))),
      () => anyBits(random) % power(random),
      () => anyBits(random),
    ])();
  return {
    ...{ name, bits, isSigned, Array, min, max, wrap },
    clamp: (x) => (x < min ? min : x > max ? max : x),
    toElement: bits === 64 ? wrap : (x) => Number(wrap(x)),
    fromElement: BigInt,
    sample: (random) => wrap(draw(random)),
  };
}

function floating(name, bits) {
  const format = FORMATS[name];
  const specials = specialValues(format);
  const nearLimit = (random) =>
    random.sign() * 2 ** random.pick([7, 8, 15, 16, 31, 32, 63, 64]) + random.integer(-4, 4) / 2;
  const draw = (random) =>
    random.pick([() => random.pick(specials), nearLimit, () => randomValue(random, format)])(random);
  return {
    ...{ name, bits, isFloat: true, ...format },
    wrap: format.round,
    toElement: Number,
    fromElement: Number,
    sample: (random) => format.round(draw(random)),
  };
}

export const TYPES = Object.fromEntries(
  [
    integer('char', 8, true, Int8Array),
    integer('uchar', 8, false, Uint8Array),
    integer('short', 16, true, Int16Array),
    integer('ushort', 16, false, Uint16Array),
    integer('int', 32, true, Int32Array),
    integer('uint', 32, false, Uint32Array),
    integer('long', 64, true, BigInt64Array),
    integer('ulong', 64, false, BigUint64Array),
    floating('float', 32),
    floating('double', 64),
  ].map((type) => [type.name, type]),
);
export const NUMBERS = Object.values(TYPES);
export const INTEGERS = NUMBERS.filter((type) => !type.isFloat);
export const FLOATS = NUMBERS.filter((type) => type.isFloat);
export const WIDTHS = [1, 2, 3, 4, 8, 16];

export const integerType = (bits, isSigned) =>
  INTEGERS.find((type) => type.bits === bits && type.isSigned === isSigned);
export const spell = (type, lanes) => type.name + (lanes > 1 ? lanes : '');
export const range = (length) => Array.from({ length }, (_, index) => index);
export const isSubnormal = (x) => x !== 0 && Math.abs(x) < 2 ** -126;

/** Rounds a number or a BigInt to a binary format, in exact arithmetic. `mode` is rte, rtz, rtp or rtn. */
export function roundTo({ digits, lowest, highest }, x, mode) {
  if (typeof x === 'number' && (x === 0 || !Number.isFinite(x))) return x;
  let exponent = 0;
  let whole = x < 0 ? -x : x;
  for (; typeof whole === 'number' && !Number.isInteger(whole); exponent--) whole *= 2;
  const dropped = Math.max(BigInt(whole).toString(2).length - digits, lowest - exponent, 0);
  const unit = 1n << BigInt(dropped);
  const [kept, rest] = [BigInt(whole) / unit, BigInt(whole) % unit];
  const isAway = mode === (x < 0 ? 'rtn' : 'rtp');
  const goesUp = mode === 'rte' ? 2n * rest + (kept & 1n) > unit : isAway && rest > 0n;
  const magnitude = Number(kept + BigInt(goesUp)) * 2 ** (exponent + dropped);
  const overflow = mode === 'rte' || isAway ? Infinity : (2 - 2 ** (1 - digits)) * 2 ** (highest - 1);
  return (x < 0 ? -1 : 1) * (magnitude < 2 ** highest ? magnitude : overflow);
}

/** Apart from the other types, as Node 20 has no array of them: the elements are their bits. */
export const HALF = {
  ...floating('half', 16),
  Array: Uint16Array,
  toElement: halfBits,
  fromElement: halfValue,
};
