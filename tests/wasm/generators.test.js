// Loops of 64-bit products, as random number generators have them.
import { test } from 'node:test';
import { assertSame, build, describeAtEachWidth } from './widths.js';

const COUNT = 77;
const FACTOR = 6364136223846793005n;
const wrap = (x) => BigInt.asUintN(64, x);
const table = Uint32Array.from({ length: COUNT }, (_, i) => Math.imul(i + 1, 0x9e3779b1) >>> 3);

/** Each works on the ulong `s` for `n` iterations, in the work-item `id`. */
const LOOPS = {
  'a count of the draws below a bound': [
    `uint hits = 0;
     for (int i = 0; i < n; i++) { s = s * FACTOR + 1; if (s >> 33 < table[i]) hits++; }
     s += hits;`,
    (s, n) => {
      let hits = 0n;
      for (let i = 0; i < n; i++) {
        s = wrap(s * FACTOR + 1n);
        if (s >> 33n < table[i]) hits++;
      }
      return s + hits;
    },
  ],
  'values from before the loop, and an index that moves with it': [
    `uint own = table[id], edge = min(id, 40u), at = id;
     for (int i = 0; i < n; i++, at += 3) s = (s ^ own) * FACTOR + edge + at;
     s += at;`,
    (s, n, id) => {
      for (let i = 0; i < n; i++) s = wrap((s ^ BigInt(table[id])) * FACTOR + BigInt(Math.min(id, 40) + id + 3 * i));
      return s + BigInt(id + 3 * n);
    },
  ],
  'values that trade places': [
    `ulong t = 7;
     for (int i = 0; i < n; i++) { ulong old = s; s = t * s + 1; t = old; }
     s ^= t;`,
    (s, n) => {
      let t = 7n;
      for (let i = 0; i < n; i++) [s, t] = [wrap(t * s + 1n), s];
      return s ^ t;
    },
  ],
  'sums of floats and doubles, and a flag': [
    `float f = 0; double d = 0; bool flag = false;
     for (int i = 0; i < n; i++) { s *= FACTOR; f += s >> 52; d += s >> 20; flag = (long)s < 0; }
     s = flag ? (ulong)f : (ulong)d;`,
    (s, n) => {
      let [f, d, flag] = [0n, 0n, false];
      for (let i = 0; i < n; i++) {
        s = wrap(s * FACTOR);
        [f, d, flag] = [f + (s >> 52n), d + (s >> 20n), s >> 63n];
      }
      return flag ? f : d;
    },
  ],
  'an exit after a long body, taken by some work-items only': [
    `if (table[id] & 8) for (int i = 0;; i++) {
       ${'s = (s ^ s >> 29) * FACTOR;'.repeat(10)}
       if (i == n) break;
       s += i;
     }`,
    (s, n, id) => {
      for (let i = 0; table[id] & 8 && i <= n; i++) {
        for (let round = 0; round < 10; round++) s = wrap((s ^ (s >> 29n)) * FACTOR);
        if (i < n) s = wrap(s + BigInt(i));
      }
      return s;
    },
  ],
};

describeAtEachWidth('random number generators', (cl) => {
  for (const [name, [body, reference]] of Object.entries(LOOPS)) {
    test(name, async () => {
      const source = `kernel void draw(global ulong *out, global const uint *table, int n) {
          uint id = get_global_id(0);
          ulong s = table[id] * 0x100000001b3UL;
          ${body}
          out[id] = s;
        }`;
      const { draw } = await build(cl, source, `-D FACTOR=${FACTOR}UL`);
      for (const n of [0, 1, 50]) {
        const out = cl.buffer(BigUint64Array, COUNT);
        draw({ global: COUNT }, out, cl.buffer(table), n);
        const expected = Array.from(table, (seed, id) => wrap(reference(wrap(BigInt(seed) * 0x100000001b3n), n, id)));
        assertSame(await out.read(), expected, (id) => `work-item ${id} after ${n} iterations`);
      }
    });
  }
});
