// Kernels that never end, each in its own way. All take a buffer of zeros, and have 64 work-items in a group.
import { delay } from './expect.js';

const kernel = (body, helpers = '') =>
  `${helpers} kernel void k(volatile global uint *x) { uint h = x[1]; x[2] = 1; ${body} x[1] = h; }`;

/** Too large to be inlined for ever. */
const MIX = 'h = h * h + 1; h ^= h >> 7; h *= 31; h ^= h << 9; h += h / 3;'.repeat(4);

/** Functions f0 to f`depth`. `around` gives a body from the call of the one below. */
const tower = (depth, around) =>
  Array.from(
    { length: depth },
    (_, i) => `uint f${i + 1}(uint h) { ${around(`h = f${i}(h); ${MIX}`)} return h; }`,
  ).reduce((below, next) => `${below}\n${next}`, `uint f0(uint h) { ${MIX} return h; }`);

const sixteenTimes = (statement) => `for (int i = 0; i < 16; i++) { ${statement} }`;

export const ENDLESS = {
  'an empty loop': kernel('for (;;) {}'),
  'a loop that waits for a flag': kernel('while (!x[0]) {}'),
  'a loop in one work-item': kernel('while (x[0] != get_global_id(0) / 63) h++;'),
  'a loop with a barrier': kernel('while (!x[0]) barrier(CLK_GLOBAL_MEM_FENCE);'),
  'a loop of gotos': kernel('if (h) goto second; first: h += 2; second: h *= 3; if (!x[0]) goto first;'),
  'a lock that nobody frees': kernel('while (atomic_cmpxchg(x, 1, 2) != 1) {}'),
  'a loop that prints': kernel('while (!x[0]) printf("");'),
  'a counter that wraps': kernel('for (uchar i = 0; i < 300; i++) h += x[0];'),
  'nested loops with constant bounds': kernel(Array(12).fill().reduce(sixteenTimes, 'h += x[0];')),
  'bounded loops that call one another': kernel(
    'h = f12(h);',
    tower(12, (call) => sixteenTimes(call) + sixteenTimes(call)),
  ),
  'a tree of calls with no loop': kernel(
    'h = f40(h);',
    tower(40, (call) => call + call),
  ),
};

/**
 * Launches the kernel, and aborts it `milliseconds` after it has begun to run, or with `early` after the launch.
 * Resolves to the error and the milliseconds that it took to stop.
 */
export async function abortEndless(cl, source, { milliseconds = 0, early = false } = {}) {
  const [program, x, queue] = [await cl.build(source), cl.buffer(Uint32Array, 3), cl.createQueue()];
  const controller = new AbortController();
  const ending = program.kernels.k({ global: 6400, local: 64, signal: controller.signal }, x).catch((error) => error);
  while (!early && !(await x.read({ queue }))[2]) await delay(1);
  await delay(milliseconds);
  for (const object of [program, x, queue]) object.release();
  const start = performance.now();
  controller.abort();
  return { error: await ending, stoppingTime: performance.now() - start };
}
