// The values of piglit's arguments: text into bytes, and results against what is expected.

function halfToNumber(bits) {
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1024 + fraction : fraction) * 2 ** (Math.max(exponent, 1) - 25);
}

function numberToHalf(number) {
  if (Number.isNaN(number)) return 0x7e00;
  const sign = number < 0 || Object.is(number, -0) ? 0x8000 : 0;
  if (Math.abs(number) >= 65520) return sign | 0x7c00;
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(number))), -14);
  const steps = Math.abs(number) * 2 ** (10 - exponent);
  const rounded = steps % 1 === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps);
  return sign | (((exponent + 14) << 10) + rounded);
}

export function parseReal(word) {
  const [, minus, digits] = /^(?:(-)|\+?)(.*)$/.exec(word.toLowerCase());
  const hex = /^0x([\da-f]*)\.?([\da-f]*)(?:p([-+]?\d+))?$/.exec(digits);
  let number = digits.startsWith('inf') ? Infinity : Number(digits);
  if (hex) number = (Number(`0x${hex[1]}${hex[2]}`) / 16 ** hex[2].length) * 2 ** Number(hex[3] ?? 0);
  if (Number.isNaN(number) && digits !== 'nan') throw new Error(`"${word}" is not a number`);
  return minus ? -number : number;
}

/** As strtoll reads with base 0. */
function parseInteger(word) {
  const [, minus, digits] = /^(?:(-)|\+?)(.*)$/.exec(word);
  const magnitude = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  return minus ? -magnitude : magnitude;
}

const integer = (Storage) => ({
  Storage,
  parse: (word) =>
    Storage.BYTES_PER_ELEMENT === 8 ? parseInteger(word) : Number(BigInt.asIntN(32, parseInteger(word))),
  decode: BigInt,
});
const real = (Storage, precision, minExponent, parse = parseReal, decode = Number) => ({
  Storage,
  parse,
  decode,
  /** The gap between numbers of this type, at `value`. */
  ulp: (value) => 2 ** (Math.max(Math.floor(Math.log2(Math.abs(value))), minExponent) - precision + 1),
});

const SCALARS = {
  char: integer(Int8Array),
  uchar: integer(Uint8Array),
  short: integer(Int16Array),
  ushort: integer(Uint16Array),
  int: integer(Int32Array),
  uint: integer(Uint32Array),
  long: integer(BigInt64Array),
  ulong: integer(BigUint64Array),
  half: real(Uint16Array, 11, -14, (word) => numberToHalf(parseReal(word)), halfToNumber),
  float: real(Float32Array, 24, -126),
  double: real(Float64Array, 53, -1022),
};

export function parseType(name) {
  const [, scalar, lanes = '1'] = /^([a-z]+)(2|3|4|8|16)?$/.exec(name) ?? [];
  if (!Object.hasOwn(SCALARS, scalar)) throw new Error(`"${name}" is not a type`);
  const stride = lanes === '3' ? 4 : Number(lanes);
  return { ...SCALARS[scalar], lanes: Number(lanes), stride, size: stride * SCALARS[scalar].Storage.BYTES_PER_ELEMENT };
}

/** `count` elements of a type, from `words`, which repeat if they are fewer. */
export function encode(type, count, words) {
  const numbers = words.map(type.parse);
  const array = new type.Storage(count * type.stride);
  for (let i = 0; i < count * type.lanes; i++)
    array[Math.floor(i / type.lanes) * type.stride + (i % type.lanes)] = numbers[i % numbers.length];
  return Buffer.from(array.buffer);
}

function isClose(type, got, expected, { amount, inUlps }) {
  if (!type.ulp) return (got > expected ? got - expected : expected - got) <= amount;
  if (got === expected || (Number.isNaN(got) && Number.isNaN(expected))) return true;
  return Number.isFinite(expected) && Math.abs(got - expected) <= amount * (inUlps ? type.ulp(expected) : 1);
}

/** Describes the first element of `bytes` that is not as the output argument expects, if any. */
export function findMismatch({ type, bytes: expectedBytes, tolerance }, bytes, isExcused) {
  if (bytes.length !== expectedBytes.length) return `${bytes.length} bytes came back, not ${expectedBytes.length}`;
  const [got, expected] = [bytes, expectedBytes].map((each) => new type.Storage(Uint8Array.from(each).buffer));
  for (let i = 0; i < expected.length; i++) {
    const [actual, wanted] = [type.decode(got[i]), type.decode(expected[i])];
    if (type.ulp && isExcused?.(actual, wanted)) continue;
    if (i % type.stride < type.lanes && !isClose(type, actual, wanted, tolerance))
      return `element ${i} is ${actual}, not ${wanted}`;
  }
}
