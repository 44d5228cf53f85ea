// Comparisons of the id in long rows, which the back end answers once for each run of steps.
import { test } from 'node:test';
import { assertSame, build, describeAtEachWidth, seeded } from './widths.js';

const COUNT = 3000;
const [FIRST_SEED, SEED_COUNT] = (process.env.INTERIOR_SEEDS ?? '1,12').split(',').map(Number);
const ORDERS = {
  '<': (x, y) => x < y,
  '<=': (x, y) => x <= y,
  '>': (x, y) => x > y,
  '>=': (x, y) => x >= y,
  '==': (x, y) => x === y,
  '!=': (x, y) => x !== y,
};

/** A comparison of `slope * id + p[2k]` with `p[2k + 1]`, and a source of parameters that put its turns inside the row. */
function comparison(random, k) {
  const pick = (list) => list[random(list.length)];
  const [slope, order, isSigned] = [pick([1, 1, 2, 3, 8, -1, -4]), pick(Object.keys(ORDERS)), random(2)];
  const [isSwapped, otherSlope] = [random(2), random(5) ? 0 : slope];
  const [type, read] = isSigned ? ['int', (x) => x | 0] : ['uint', (x) => x >>> 0];
  const sides = [slope, otherSlope].map((factor, side) => ({
    text: `(${type})(${factor} * id + p${2 * k + side})`,
    value: (id, p) => read(factor * id + p[2 * k + side]),
  }));
  if (isSwapped) sides.reverse();
  return {
    text: `${sides[0].text} ${order} ${sides[1].text}`,
    holds: (id, p) => ORDERS[order](sides[0].value(id, p), sides[1].value(id, p)),
    parameters() {
      const start = pick([0, 0, 2 ** 31, 2 ** 32]) - slope * random(COUNT);
      return [start >>> 0, (start + slope * random(COUNT)) >>> 0];
    },
  };
}

describeAtEachWidth('runs of steps', (cl) => {
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SEED_COUNT; seed++) {
    test(`seed ${seed}`, async () => {
      const random = seeded(seed);
      const [a, b, c] = [0, 1, 2].map((k) => comparison(random, k));
      const source = `kernel void k(global const int *in, global int *out, int n, uint p0, uint p1, uint p2, uint p3,
                                    uint p4, uint p5) {
        uint id = get_global_id(0);
        if (${a.text} && ${b.text}) out[id] = in[clamp((int)id - 3, 0, n)];
        else if (${c.text}) out[id] = -in[id] - in[id + 1];
      }`;
      const { k } = await build(cl, source);
      const values = Int32Array.from({ length: COUNT + 1 }, (_, i) => 7 * i + 1);
      const input = cl.buffer(values);
      for (let round = 0; round < 12; round++) {
        const p = [a, b, c].flatMap((each) => each.parameters());
        const [n, out] = [random(COUNT), cl.buffer(new Int32Array(COUNT))];
        k({ global: COUNT }, input, out, n, ...p);
        const expected = Int32Array.from({ length: COUNT }, (_, id) => {
          if (a.holds(id, p) && b.holds(id, p)) return values[Math.min(Math.max(id - 3, 0), n)];
          return c.holds(id, p) ? -values[id] - values[id + 1] : 0;
        });
        assertSame(await out.read(), expected, (id) => `${source}\nwith ${n}, ${p.join(', ')}, work-item ${id}`);
      }
    });
  }
});
