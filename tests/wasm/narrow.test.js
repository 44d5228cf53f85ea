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
