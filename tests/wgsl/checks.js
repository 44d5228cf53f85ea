// What the GPU device has to get right, in a form that runs in Node and in any browser. A check takes the contexts
// { gpu, cpu } and throws at the first wrong value.
import { GENERATED } from './cases/generated.js';
import { randomKernels } from './cases/random.js';
import { itemChecks } from './items.js';
import { launchChecks } from './launches.js';
import { narrowChecks } from './narrow.js';
import { neighbourChecks } from './neighbours.js';
import { numberChecks } from './numbers.js';
import { orderingChecks } from './ordering.js';
import { expectEqual, randomWords } from './support.js';

const WORDS = 4096;

async function runOn(cl, program, name) {
  const buffers = [new Uint32Array(WORDS), randomWords(WORDS, 1), randomWords(WORDS, 2)].map((data) => cl.buffer(data));
  await (await program).kernels[name]({ global: 256, local: 64 }, ...buffers);
  return Promise.all(buffers.map((buffer) => buffer.read()));
}

/** One check for each kernel: it leaves all its buffers as it does on the CPU device. */
function agreementChecks(source, options) {
  const programs = new Map();
  const build = (cl) => programs.get(cl) ?? programs.set(cl, cl.build(source, { options })).get(cl);
  const names = [...source.matchAll(/^(?:KERNEL\(|kernel void )(\w+)/gm)].map((match) => match[1]);
  return names.map((name) => ({
    name: name.replaceAll('_', ' '),
    async run({ gpu, cpu }) {
      const [actual, expected] = [await runOn(gpu, build(gpu), name), await runOn(cpu, build(cpu), name)];
      if (!expected[0].some(Boolean)) throw new Error('the kernel wrote nothing');
      ['out', 'a', 'b'].forEach((buffer, i) => expectEqual(actual[i], expected[i], buffer));
    },
  }));
}

/** The checks by subject. `readText` gives the text of a file's URL, and each generator gets that many `seeds`. */
export async function loadChecks(readText, seeds = 8) {
  const options = '-cl-std=CL3.0 -wasmcl-validate';
  const [memory, barriers, loops] = await Promise.all(
    ['memory', 'barriers', 'loops'].map((name) => readText(new URL(`cases/${name}.cl`, import.meta.url))),
  );
  return {
    memory: agreementChecks(memory, options),
    barriers: agreementChecks(barriers, options),
    'barriers, unoptimized': agreementChecks(barriers, `${options} -cl-opt-disable`),
    loops: agreementChecks(loops, options),
    size: agreementChecks(GENERATED, options),
    random: agreementChecks(randomKernels(seeds), options),
    narrow: narrowChecks(seeds),
    neighbours: neighbourChecks(3 * seeds),
    items: itemChecks(2 * seeds),
    numbers: numberChecks,
    ordering: orderingChecks,
    launches: launchChecks,
  };
}
