// Compares many random kernels, or cuts one that differs down to the statements that matter.
//
//   node tests/random/run.js --first 1 --count 5000 --ways plain,default,pocl --jobs 2
//   node tests/random/run.js --reduce 1234 --ways plain,width8
//
// --reuse-hosts runs the host programs that an earlier run left in build/tests/random.
import { parseArgs } from 'node:util';
import { differences, reuseHosts, WAYS } from './compare.js';
import { randomKernel } from './generator.js';

const BATCH = 50;
const text = (value) => ({ type: 'string', default: value });
const options = {
  first: text('1'),
  count: text('100'),
  ways: text('plain,default'),
  jobs: text('1'),
  reduce: text(''),
};
const { values } = parseArgs({ options: { ...options, 'reuse-hosts': { type: 'boolean' } } });
if (values['reuse-hosts']) reuseHosts();
const ways = values.ways.split(',');
if (!ways.every((way) => way in WAYS)) throw new Error(`the ways are ${Object.keys(WAYS).join(', ')}`);

async function reduce(seed) {
  const omitted = new Set();
  const without = (numbers) => randomKernel(seed, new Set([...omitted, ...numbers]));
  const stillDiffering = async (trials) => {
    const found = await differences(trials.map(without), ways);
    return found.map(({ index }) => trials[index]);
  };
  for (let candidates = Array.from({ length: without([]).statementCount }, (_, number) => number); candidates.length;) {
    const { source } = without([]);
    const singles = candidates.filter((number) => without([number]).source !== source).map((number) => [number]);
    candidates = (await stillDiffering(singles)).flat();
    // What can go alone can mostly go together.
    const together = await stillDiffering(candidates.map((_, index) => candidates.slice(0, index + 1)));
    for (const number of together.at(-1) ?? []) omitted.add(number);
    candidates = candidates.filter((number) => !omitted.has(number));
  }
  const { source, global, local } = without([]);
  console.log(`// global size ${global}, local size ${local}\n${source}`);
}

async function compare(first, count) {
  let next = first;
  let failures = 0;
  const work = async () => {
    while (next < first + count) {
      const kernels = Array.from({ length: Math.min(BATCH, first + count - next) }, () => randomKernel(next++));
      for (const { seed, results } of await differences(kernels, ways)) {
        console.log(seed, JSON.stringify(results));
        failures++;
      }
    }
  };
  await Promise.all(Array.from({ length: Number(values.jobs) }, work));
  console.log(`${failures} of ${count} kernels differ between ${ways.join(', ')}`);
  process.exitCode = failures ? 1 : 0;
}

await (values.reduce ? reduce(Number(values.reduce)) : compare(Number(values.first), Number(values.count)));
