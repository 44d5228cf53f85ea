// Sub-groups that go different ways, in work-groups of any shape. SUB_GROUP_SEEDS=N runs N times as many kernels.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Random } from '../builtins/random.js';
import { PRODUCERS } from '../support/spirv.js';
import { build, describeAtEachWidth } from '../wasm/widths.js';
import { through } from './builds.js';
import { describeInEachForm } from './forms.js';
import { randomProgram } from './programs.js';

const SHAPES = [
  { global: [128, 1, 1], local: [64, 1, 1] },
  { global: [100, 1, 1], local: [71, 1, 1] },
  { global: [32, 6, 1], local: [16, 6, 1] },
  { global: [14, 5, 3], local: [7, 5, 3] },
  { global: [20, 9, 1], local: [16, 5, 1] },
  { global: [1, 40, 2], local: [1, 40, 1] },
  { global: [6, 1, 1], local: [3, 1, 1] },
];
const SIZES = [16, 32, 8, 4, 64, 2];
const REPEATS = Number(process.env.SUB_GROUP_SEEDS ?? 1);

async function check(cl, firstSeed, count, { options, preamble, producer } = {}) {
  for (let seed = firstSeed * 1000; seed < firstSeed * 1000 + count * REPEATS; seed++) {
    const { source, expect } = randomProgram(seed, SIZES[seed % SIZES.length], preamble);
    const shape = SHAPES[seed % SHAPES.length];
    const data = new Random(seed).bits(Uint32Array, shape.global[0] * shape.global[1] * shape.global[2]);
    const buffer = cl.buffer(data);
    await (await (producer ? through(producer) : build)(cl, source, options)).k(shape, buffer, 2);
    assert.ok(
      String(await buffer.read()) === String(expect(data, shape)),
      `seed ${seed}, ${JSON.stringify(shape)}:\n${source}`,
    );
  }
}

describeInEachForm('sub-groups', (cl, form) => {
  it('go their own ways', () => check(cl, 1, form === 'cpu' ? 35 : 6));
  if (form === 'portable gpu') return;
  for (const producer of form === 'cpu' ? PRODUCERS : [])
    it(`come from ${producer}`, () => check(cl, 5, 3, { producer }));
  it('work unoptimized', () => check(cl, 2, 3, { options: '-cl-opt-disable' }));
  it('work in a checked build', () => check(cl, 3, 3, { options: '-wasmcl-check' }));
  it('work beside printf', () => check(cl, 4, 3, { preamble: 'if (!two) printf("%u", x);' }));
});

describeAtEachWidth('sub-groups', (cl, width) => it('keep their size', () => check(cl, 10 + width, 5)));
