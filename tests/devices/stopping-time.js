// node tests/devices/stopping-time.js: how long the CPU device takes from an abort to the rejection. Not part of CI.
import { createContext } from 'wasmcl';
import { abortEndless, ENDLESS } from './endless.js';

const DELAYS = [1, 3, 10, 30, 100];
const cl = await createContext({ device: 'cpu' });
for (const early of [false, true]) {
  const stops = [];
  for (const [name, source] of Object.entries(ENDLESS))
    for (const milliseconds of DELAYS)
      stops.push({ name, ...(await abortEndless(cl, source, { milliseconds, early })) });
  stops.sort((a, b) => a.stoppingTime - b.stoppingTime);
  const [median, most] = [stops[stops.length >> 1], stops.at(-1)].map(({ stoppingTime }) => stoppingTime.toFixed(1));
  const when = early ? 'just after the launch, while code is generated' : 'while the kernel runs';
  console.log(`${stops.length} aborts ${when}: median ${median} ms, at most ${most} ms (${stops.at(-1).name})`);
}
