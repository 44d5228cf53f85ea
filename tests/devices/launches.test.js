import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createContext } from 'wasmcl';
import { openCheckoutPage } from '../support/browser.js';
import { DEVICES } from '../support/devices.js';
import { LAUNCHES } from './launches.js';

const SETTINGS = {
  'five workers': { device: 'cpu', workers: 5 },
  'no threads': { device: 'cpu', threads: false },
  "WebGPU's default limits": { device: 'gpu', environment: { WASMCL_GPU_DEFAULT_LIMITS: '1' } },
};

for (const [setting, options] of Object.entries(SETTINGS)) {
  if (!DEVICES.includes(options.device)) continue;
  describe(`launches with ${setting}`, async () => {
    const cl = await createContext(options);
    for (const [name, check] of Object.entries(LAUNCHES)) test(name, () => check(cl));
  });
}

test('launches on the GPU in Chromium', { skip: !DEVICES.includes('gpu') }, async (t) => {
  const page = await openCheckoutPage();
  await page.evaluate(async () => {
    globalThis.cl = await (await import('wasmcl')).createContext({ device: 'gpu' });
  });
  const run = async (name) => (await import('/tests/devices/launches.js')).LAUNCHES[name](globalThis.cl);
  for (const name of Object.keys(LAUNCHES)) await t.test(name, () => page.evaluate(run, name));
  assert.deepEqual(page.problems, []);
});

test('a bad setting is refused with its name', { skip: !DEVICES.includes('cpu') }, async () => {
  for (const [name, value] of [
    ['WASMCL_WORKERS', '0'],
    ['WASMCL_WORKERS', 'many'],
    ['WASMCL_VECTOR_WIDTH', '3'],
  ])
    await assert.rejects(createContext({ device: 'cpu', environment: { [name]: value } }), new RegExp(name));
});
