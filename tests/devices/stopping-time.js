// node tests/devices/stopping-time.js: how long the CPU device takes from an abort to the rejection. Not part of CI.
import { createContext } from 'wasmcl';
import { abortEndless, ENDLESS } from './endless.js';

const [REPEATS, RUNNING_TIME] = [5, 300];
const cl = await createContext({ device: 'cpu' });
for (const [name, source] of Object.entries(ENDLESS)) {
  const times = [];
  while (times.length < REPEATS) times.push((await abortEndless(cl, source, RUNNING_TIME)).milliseconds);
  times.sort((a, b) => a - b);
  console.log(`${name}: median ${times[REPEATS >> 1].toFixed(1)} ms, at most ${times.at(-1).toFixed(1)} ms`);
}
