import assert from 'node:assert/strict';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { createContext } from 'wasmcl';
import { openCheckoutPage } from '../support/browser.js';
import { DEVICES } from '../support/devices.js';
import { inPackage, temporaryFolder } from '../support/paths.js';
import { CPU_FAULTS, FAULTS_OF_BOTH, GPU_FAULTS } from './faults.js';

/** Triples of a table's name, a fault's name, and the device. */
const FAULTS = DEVICES.flatMap((device) =>
  Object.entries({ FAULTS_OF_BOTH, ...(device === 'cpu' ? { CPU_FAULTS } : { GPU_FAULTS }) }).flatMap(
    ([table, faults]) => Object.keys(faults).map((name) => [table, name, device]),
  ),
);

describe('faults in Node', async () => {
  const tables = { CPU_FAULTS, FAULTS_OF_BOTH, GPU_FAULTS };
  const gpu = DEVICES.includes('gpu') && (globalThis.dawn = (await import('webgpu')).create([]));
  for (const [table, name, device] of FAULTS)
    test(`${name} (${device})`, () => tables[table][name](createContext, table === 'GPU_FAULTS' ? gpu : device));
});

test('faults in Chromium', async (t) => {
  const page = await openCheckoutPage();
  const inject = async ([table, name, device]) => {
    const [tables, { createContext }] = await Promise.all([import('/tests/devices/faults.js'), import('wasmcl')]);
    await tables[table][name](createContext, table === 'GPU_FAULTS' ? navigator.gpu : device);
  };
  for (const fault of FAULTS) await t.test(`${fault[1]} (${fault[2]})`, () => page.evaluate(inject, fault));
  assert.deepEqual(page.problems, []);
  await page.close();
});

/** Runs in Node and in a page. */
async function countToAThousand(options) {
  const cl = await (await import('wasmcl')).createContext({ device: 'cpu', workers: 3, ...options });
  const { kernels } = await cl.build('kernel void k(global int *x) { atomic_inc(x); }');
  const x = cl.buffer(Int32Array, 1);
  for (let i = 0; i < 10; i++) kernels.k({ global: 100 }, x);
  const [count] = await x.read();
  cl.release();
  return count;
}

describe('when workers fail to start, the calling thread does the work', () => {
  test('in Node', async () => {
    const folder = temporaryFolder();
    cpSync(inPackage('dist/wasmcl.wasm'), join(folder, 'wasmcl.wasm'));
    const assets = pathToFileURL(folder);
    assert.equal(await countToAThousand({ assets }), 1000);
    writeFileSync(join(folder, 'wasmcl-worker.node.mjs'), 'throw new Error("no");');
    assert.equal(await countToAThousand({ assets }), 1000);
  });

  test('in Chromium', async () => {
    const page = await openCheckoutPage();
    await page.context().route('**/wasmcl-worker.js', (route) => route.fulfill({ status: 404 }));
    assert.equal(await page.evaluate(countToAThousand, {}), 1000);
    await page.evaluate(() => {
      globalThis.Worker = function () {
        throw new DOMException('workers are forbidden', 'SecurityError');
      };
    });
    assert.equal(await page.evaluate(countToAThousand, {}), 1000);
    await page.close();
  });
});
