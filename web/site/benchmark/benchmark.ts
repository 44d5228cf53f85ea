import { createContext, type Context, type DeviceType, type Program } from 'wasmcl';
import { describeDevice } from '../shell/device-switch.js';
import { byId, element, showNotice } from '../shell/dom.js';
import { chartRows, type Timing } from './chart.js';
import source from './workloads.cl';
import { WORKLOADS, type Workload } from './workloads.js';

interface Entry {
  name: string;
  kind: DeviceType;
  workers?: number;
}

interface Contender extends Entry {
  /** Or why the device is missing. */
  device: { cl: Context; program: Program } | string;
}

const PLAIN = { name: 'JavaScript', kind: 'plain' } as const;
const ENTRIES: Entry[] = [
  { name: 'CPU, one worker', kind: 'cpu', workers: 1 },
  { name: 'CPU, all workers', kind: 'cpu' },
  { name: 'GPU', kind: 'gpu' },
];
const RUNS = 4;
/** JavaScript computes in doubles, so the mean error is not zero, least of all on a fractal's edge. */
const TOLERANCE = 0.005;

/** The first run warms up, and so is rarely the best. */
async function bestTime(run: () => unknown): Promise<number> {
  let best = Infinity;
  for (let count = 0; count < RUNS; count++) {
    await new Promise((resolve) => setTimeout(resolve));
    const start = performance.now();
    await run();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

async function open({ name, kind, workers }: Entry): Promise<Contender> {
  const load = async (): Promise<Contender['device']> => {
    const cl = await createContext({ device: kind, workers });
    return { cl, program: await cl.build(source) };
  };
  return { name, kind, device: await load().catch((error: Error) => error.message) };
}

async function timeOn(
  { device }: Contender,
  workload: Workload,
  input: Float32Array,
  expected: Float32Array,
): Promise<Timing['time']> {
  if (typeof device === 'string') return 'not available';
  const { cl, program } = device;
  const [result, data] = [cl.buffer(Float32Array, expected.length), cl.buffer(input)];
  const actual = new Float32Array(expected.length);
  const time = await bestTime(() => {
    program.kernels[workload.kernel]?.({ global: workload.global }, result, data, workload.n);
    return result.read({ into: actual });
  });
  const error = expected.reduce((sum, value, i) => sum + Math.abs(value - actual[i]!), 0);
  return error <= TOLERANCE * expected.reduce((sum, value) => sum + value) ? time : 'wrong result';
}

async function measure(workload: Workload, contenders: Contender[], table: HTMLElement): Promise<void> {
  const input = new Float32Array(workload.inputLength).map(Math.random);
  const expected = new Float32Array(workload.global.reduce((a, b) => a * b));
  const plainTime = await bestTime(() => workload.plain(expected, input, workload.n));
  const timings = notMeasured().with(0, { ...PLAIN, time: plainTime });
  for (const [index, contender] of contenders.entries()) {
    timings[index + 1] = { ...contender, time: await timeOn(contender, workload, input, expected) };
    table.replaceChildren(...chartRows(timings));
  }
}

const notMeasured = (): Timing[] => [PLAIN, ...ENTRIES].map(({ name, kind }) => ({ name, kind, time: '—' }));
const tables = new Map(WORKLOADS.map((workload) => [workload, element('table', {}, ...chartRows(notMeasured()))]));
for (const [{ title }, table] of tables) {
  byId('charts').append(element('section', { className: 'card chart' }, element('h2', {}, title), table));
}

async function runAll(): Promise<void> {
  const contenders = await Promise.all(ENTRIES.map(open));
  const describe = ({ kind, device }: Contender): string =>
    `${kind.toUpperCase()}: ${typeof device === 'string' ? device : describeDevice(device.cl.device)}.`;
  byId('device-name').textContent = contenders.slice(1).map(describe).join(' ');
  try {
    for (const [workload, table] of tables) await measure(workload, contenders, table);
  } finally {
    for (const { device } of contenders) if (typeof device !== 'string') device.cl.release();
  }
}

const button = byId<HTMLButtonElement>('run');
button.onclick = async () => {
  Object.assign(button, { disabled: true, textContent: 'Measuring…' });
  showNotice();
  await runAll().catch(showNotice);
  Object.assign(button, { disabled: false, textContent: 'Run again' });
};
