import assert from 'node:assert/strict';
import { it } from 'node:test';
import { describeOnEachDevice } from '../support/devices.js';
import { check, lanewise, someWidths, value, within } from './cases.js';
import { FLOATS, HALF, TYPES } from './types.js';
import { FUNCTIONS } from './ulp/functions.js';
import { buildJudge, measure } from './ulp/measure.js';

const judge = buildJudge();

/** A software GPU is slow to compile emulated doubles, so these stand for the rest there. */
const GPU_DOUBLES = ['exp', 'log', 'sin', 'sqrt', 'fma', 'fmod'];

const APPROXIMATE = {
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  exp: Math.exp,
  exp2: (x) => 2 ** x,
  exp10: (x) => 10 ** x,
  log: Math.log,
  log2: Math.log2,
  log10: Math.log10,
  sqrt: Math.sqrt,
  rsqrt: (x) => x ** -0.5,
  powr: Math.pow,
};

function approximateCases(prefix, references) {
  return Object.entries(references).flatMap(([name, reference]) => {
    const parameters = Array(reference.length).fill(value(TYPES.float, undefined, (random) => random.between(0.1, 1)));
    return lanewise(prefix + name, TYPES.float, parameters, (x, y) => within(2 ** -9, reference(x, y)));
  });
}

/** The accuracy of scalars is measured above, so vectors only have to put each lane in its place. */
function vectorCases(type) {
  const real = value(type, undefined, (random) => random.between(0.1, 9));
  const whole = (lanes) => value(TYPES.int, lanes, (random) => BigInt(random.integer(-5, 5)));
  const near = (expected) => within(2 ** (6 - type.digits) * Math.abs(expected), expected);
  const widths = () => someWidths([2, 3, 4]);
  return [
    lanewise('exp', type, [real], (x) => near(Math.exp(x)), widths()),
    lanewise('atan2', type, [real, real], (y, x) => near(Math.atan2(y, x)), widths()),
    lanewise('fma', type, [real, real, real], (a, b, c) => near(a * b + c)),
    lanewise('ldexp', type, [real, whole()], (x, n) => x * 2 ** Number(n), widths()),
    lanewise('ldexp', type, [real, whole(1)], (x, n) => x * 2 ** Number(n), widths()),
    lanewise('ilogb', TYPES.int, [real], (x) => BigInt(Math.floor(Math.log2(x)))),
    lanewise('EXPONENT', TYPES.int, [real], (x) => BigInt(Math.floor(Math.log2(x)) + 1), [4]),
    lanewise('WHOLE', type, [real], Math.floor),
  ].flat();
}

const SECOND_RESULTS = `
  #define EXPONENT(x) ({ int4 exponent; frexp(x, &exponent); exponent; })
  #define WHOLE(x) ({ typeof((x) + (x)) whole; fract(x, &whole); whole; })
`;

describeOnEachDevice('math functions', (cl, device) => {
  for (const definition of FUNCTIONS) {
    for (const [type, limit] of Object.entries(definition.limits)) {
      const isSampledOut = device === 'gpu' && type === 'double' && !GPU_DOUBLES.includes(definition.name);
      if (isSampledOut && !process.env.WASMCL_TEST_ALL) continue;
      it(`${definition.name} on ${type} is within ${limit} ULP`, async () => {
        const { error, where } = await measure(cl, judge, definition, type, { count: 4000 });
        assert.ok(error <= limit, `${error} ULP: ${where}`);
      });
    }
  }

  for (const type of [...FLOATS, HALF])
    it(`takes vectors of ${type.name}`, () => check(cl, vectorCases(type), SECOND_RESULTS));

  it('has native forms', () =>
    check(cl, approximateCases('native_', { ...APPROXIMATE, recip: (x) => 1 / x, divide: (x, y) => x / y })));

  it('stays close under -cl-fast-relaxed-math', () =>
    check(cl, approximateCases('', { ...APPROXIMATE, pow: Math.pow }), '', '-cl-fast-relaxed-math'));
});
