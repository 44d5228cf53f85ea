// node --expose-gc tests/devices/soak.js [MINUTES [SEED]]: random builds, launches, faults, cancellations and contexts.
// WASMCL_DEVICE keeps it to one device. Not part of CI.
import assert from 'node:assert/strict';
import { createContext } from 'wasmcl';
import { DEVICES } from '../support/devices.js';
import { collectEverywhere } from './collect.js';
import { abortEndless, ENDLESS } from './endless.js';
import { delay, expectValues, randomSource } from './expect.js';

const [minutes = 10, seed = 1] = process.argv.slice(2).map(Number);
const random = randomSource(seed);
const below = (limit) => Math.floor(random() * limit);
const pick = (items) => items[below(items.length)];
const counts = { contexts: 0, builds: 0, launches: 0, cancellations: 0, faults: 0 };
const CANCELLED = { code: 'CL_COMMAND_CANCELLED_WASMCL' };
const VAST = { global: [2 ** 24, 2 ** 24] };

const workers = new Set();
process.on('worker', (worker) => {
  workers.add(worker);
  worker.once('exit', () => workers.delete(worker));
});

const sourceFor = (factor) => `
  kernel void step(global int *x, local int *tile) {
    tile[get_local_id(0)] = get_global_id(0) * ${factor};
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] += tile[get_local_size(0) - 1 - get_local_id(0)];
  }
  kernel void poke(global int *x, uint at) { x[at] = 1; }
  kernel void vast(global int *x) { if (get_global_id(0) * get_global_id(1) == ${factor} && x[0] == 1) x[1] = 0; }`;

/** `spare` is a buffer of two ints. */
const MISHAPS = [
  async ({ kernels, spare, queue }) => {
    await assert.rejects(kernels.vast({ ...VAST, timeout: below(20), queue }, spare), CANCELLED);
    counts.cancellations++;
  },
  async ({ cl }) => {
    if (cl.device.type !== 'cpu') return;
    assert.equal(
      (await abortEndless(cl, pick(Object.values(ENDLESS)), { milliseconds: below(20), early: !below(2) })).error?.code,
      CANCELLED.code,
    );
    counts.cancellations++;
  },
  async ({ cl }) => {
    await assert.rejects(cl.build(sourceFor('nonsense')), { code: 'CL_BUILD_PROGRAM_FAILURE' });
    counts.faults++;
  },
  async ({ kernels, spare, queue, check }) => {
    if (!check) return;
    await assert.rejects(kernels.poke({ global: 1, queue }, spare, 2 + below(1000)), { code: 'CL_OUT_OF_RESOURCES' });
    counts.faults++;
  },
];

/** Activities of one context take turns, as a read also reports the failures that nobody has awaited yet. */
async function exercise(cl) {
  const [factor, local, check] = [1 + below(1000), 2 ** below(7), !below(3)];
  const program = await cl.build(sourceFor(factor), { check });
  const [global, launches] = [local * (1 + below(500)), 1 + below(30)];
  const queue = cl.createQueue({ device: pick(cl.devices).type });
  const [x, spare] = [cl.buffer(Int32Array, global), cl.buffer(Int32Array, 2)];
  if (below(2)) await pick(MISHAPS)({ cl, kernels: program.kernels, spare, queue, check });
  for (let i = 0; i < launches; i++) program.kernels.step({ global, local, queue }, x, cl.local(4 * local));
  if (below(2)) program.release();
  expectValues(await x.read(), (i) => (launches * factor * (i ^ (local - 1))) | 0);
  for (const object of [program, x, spare, queue]) object.release();
  counts.builds++;
  counts.launches += launches;
}

async function visitNewContext() {
  const cl = await createContext({ device: pick([...DEVICES, DEVICES[0], 'all']), workers: 1 + below(5) });
  for (let i = below(3); i >= 0; i--) await exercise(cl);
  const inFlight = below(2) && (await cl.build(sourceFor(1))).kernels.vast(VAST, cl.buffer(Int32Array, 2));
  await delay(below(20));
  cl.release();
  if (inFlight) await assert.rejects(inFlight);
  counts.contexts++;
}

async function residentMegabytes() {
  await delay(1000);
  await collectEverywhere();
  await delay(1000);
  return Math.round(process.memoryUsage.rss() / 2 ** 20);
}

const mean = (values) => values.reduce((a, b) => a + b) / values.length;

const lasting = await Promise.all(DEVICES.map((device) => createContext({ device, workers: 3 })));
const samples = [];
for (let tenth = 0; tenth < 10; tenth++) {
  const end = performance.now() + minutes * 6000;
  const repeat = async (activity) => {
    while (performance.now() < end) await activity();
  };
  await Promise.all([...lasting.map((cl) => repeat(() => exercise(cl))), repeat(visitNewContext)]);
  samples.push(await residentMegabytes());
  console.log(JSON.stringify({ ...counts, workers: workers.size, megabytes: samples.at(-1) }));
}
assert.ok(mean(samples.slice(7)) < 1.05 * mean(samples.slice(3, 6)), 'memory grows');
for (const cl of lasting) cl.release();
for (let i = 0; i < 100 && workers.size; i++) await delay(100);
assert.equal(workers.size, 0, 'workers are left behind');
console.log('Every result was right, memory stayed flat, and no worker is left.');
