import { it } from 'node:test';
import { describeOnEachDevice } from '../support/devices.js';
import { check, lanewise, someWidths, value } from './cases.js';
import { FLOATS, HALF, INTEGERS, integerType, NUMBERS, TYPES } from './types.js';

const predicates = (type) => ({
  isequal: (x, y) => x === y,
  isnotequal: (x, y) => x !== y,
  isgreater: (x, y) => x > y,
  isgreaterequal: (x, y) => x >= y,
  isless: (x, y) => x < y,
  islessequal: (x, y) => x <= y,
  islessgreater: (x, y) => x < y || x > y,
  isordered: (x, y) => x <= y || x > y,
  isunordered: (x, y) => Number.isNaN(x) || Number.isNaN(y),
  isfinite: Number.isFinite,
  isinf: (x) => Math.abs(x) === Infinity,
  isnan: Number.isNaN,
  isnormal: (x) => Number.isFinite(x) && Math.abs(x) >= 2 ** (type.lowest + type.digits - 1),
  signbit: (x) => x < 0 || Object.is(x, -0),
});

/** Truth is an int 1 from scalars, and -1 of the operands' width from vectors. */
function predicateCases(type) {
  return Object.entries(predicates(type)).flatMap(([name, holds]) =>
    [1, ...someWidths([2, 3, 4, 8, 16])].flatMap((lanes) => {
      const [result, truth] = lanes > 1 ? [integerType(type.bits, true), -1n] : [TYPES.int, 1n];
      const reference = (x, y) => (name === 'signbit' && Number.isNaN(x) ? undefined : holds(x, y) ? truth : 0n);
      return lanewise(name, result, Array(holds.length).fill(type), reference, [lanes]);
    }),
  );
}

function selectCases(type) {
  const signed = integerType(type.bits, true);
  return [signed, integerType(type.bits, false)].flatMap((mask) =>
    [1, ...someWidths([2, 3, 4, 8, 16])].flatMap((lanes) => {
      const reference = (a, b, c) => ((lanes > 1 ? signed.wrap(c) < 0n : c !== 0n) ? b : a);
      return lanewise('select', type, [type, type, mask], reference, [lanes]);
    }),
  );
}

function bitselectCases(type) {
  const bits = (x) => (type.isFloat ? new BigUint64Array(type.Array.of(type.toElement(x), 0, 0, 0).buffer)[0] : x);
  const number = (x) => (type.isFloat ? type.fromElement(new type.Array(BigUint64Array.of(x).buffer)[0]) : x);
  const reference = (a, b, c) =>
    [a, b, c].some(Number.isNaN) ? undefined : number((bits(a) & ~bits(c)) | (bits(b) & bits(c)));
  return lanewise('bitselect', type, [type, type, type], reference);
}

function anyAndAllCases(type) {
  return [1, 2, 3, 4, 8, 16].flatMap((lanes) =>
    Object.entries({ any: 'some', all: 'every' }).map(([name, method]) => {
      const isRare = (random) => random.integer(0, lanes) === 0;
      const sample = (random) =>
        (type.sample(random) & type.max) + (isRare(random) === (name === 'any') ? type.min : 0n);
      const reference = (x) => [BigInt(x[method]((lane) => lane < 0n))];
      return { name, result: value(TYPES.int, 1), parameters: [value(type, lanes, sample)], reference };
    }),
  );
}

describeOnEachDevice('relational functions', (cl) => {
  it('compares and classifies', () => check(cl, [...FLOATS, HALF].flatMap(predicateCases)));
  it('selects lanes', () => check(cl, [...NUMBERS, HALF].flatMap(selectCases)));
  it('selects bits', () => check(cl, [...NUMBERS, HALF].flatMap(bitselectCases)));
  it('finds any and all', () => check(cl, INTEGERS.filter((type) => type.isSigned).flatMap(anyAndAllCases)));
});
