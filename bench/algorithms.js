// @ts-check
// node bench/algorithms.js [cpu|gpu]: sorts and scans 4 million keys, against TypedArray.sort and a plain loop.
import { createContext } from 'wasmcl';
import { reduce, scan, sort } from 'wasmcl/algorithms';

const LENGTH = 4_000_000;

const cl = await createContext({ device: process.argv[2] === 'gpu' ? 'gpu' : 'cpu' });

let state = 1;
const integers = Uint32Array.from({ length: LENGTH }, () => {
  state ^= state << 13;
  state ^= state >>> 17;
  return (state ^= state << 5);
});
const floats = Float32Array.from(integers, (bits) => bits / 2 ** 32 - 0.25);

/** @typedef {Uint32Array | Float32Array} Keys */
/** @typedef {(buffer: import('wasmcl').DeviceBuffer<Keys>) => Promise<number | void>} Ours */

// Each loop sees one type of array, as it would in an application.
/** @type {[name: string, keys: Keys, rounds: number, ours: Ours, peer: (array: Keys) => number | void][]} */
const CASES = [
  ['sort uint', integers, 5, sort, (array) => void array.sort()],
  ['sort float', floats, 5, sort, (array) => void array.sort()],
  [
    'scan uint',
    integers,
    40,
    scan,
    (array) => {
      for (let i = 0, sum = 0; i < array.length; i++) array[i] = sum = (sum + /** @type {number} */ (array[i])) | 0;
    },
  ],
  [
    'scan float',
    floats,
    40,
    scan,
    (array) => {
      for (let i = 0, sum = 0; i < array.length; i++) array[i] = sum += /** @type {number} */ (array[i]);
    },
  ],
  [
    'sum float',
    floats,
    40,
    reduce,
    (array) => {
      let sum = 0;
      for (let i = 0; i < array.length; i++) sum += /** @type {number} */ (array[i]);
      return sum;
    },
  ],
];

/**
 * Keeps the least time by the clock, and the least CPU time of all threads.
 * @template T
 * @param {{ clock: number, cpu: number }} best
 * @param {() => T | Promise<T>} work
 */
async function timed(best, work) {
  const [usage, start] = [process.cpuUsage(), performance.now()];
  const result = await work();
  best.clock = Math.min(best.clock, performance.now() - start);
  const { user, system } = process.cpuUsage(usage);
  best.cpu = Math.min(best.cpu, (user + system) / 1000);
  return result;
}

console.log(`${LENGTH} keys on ${cl.device.name}, ${cl.device.computeUnits} compute units; best times in ms\n`);
console.log('| | wasmcl | JavaScript | Times as fast | CPU time: wasmcl | JavaScript |\n|---|--:|--:|--:|--:|--:|');
for (const [name, keys, rounds, ours, peer] of CASES) {
  const [buffer, array] = [cl.buffer(keys), keys.slice()];
  const [us, them] = [
    { clock: Infinity, cpu: Infinity },
    { clock: Infinity, cpu: Infinity },
  ];
  /** @type {(number | void)[]} */
  const totals = [];
  for (let round = 0; round < rounds; round++) {
    await buffer.write(keys);
    totals[0] = await timed(us, () => ours(buffer));
    array.set(keys);
    totals[1] = await timed(them, () => peer(array));
  }
  const [got, wanted] = [
    [totals[0] ?? 0, ...(await buffer.read())],
    [totals[1] ?? 0, ...array],
  ];
  const slack = keys === floats && ours !== sort ? 1e-5 : 0;
  if (got.some((x, i) => !(Math.abs(x - Number(wanted[i])) <= slack * (1 + Math.abs(x)))))
    throw new Error(`${name} is wrong`);
  const figures = [us.clock, them.clock, them.clock / us.clock, us.cpu, them.cpu].map((x) => x.toPrecision(3));
  console.log(`| ${[name, ...figures].join(' | ')} |`);
  buffer.release();
}
