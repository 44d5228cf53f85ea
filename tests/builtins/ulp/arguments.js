// Arguments for a math function: every combination of special values, then seeded numbers from where errors hide.
import { ALL_HALVES, nearestHalf } from '../halves.js';
import { Random } from '../random.js';

export const FORMATS = {
  half: { Array: Float32Array, round: nearestHalf, digits: 11, lowest: -24, highest: 16 },
  float: { Array: Float32Array, round: Math.fround, digits: 24, lowest: -149, highest: 128 },
  double: { Array: Float64Array, round: Number, digits: 53, lowest: -1074, highest: 1024 },
};

/** The numbers that lie nearest to a multiple of pi/2. */
const HARD_ANGLES = [16367173 * 2 ** 72, 6381956970095103 * 2 ** 797];
const INTEGERS = [0, 1, 2, 3, 4, 127, 128, 150, 300, 1024, 2100, 2 ** 24 + 1, 2 ** 31 - 1].flatMap((n) => [n, -n]);

export function specialValues({ digits, lowest, highest }) {
  const epsilon = 2 ** (1 - digits);
  const normal = 2 ** (lowest + digits - 1);
  const extremes = [2 ** lowest, normal - 2 ** lowest, normal, (2 - epsilon) * 2 ** (highest - 1), Infinity];
  const nearOne = [0.5 - epsilon / 4, 0.5, 1 - epsilon / 2, 1, 1 + epsilon, 1.5, 2, 2.5, 3];
  return [NaN, ...[0, ...extremes, ...nearOne, 1 / epsilon + 1, 2 / epsilon].flatMap((x) => [x, -x])];
}

export function randomValue(random, { digits, lowest, highest }) {
  const scaled = (low, high) => random.sign() * random.between(1, 2) * 2 ** random.integer(low, high - 1);
  const near = (x) => x * (1 + scaled(-digits - 2, -2));
  switch (random.integer(0, 9)) {
    case 0:
    case 1:
      return scaled(lowest, highest);
    case 2:
      return scaled(-digits - 4, digits + 4);
    case 3:
      return random.between(-1, 1);
    case 4:
      return random.between(-1.06, 1.06) * highest * random.pick([1, Math.LN2, 0.3]);
    case 5:
      return near(random.sign());
    case 6:
      return near(random.integer(-80, 80) / 2);
    case 7:
      return (Math.round(scaled(0, 24)) * Math.PI) / 2;
    default:
      return scaled(-2, 5);
  }
}

/** Chooses the last argument to suit the others, so that the result is neither 0 nor infinite, or cancels. */
function related(random, format, reference, x, y) {
  const { digits, lowest, highest } = format;
  const nudge = 1 + random.integer(-4, 4) * 2 ** random.integer(-digits, 0);
  if (reference === 'fma')
    return random.pick([-1, -1, 1]) * x * y * nudge * 2 ** random.pick([0, 0, 1, digits, -digits]);
  if (reference.startsWith('pow')) return random.between(lowest, highest) / Math.log2(Math.abs(x));
  if (reference === 'ldexp') return random.between(lowest - 2, highest + 2) - Math.log2(Math.abs(x));
  return random.pick([x * nudge, x / random.integer(1, 999), x * random.between(-4, 4)]);
}

/** The arrays x, y, z and n. They hold about `count` random cases after the special ones. */
export function argumentsFor({ call, reference, domain = () => true }, type, count) {
  const format = FORMATS[type];
  const random = new Random(count);
  const takesInteger = /\bn\b/.test(call);
  const arity = call.match(/\b[xyzn]\b/g).length;
  const specials = specialValues(format);
  const rows = [];
  const add = (x, y = 0, z = 0) => domain(x, y) && rows.push([x, y, z]);
  for (const x of type === 'half' ? (arity > 1 ? specials : ALL_HALVES) : [...specials, ...HARD_ANGLES]) {
    for (const y of takesInteger ? [...INTEGERS, -(2 ** 31)] : arity > 1 ? specials : [0]) {
      for (const z of arity > 2 ? specials : [0]) add(x, y, z);
    }
  }
  // Short significands make exact results and ties.
  const shortened = (x) => x * (2 ** (format.digits >> 1) + 1);
  const value = () => {
    const x = randomValue(random, format);
    return format.round(
      random.word() % 8 ? x : format.round(shortened(x)) - format.round(format.round(shortened(x)) - x),
    );
  };
  for (let i = 0; i < count; i++) {
    const row = Array.from({ length: arity }, value);
    if (arity > 1 && i % 2) row[arity - 1] = related(random, format, reference, ...row);
    if (reference === 'pow' && row[0] < 0 && i % 8) row[1] = Math.round(row[1]);
    add(...row.map((x, place) => (takesInteger && place ? x : format.round(x))));
  }
  const [x, y, z] = [0, 1, 2].map((place) => format.Array.from(rows, (row) => row[place]));
  return { x, y, z, n: Int32Array.from(rows, (row) => row[1]), takesInteger };
}
