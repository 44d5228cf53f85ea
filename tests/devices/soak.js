// node tests/devices/soak.js [MINUTES [SEED]]: random builds, launches, cancellations and contexts. Not part of CI.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { createContext } from 'wasmcl';
import { useSwiftShader } from '../support/chromium.js';
import { delay, expectValues, randomSource } from './expect.js';

const [minutes = 10, seed = 1] = process.argv.slice(2).map(Number);
const random = randomSource(seed);
const below = (limit) => Math.floor(random() * limit);
const counts = { contexts: 0, builds: 0, launches: 0, cancellations: 0 };

async function exercise(cl) {
  const [factor, local] = [1 + below(1000), 2 ** below(7)];
  const program = await cl.build(`
    kernel void step(global int *x, local int *tile) {
      tile[get_local_id(0)] = get_global_id(0) * ${factor};
      barrier(CLK_LOCAL_MEM_FENCE);
      x[get_global_id(0)] += tile[get_local_size(0) - 1 - get_local_id(0)];
    }
    kernel void vast(global int *x) { if (get_global_id(0) * get_global_id(1) == ${factor} && x[0] == 1) x[1] = 0; }`);
  const [global, launches] = [local * (1 + below(500)), 1 + below(30)];
  const [x, spare, queue] = [cl.buffer(Int32Array, global), cl.buffer(Int32Array, 2), cl.createQueue()];
  if (!below(3)) {
    const vast = program.kernels.vast({ global: [2 ** 24, 2 ** 24], timeout: below(20), queue }, spare);
    await assert.rejects(vast, { code: 'CL_COMMAND_CANCELLED_WASMCL' });
    counts.cancellations++;
  }
  for (let i = 0; i < launches; i++) program.kernels.step({ global, local, queue }, x, cl.local(4 * local));
  if (below(2)) program.release();
  expectValues(await x.read(), (i) => (launches * factor * (i ^ (local - 1))) | 0);
  for (const object of [program, x, spare, queue]) object.release();
  counts.builds++;
  counts.launches += launches;
}

async function visitNewContext() {
  const cl = await createContext({ device: below(3) ? 'cpu' : 'gpu', workers: 1 + below(5) });
  await Promise.all(Array.from({ length: 1 + below(3) }, () => exercise(cl)));
  cl.release();
  counts.contexts++;
}

/** Linux lists a process's threads. */
async function footprint() {
  await delay(1000);
  globalThis.gc?.();
  await delay(1000);
  return { megabytes: Math.round(process.memoryUsage.rss() / 2 ** 20), threads: readdirSync('/proc/self/task').length };
}

await useSwiftShader();
const lasting = await Promise.all(['cpu', 'gpu'].map((device) => createContext({ device, workers: 3 })));
const footprints = [];
for (let tenth = 0; tenth < 10; tenth++) {
  for (const end = performance.now() + minutes * 6000; performance.now() < end;)
    await Promise.all([...lasting, ...lasting].map(exercise).concat(below(4) ? [] : [visitNewContext()]));
  footprints.push(await footprint());
  console.log(JSON.stringify({ ...counts, ...footprints.at(-1) }));
}
const least = (part, name) => Math.min(...part.map((sample) => sample[name]));
const [early, late] = [footprints.slice(2, 5), footprints.slice(7)];
assert.ok(least(late, 'megabytes') < 1.15 * least(early, 'megabytes'), 'memory grows');
assert.ok(least(late, 'threads') <= least(early, 'threads'), 'threads are left behind');
