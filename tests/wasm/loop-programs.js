// Random loops of a single work-item, in OpenCL C and in JavaScript: some that may run several iterations at a time,
// and many that nearly may, since one iteration reads or overwrites what another stores.
import { seeded } from './widths.js';

export const LENGTH = 1024;
const TYPES = { int: Int32Array, short: Int16Array, uchar: Uint8Array, char: Int8Array };

/** Each takes the running value and a term. The last two are no reductions. */
const UPDATES = [
  ['R = ADD(R, T)', 'R = ADD(R, T)', 'R = SUB(R, T)', 'R = min(R, T)', 'R = max(R, T)', 'R ^= T', 'R |= T', 'R &= T'],
  ['if (X > Y) R = ADD(R, T)', 'if (X < Y) R++', 'R = X == 3 ? R : max(R, T)', 'R = ADD(max(R, X), Y)'],
  ['R = SUB(T, R)', 'R = ADD(MUL(R, 3), T)'],
];
const TERMS = [
  'X',
  'X',
  'MUL(X, Y)',
  'MUL(SUB(X, Y), SUB(X, Y))',
  'ADD(X, i)',
  'max(X, Y)',
  'ADD(MUL(X, 5), Y) >> 2',
  'j',
];
/** Each counts `i` through n values or fewer, between 0 and 100. */
const HEADS = [
  'i = 0; i < n; i++',
  'i = 0; i < n; i++',
  'i = 3; i <= n; i++',
  'i = 1; i < n; i += 2',
  'i = n; i > 0; i--',
  'i = n - 1; i >= 0; i -= 3',
  'i = 0; i != n; i++',
];

const HELPERS = { ADD: '+', SUB: '-', MUL: '*' };
const C_HELPERS = Object.entries(HELPERS)
  .map(([name, sign]) => `#define ${name}(x, y) ((int)((uint)(x) ${sign} (uint)(y)))`)
  .join('\n');

/** `reference(a, b, c, results, n, gap)` does what the kernel `k` does. */
export function loopProgram(seed) {
  const random = seeded(seed);
  const pick = (list) => list[random(list.length)];
  const type = pick(Object.keys(TYPES));
  const stride = pick([1, 1, 1, 2, 3]);
  const offset = () => pick(['0', '0', '0', '1', '2', '-1', '15', '16', '17', '-16', '48', 'gap', 'gap']);
  const place = (buffers) => `${pick(buffers)}[400 + ${random(8) ? stride : 1} * i + ${offset()}]`;
  const read = () => (random(12) ? place('aabbc') : 'a[b[400 + i] & 255]');
  const term = () => pick(TERMS);
  const statement = (k) => {
    const kind = random(8);
    const update = pick(UPDATES[pick([0, 0, 0, 0, 1, 1, 2])]).replaceAll('R', `r${k}`);
    const store = `${place('cccb')} = T`;
    const inner = `for (INT m = 0; m < (gap & 3); m++) r${k} = ADD(r${k}, a[400 + i + m])`;
    const text = kind < 4 ? update : kind < 6 ? store : kind < 7 ? `if (X > Y) ${store}` : inner;
    return `{ INT X = ${read()}, Y = ${read()}, T = ${term()}; ${text}; }`;
  };
  const body = `
    INT r0 = 7, r1 = -5, r2 = 300, i, j = 11;
    for (${pick(HEADS)}, j = ADD(j, ${pick(['2', 'gap'])})) {
      ${Array.from({ length: 1 + random(3) }, (_, k) => statement(k)).join('\n      ')}
    }
    results[0] = r0; results[1] = r1; results[2] = r2; results[3] = i; results[4] = j;`;
  const source = `${C_HELPERS}
    kernel void k(global ${type} *a, global ${type} *b, global ${type} *c, global int *results, int n, int gap) {
      ${body.replaceAll('INT', 'int')}
    }`;
  const prelude = 'const { min, max, imul: MUL } = Math, ADD = (x, y) => (x + y) | 0, SUB = (x, y) => (x - y) | 0;';
  const reference = new Function('a', 'b', 'c', 'results', 'n', 'gap', prelude + body.replaceAll('INT', 'let'));
  return { source, Values: TYPES[type], reference };
}
