// Short vectors whose components are treated alike, which stay side by side across work-items.
import { test } from 'node:test';
import { assertSame, build, describeAtEachWidth, seeded } from './widths.js';

const COUNT = 200;
const TYPES = { uchar: Uint8Array, short: Int16Array, int: Int32Array, float: Float32Array };

/** Each has an expression of type T, and its component from those of the operands. `u` is the same for all. */
const FORMS = [
  ['max(x, y)', ({ x, y }) => Math.max(x, y)],
  ['min(x, u) + (T)3', ({ x, u }) => Math.min(x, u) + 3],
  ['x + (T)(S)(id & 7)', ({ x, id }) => x + (id & 7)],
  ['id % 3 == 1 ? x : y', ({ x, y, id }) => (id % 3 === 1 ? x : y)],
  ['n > 4 ? x : u', ({ x }) => x],
  ['x < y ? x + u : y', ({ x, y, u }) => (x < y ? x + u : y)],
  ['u < (T)50 ? x : y', ({ x, y, u }) => (u < 50 ? x : y)],
  ['convert_T(convert_F(x) * 0.5f + convert_F(y) * 0.5f + convert_F(x + y) * 0.5f)', ({ x, y }) => x + y],
];

describeAtEachWidth('whole vectors', (cl) => {
  for (const [scalar, Values] of Object.entries(TYPES)) {
    for (const lanes of [2, 4]) {
      test(`${scalar}${lanes}`, async () => {
        const spell = (text) =>
          text
            .replace(/T\b/g, scalar + lanes)
            .replace(/F\b/g, `float${lanes}`)
            .replace(/S\b/g, scalar);
        const stores = FORMS.map(([text], k) => `if (id % 5 != ${k}) out[${k * COUNT} + id] = ${text};`);
        const { k } = await build(
          cl,
          spell(`kernel void k(global const T *in, global T *out, int n) {
            int id = get_global_id(0);
            local T shared[40];
            T x = in[id], u = in[n];
            shared[get_local_id(0)] = in[id * 7 % ${COUNT}];
            barrier(CLK_LOCAL_MEM_FENCE);
            T y = shared[39 - get_local_id(0)];
            ${stores.join('\n')}
          }`),
        );
        const random = seeded(lanes);
        const values = Values.from({ length: COUNT * lanes }, () => random(100));
        const out = cl.buffer(new Values(FORMS.length * values.length));
        k({ global: COUNT, local: 40 }, cl.buffer(values), out, 9);
        const expected = new Values(out.length).map((_, at) => {
          const [form, id, lane] = [Math.floor(at / values.length), Math.floor(at / lanes) % COUNT, at % lanes];
          const partner = ((id + 39 - 2 * (id % 40)) * 7) % COUNT;
          const [x, y, u] = [id, partner, 9].map((index) => values[index * lanes + lane]);
          return id % 5 === form ? 0 : FORMS[form][1]({ x, y, u, id });
        });
        assertSame(await out.read(), expected, (at) => `${FORMS[Math.floor(at / values.length)][0]}, element ${at}`);
      });
    }
  }
});
