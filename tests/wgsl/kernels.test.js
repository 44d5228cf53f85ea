import { readFile } from 'node:fs/promises';
import { describe, it } from 'node:test';
import { createContext } from 'wasmcl';
import '../support/devices.js';
import { loadChecks } from './checks.js';

const checks = await loadChecks((url) => readFile(url, 'utf8'), Number(process.env.WGSL_SEEDS) || undefined);
const open = (device, environment) => createContext({ device, environment: { WASMCL_DEVICE: device, ...environment } });
const cpu = await open('cpu');

function declare(subject, gpu, title = subject) {
  describe(title, () => {
    for (const { name, run } of checks[subject]) it(name, () => run({ gpu, cpu }));
  });
}

const gpu = await open('gpu');
const coarse = await open('gpu', { WASMCL_GPU_LARGE_LAUNCH: '1' });
for (const subject of Object.keys(checks)) declare(subject, subject === 'items' ? coarse : gpu);
declare('loops', coarse, 'loops, as in a large launch');

const limited = await open('gpu', { WASMCL_GPU_DEFAULT_LIMITS: '1' });
for (const subject of ['memory', 'barriers', 'launches']) declare(subject, limited, `${subject}, with default limits`);
it('NaN in minima and maxima, with default limits', () =>
  checks.numbers.find(({ name }) => name.startsWith('NaN')).run({ gpu: limited }));
