// Divergent branches, loops, jumps, calls and barriers, against the same programs run by JavaScript.
import { test } from 'node:test';
import { controlProgram, GROUP_LIMIT } from './control-programs.js';
import { assertSame, build, describeAtEachWidth, seeded } from './widths.js';

const [FIRST_SEED, SEED_COUNT] = (process.env.CONTROL_SEEDS ?? '0,40').split(',').map(Number);
const RANGES = [
  { global: [64, 2], local: [32, 1] },
  { global: [45, 5], local: [20, 3] },
  { global: [32, 4], local: [16, 4] },
];

const random = seeded(1);
const data = Int32Array.from({ length: 256 }, () => random(50) - 10);

function runGroup(item, { global, local }, corner, [n, u], results) {
  const [width, height] = [0, 1].map((d) => Math.min(local[d], global[d] - corner[d]));
  const tile = new Int32Array(GROUP_LIMIT);
  let running = Array.from({ length: width * height }, (_, id) => {
    const [x, row] = [corner[0] + (id % width), corner[1] + Math.floor(id / width)];
    const place = row * global[0] + x;
    return {
      place,
      steps: item(data[place & 255], x, row, id, width * height, place, n, u, data, results.trace, tile),
    };
  });
  while (running.length) {
    running = running.filter(({ place, steps }) => {
      const { done, value } = steps.next();
      if (done) results.out[place] = value;
      return !done;
    });
  }
}

function reference(item, range, numbers) {
  const length = range.global[0] * range.global[1];
  const results = { out: new Int32Array(length), trace: new Int32Array(length) };
  for (let y = 0; y < range.global[1]; y += range.local[1])
    for (let x = 0; x < range.global[0]; x += range.local[0]) runGroup(item, range, [x, y], numbers, results);
  return results;
}

describeAtEachWidth('control flow', (cl) => {
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SEED_COUNT; seed++) {
    test(`program ${seed}`, async () => {
      const { source, item } = controlProgram(seed);
      const kernel = (await build(cl, source))[`k${seed}`];
      const range = RANGES[seed % RANGES.length];
      for (const numbers of [
        [37, 3],
        [16, 22],
      ]) {
        const expected = reference(item, range, numbers);
        const [out, trace] = [0, 1].map(() => cl.buffer(Int32Array, expected.out.length));
        kernel(range, out, trace, cl.buffer(data), ...numbers);
        assertSame(await out.read(), expected.out);
        assertSame(await trace.read(), expected.trace);
      }
    });
  }
});
