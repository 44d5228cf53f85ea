import { it } from 'node:test';
import { describeOnEachDevice } from '../support/devices.js';
import { check, lanewise, value, within } from './cases.js';
import { FLOATS, HALF, integerType } from './types.js';

function commonCases(type) {
  const epsilon = 2 ** (1 - type.digits);
  const near = (ulps, expected) => within(ulps * epsilon * Math.abs(expected), expected);
  const between = (low, high, lanes) => value(type, lanes, (random) => random.between(low, high));
  const smoothstep = (low, high, x) => {
    const t = Math.min(Math.max((x - low) / (high - low), 0), 1);
    return within(8 * epsilon, t * t * (3 - 2 * t));
  };
  const withScalars = (lanes) => [
    lanewise('min', type, [between(-9, 9), between(-9, 9, lanes)], Math.min),
    lanewise('max', type, [between(-9, 9), between(-9, 9, lanes)], Math.max),
    lanewise('fmin', type, [between(-9, 9), between(-9, 9, lanes)], Math.min),
    lanewise('fmax', type, [between(-9, 9), between(-9, 9, lanes)], Math.max),
    lanewise('clamp', type, [between(-9, 9), between(-5, 0, lanes), between(0, 5, lanes)], (x, low, high) =>
      Math.min(Math.max(x, low), high),
    ),
    lanewise('mix', type, [between(-9, 9), between(-9, 9), between(0, 1, lanes)], (x, y, a) =>
      within(32 * epsilon, x + (y - x) * a),
    ),
    lanewise('step', type, [value(type, lanes), type], (edge, x) => (x < edge ? 0 : 1)),
    lanewise('smoothstep', type, [between(-5, -1, lanes), between(1, 5, lanes), between(-9, 9)], smoothstep),
  ];
  return [
    ...withScalars(undefined),
    ...withScalars(1),
    lanewise('degrees', type, [between(-9, 9)], (x) => near(2, (x * 180) / Math.PI)),
    lanewise('radians', type, [between(-900, 900)], (x) => near(2, (x * Math.PI) / 180)),
    lanewise('sign', type, [type], (x) => (Number.isNaN(x) ? 0 : Math.sign(x))),
    lanewise('mad', type, [between(1, 9), between(1, 9), between(1, 9)], (a, b, c) => near(2, a * b + c)),
    lanewise('nan', type, [integerType(type.bits, false)], () => NaN),
  ].flat();
}

function geometricCases(type, lanes, flushes) {
  const epsilon = 2 ** (1 - type.digits);
  const leastError = 2 ** (2 - type.highest) / (flushes ? epsilon : 1);
  const make = (name, resultLanes, samples, reference) => ({
    name,
    result: value(type, resultLanes),
    parameters: samples.map((sample) => value(type, lanes, sample)),
    reference,
  });
  const moderate = (random) => random.between(-9, 9);
  const extreme = (sign) => (random) => random.sign() * random.between(1, 9) * 2 ** (sign * (type.highest - 8));
  // Squares that just overflow, beside lanes that normalize to about the least normal number.
  const lopsided = (random) =>
    random.between(1, 2) * 2 ** (random.pick([1, -1]) * (type.highest / 2 + random.integer(-3, 3)));
  const odd = (random) => random.pick([0, 0, 0, 1, -Infinity, Infinity]);
  const length = (ulps, p) => [
    within(Math.hypot(...p) < Infinity ? ulps * epsilon * Math.hypot(...p) : 0, Math.hypot(...p)),
  ];
  const distance = (ulps, a, b) =>
    length(
      ulps,
      a.map((x, i) => x - b[i]),
    );
  const normalize = (ulps, p) => {
    const finite = p.every(Number.isFinite) ? p : p.map((x) => (Number.isFinite(x) ? 0 : Math.sign(x)));
    const unit = finite.map((x) => x / (Math.hypot(...finite) || 1));
    return unit.map((x) => within(ulps * epsilon * Math.max(Math.abs(x), leastError), x));
  };
  const cross = (a, b) =>
    a.map((_, i) =>
      i > 2 ? 0 : within(200 * epsilon, a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]),
    );
  const dot = (a, b) => [
    within(
      200 * lanes * epsilon,
      a.reduce((sum, x, i) => sum + x * b[i], 0),
    ),
  ];
  return [
    make('dot', 1, [moderate, moderate], dot),
    make('distance', 1, [moderate, moderate], (a, b) => distance(4, a, b)),
    [moderate, extreme(1), extreme(-1), lopsided, odd].flatMap((sample) => [
      make('length', 1, [sample], (p) => length(3, p)),
      make('normalize', lanes, [sample], (p) => normalize(3, p)),
    ]),
    lanes > 2 ? make('cross', lanes, [moderate, moderate], cross) : [],
    type.bits === 32
      ? [
          make('fast_length', 1, [moderate], (p) => length(4096, p)),
          make('fast_distance', 1, [moderate, moderate], (a, b) => distance(4096, a, b)),
          make('fast_normalize', lanes, [(random) => random.integer(-1, 1)], (p) => normalize(4096, p)),
        ]
      : [],
  ].flat();
}

describeOnEachDevice('common and geometric functions', (cl, device) => {
  for (const type of [...FLOATS, HALF]) {
    it(`common, on ${type.name}`, () => check(cl, commonCases(type)));
    it(`geometric, on ${type.name}`, () =>
      check(
        cl,
        [1, 2, 3, 4].flatMap((lanes) => geometricCases(type, lanes, device === 'gpu' && type.bits === 32)),
      ));
  }
});
