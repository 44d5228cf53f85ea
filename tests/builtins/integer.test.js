import { it } from 'node:test';
import { describeOnEachDevice } from '../support/devices.js';
import { check, lanewise, someWidths, value } from './cases.js';
import { INTEGERS, integerType, range, TYPES } from './types.js';

const magnitude = (x) => (x < 0n ? -x : x);
const least = (x, y) => (y < x ? y : x);
const most = (x, y) => (y > x ? y : x);

function bitFieldCases(type) {
  const size = () =>
    value(TYPES.uint, 1, (random) =>
      BigInt(random.pick([0, type.bits, ...range(9).map(() => random.integer(0, (type.bits * 3) / 4))])),
    );
  const ifInside = (offset, count, result) => (offset + count <= type.bits ? result : undefined);
  const extract = (wrap) => (x, offset, count) => ifInside(offset, count, wrap(Number(count), x >> offset));
  const insert = (x, y, offset, count) =>
    ifInside(offset, count, x ^ (BigInt.asUintN(Number(count), (x >> offset) ^ y) << offset));
  return [
    lanewise('bitfield_insert', type, [type, type, size(), size()], insert),
    lanewise('bitfield_extract_signed', integerType(type.bits, true), [type, size(), size()], extract(BigInt.asIntN)),
    lanewise(
      'bitfield_extract_unsigned',
      integerType(type.bits, false),
      [type, size(), size()],
      extract(BigInt.asUintN),
    ),
  ].flat();
}

function casesFor(type) {
  const bits = BigInt(type.bits);
  const unsigned = integerType(type.bits, false);
  const digits = (x) => unsigned.wrap(x).toString(2).padStart(type.bits, '0');
  const clamp = (x, low, high) => (low > high ? undefined : least(most(x, low), high));
  const references = {
    add_sat: (x, y) => type.clamp(x + y),
    sub_sat: (x, y) => type.clamp(x - y),
    hadd: (x, y) => (x + y) >> 1n,
    rhadd: (x, y) => (x + y + 1n) >> 1n,
    mul_hi: (x, y) => (x * y) >> bits,
    mad_hi: (x, y, z) => ((x * y) >> bits) + z,
    mad_sat: (x, y, z) => type.clamp(x * y + z),
    clz: (x) => BigInt(/^0*/.exec(digits(x))[0].length),
    ctz: (x) => BigInt(/0*$/.exec(digits(x))[0].length),
    popcount: (x) => BigInt(digits(x).replaceAll('0', '').length),
    rotate: (x, y) => (BigInt(`0b${digits(x).repeat(2)}`) << (y & (bits - 1n))) >> bits,
    bit_reverse: (x) => BigInt(`0b${[...digits(x)].reverse().join('')}`),
    min: least,
    max: most,
    clamp,
  };
  const scalar = () => value(type, 1);
  const wide = integerType(2 * type.bits, type.isSigned);
  return [
    Object.entries(references).flatMap(([name, reference]) =>
      lanewise(name, type, Array(reference.length).fill(type), reference, [...new Set([1, ...someWidths()])]),
    ),
    bitFieldCases(type),
    lanewise('abs', unsigned, [type], magnitude),
    lanewise('abs_diff', unsigned, [type, type], (x, y) => magnitude(x - y)),
    lanewise('min', type, [type, scalar()], least),
    lanewise('max', type, [type, scalar()], most),
    lanewise('clamp', type, [type, scalar(), scalar()], clamp),
    wide ? lanewise('upsample', wide, [type, unsigned], (high, low) => (high << bits) | low) : [],
  ].flat();
}

describeOnEachDevice('integer functions', (cl) => {
  for (const type of INTEGERS) it(type.name, () => check(cl, casesFor(type)));

  it('takes dot products of bytes', () => {
    const cases = ['uu', 'ss', 'us', 'su'].flatMap((signs) => {
      const result = signs === 'uu' ? TYPES.uint : TYPES.int;
      const bytes = (word, side) =>
        range(4).map((i) => integerType(8, signs[side] === 's').wrap(word >> BigInt(8 * i)));
      const dot = (a, b) => bytes(a, 0).reduce((sum, x, i) => sum + x * bytes(b, 1)[i], 0n);
      const [suffix, words] = [`4x8packed_${signs}_${result.name}`, [TYPES.uint, TYPES.uint]];
      return [
        ...lanewise(`dot_${suffix}`, result, words, dot, [1]),
        ...lanewise(`dot_acc_sat_${suffix}`, result, [...words, result], (a, b, c) => result.clamp(dot(a, b) + c), [1]),
      ];
    });
    return check(cl, cases);
  });

  it('multiplies 24 bits', () => {
    const cases = [TYPES.int, TYPES.uint].flatMap((type) => {
      const short = value(type, undefined, (random) => type.sample(random) >> 8n);
      return [
        ...lanewise('mul24', type, [short, short], (x, y) => x * y),
        ...lanewise('mad24', type, [short, short, type], (x, y, z) => x * y + z),
      ];
    });
    return check(cl, cases);
  });
});
