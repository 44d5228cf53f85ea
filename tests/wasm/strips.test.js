// Short counting loops run in strips between cancel polls. These cross the ends of strips, and of the counter's range.
import { test } from 'node:test';
import { assertSame, build, describeAtEachWidth } from './widths.js';

const COUNT = 21;
const SPANS = [-3, 0, 1, 1023, 1024, 1025, 3072, 7000];

describeAtEachWidth('counting loops', (cl) => {
  for (const [type, lowest] of [
    ['int', -(2 ** 31)],
    ['uint', 0],
  ]) {
    for (const step of [1, 3]) {
      test(`by ${step} in ${type}`, async () => {
        const { sum } = await build(
          cl,
          `kernel void sum(global uint *out, ${type} first, ${type} end) {
          uint id = get_global_id(0), total = id, last = 9;
          float trips = 0;
          ${type} i = first;
          for (; i < end; i += ${step}) { last = total; total = total * 3 + i; trips = mad(0.5f, 2.0f + (i & 2), trips); }
          out[id] = total ^ last ^ i ^ (uint)trips << 16;
        }`,
        );
        for (const span of SPANS) {
          for (const first of [lowest + 3, lowest + 2 ** 31 - 500, lowest + 2 ** 32 - 4 - Math.max(span, 0)]) {
            const expected = Array.from({ length: COUNT }, (_, id) => {
              let [total, last, trips, i] = [id, 9, 0, first];
              for (; i < first + span; i += step)
                [last, total, trips] = [total, (total * 3 + i) >>> 0, trips + 1 + (i & 2) / 2];
              return (total ^ last ^ i ^ (trips << 16)) >>> 0;
            });
            const out = cl.buffer(Uint32Array, COUNT);
            sum({ global: COUNT }, out, first, first + span);
            assertSame(await out.read(), expected, (id) => `work-item ${id}, ${span} from ${first}`);
          }
        }
      });
    }
  }
});
