// Lanes of 8 and 16 bits, and interleaved accesses, against the same programs run by JavaScript.
import { test } from 'node:test';
import { ITEMS, narrowProgram, narrowValues } from './narrow-programs.js';
import { assertSame, build, describeAtEachWidth } from './widths.js';

const [FIRST_SEED, SEED_COUNT] = (process.env.NARROW_SEEDS ?? '0,60').split(',').map(Number);

describeAtEachWidth('narrow lanes', (cl) => {
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SEED_COUNT; seed++) {
    test(`program ${seed}`, async () => {
      const { source, types, reference } = narrowProgram(seed);
      const arrays = types.map((type, i) => narrowValues(type, 3 * seed + i));
      const buffers = arrays.map((array) => cl.buffer(array));
      (await build(cl, source)).k({ global: 80 }, ...buffers, ITEMS, 3);
      reference(...arrays);
      assertSame(await buffers[2].read(), arrays[2], (index) => `${source}\nelement ${index}`);
    });
  }
});

describeAtEachWidth('an argument that meets bytes', (cl) => {
  test('may have any magnitude, from one launch to the next', async () => {
    const { k } = await build(
      cl,
      `kernel void k(global const uchar *in, global uchar *out, int by) {
        int i = get_global_id(0);
        out[i] = in[i] > by ? clamp(in[i] - by, 0, 255) : (in[i] * by) >> 8;
      }`,
    );
    const bytes = Uint8Array.from({ length: 256 }, (_, i) => i);
    const [input, output] = [cl.buffer(bytes), cl.buffer(Uint8Array, 256)];
    for (const by of [7, 255, 256, -1, 16383, 16384, -16384, -16385, 1 << 20, 0]) {
      k({ global: 256 }, input, output, by);
      assertSame(
        await output.read(),
        bytes.map((x) => (x > by ? Math.min(x - by, 255) : (x * by) >> 8)),
      );
    }
  });
});
