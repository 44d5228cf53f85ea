// Indices that are usually linear in the id, at the places where they stop being so.
import { test } from 'node:test';
import { assertSame, build, describeAtEachWidth } from './widths.js';

const TABLE = 1024;
const COUNT = 96;
const imul = Math.imul;

/** `i` and `n` are ints, and `u` and `m` the same as uints. */
const INDICES = [
  ['u + 3', (i) => i + 3],
  ['m - u', (i, n) => n - i],
  ['u * 2', (i) => i * 2],
  ['u * 5 + 1', (i) => imul(i, 5) + 1],
  ['u * m + 2', (i, n) => imul(i, n) + 2],
  ['~u', (i) => ~i],
  ['min(i, n)', Math.min],
  ['max(i, n)', Math.max],
  ['min(u, m)', (i, n) => Math.min(i >>> 0, n >>> 0)],
  ['max(m - u, 9u)', (i, n) => Math.max((n - i) >>> 0, 9)],
  ['clamp((int)(u - 2), 0, n)', (i, n) => Math.min(Math.max((i - 2) | 0, 0), n)],
  ['i / n', (i, n) => i / n],
  ['i % n', (i, n) => i % n],
  ['u / m', (i, n) => (i >>> 0) / (n >>> 0)],
  ['u % m', (i, n) => (i >>> 0) % (n >>> 0)],
  ['i / 50 * 3 + i % 50', (i) => Math.trunc(i / 50) * 3 + (i % 50)],
  ['u / 32 * 7 + u % 32', (i) => (i >>> 5) * 7 + (i & 31)],
  ['i / 16', (i) => i / 16],
  ['i >> 4', (i) => i >> 4],
  ['u * 4 >> 1', (i) => (i << 2) >>> 1],
  ['u >> (m & 7)', (i, n) => i >>> (n & 7)],
  ['u & m', (i, n) => i & n],
  ['u & (m - 1)', (i, n) => i & (n - 1)],
  ['u & ~(m - 1)', (i, n) => i & ~(n - 1)],
  ['u | m', (i, n) => i | n],
  ['u ^ m', (i, n) => i ^ n],
  ['u ^ 32', (i) => i ^ 32],
  ['u ^ 2', (i) => i ^ 2],
  ['2 * u | 1', (i) => (2 * i) | 1],
  ['2 * u - (u & (m - 1))', (i, n) => 2 * i - (i & (n - 1))],
  ['i < n ? u : 0', (i, n) => (i < n ? i : 0)],
  ['u <= m ? m : u', (i, n) => (i >>> 0 <= n >>> 0 ? n : i)],
  ['i == n ? u + 9 : u', (i, n) => (i === n ? i + 9 : i)],
  ['(int)(m - u) != 5 ? u : u - 3', (i, n) => (((n - i) | 0) !== 5 ? i : i - 3)],
  ['(u ^ m) > u ? u : u + 100', (i, n) => ((i ^ n) >>> 0 > i >>> 0 ? i : i + 100)],
];

/** Each index is used as a value, for a load, and for a load by some work-items only. */
const source = INDICES.map(
  ([text], k) => `
  kernel void index${k}(global uint *out, global const uint *table, uint first, int n) {
    uint id = get_global_id(0), u = id + first, m = n, at = ${text.replaceAll(/\bi\b/g, '(int)u')};
    out[id] = at;
    out[id + ${COUNT}] = table[at & ${TABLE - 1}];
    if (table[id] & 4) out[id + 2 * ${COUNT}] = table[min(at, ${TABLE - 1}u)];
  }`,
).join('');

const table = Uint32Array.from({ length: TABLE }, (_, i) => imul(i, 0x9e3779b1) >>> 7);

describeAtEachWidth('indices', async (cl) => {
  const kernels = await build(cl, source);
  const tableBuffer = cl.buffer(table);
  INDICES.forEach(([text, compute], k) =>
    test(text, async () => {
      for (const first of [0, 5, -40, 2 ** 31 - 40]) {
        for (const n of [1, 4, 32, 37, 2 ** 31 - 9]) {
          const expected = new Uint32Array(3 * COUNT);
          for (let id = 0; id < COUNT; id++) {
            const at = compute((id + first) | 0, n) >>> 0;
            expected[id] = at;
            expected[id + COUNT] = table[at & (TABLE - 1)];
            if (table[id] & 4) expected[id + 2 * COUNT] = table[Math.min(at, TABLE - 1)];
          }
          const out = cl.buffer(Uint32Array, expected.length);
          kernels[`index${k}`]({ global: COUNT, local: 32 }, out, tableBuffer, first >>> 0, n);
          assertSame(await out.read(), expected, (index) => `from ${first} with n = ${n}, element ${index}`);
        }
      }
    }),
  );
});
