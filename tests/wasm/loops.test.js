// A work-item's own loops, whose iterations may run in lanes, against the same loops run by JavaScript.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { createContext } from 'wasmcl';
import { compileEach, folderWith } from '../support/compiler.js';
import { LENGTH, loopProgram } from './loop-programs.js';
import { assertSame, build, seeded } from './widths.js';

const [FIRST_SEED, SEED_COUNT] = (process.env.LOOP_SEEDS ?? '0,120').split(',').map(Number);
const SEEDS = Array.from({ length: SEED_COUNT }, (_, i) => FIRST_SEED + i);
const cl = await createContext({ device: 'cpu', workers: 1 });
after(() => cl.release());

for (const seed of SEEDS) {
  test(`loop ${seed}`, async () => {
    const { source, Values, reference } = loopProgram(seed);
    const { k } = await build(cl, source);
    const random = seeded(seed);
    for (const n of [0, 1, 16, 37, 100]) {
      const gap = [0, 1, -1, 3, -15, 15, 16, -16, 31, 47, 48][random(11)];
      const arrays = [0, 1, 2].map(() => Values.from({ length: LENGTH }, () => random(2 ** (1 + random(16))) - 2));
      arrays.push(new Int32Array(5));
      const buffers = arrays.map((array) => cl.buffer(array));
      // Where one buffer is passed twice, only a test at run time can tell the accesses apart.
      const share = (list) => (n === 37 ? list.with(2, list[0]) : list);
      k({ global: 1 }, ...share(buffers), n, gap);
      reference(...share(arrays), n, gap);
      for (const [i, buffer] of buffers.entries())
        assertSame(await buffer.read(), arrays[i], (index) => `${source}\nn ${n}, gap ${gap}: argument ${i}[${index}]`);
    }
  });
}

test('a good part of such loops do run in lanes', async () => {
  const files = Object.fromEntries(Array.from({ length: 40 }, (_, seed) => [`${seed}.cl`, loopProgram(seed).source]));
  const flags = ['--emit', 'vector', '--local', '1'];
  const results = await compileEach(folderWith(files), Object.keys(files), { flags });
  assert.ok(results.filter(({ output }) => /i(8|16|32)x(8|16)/.test(output)).length >= 10);
});
