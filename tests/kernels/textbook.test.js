import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { openCheckoutPage, runProgramPage } from '../support/browser.js';
import { describeOnEachDevice, DEVICES } from '../support/devices.js';
import { inPackage } from '../support/paths.js';
import { buildProgram, runProgram, succeeded } from '../support/programs.js';
import { CHECKS } from './textbook.js';

const SOURCE_PATH = 'tests/kernels/textbook.cl';
const source = readFileSync(inPackage(SOURCE_PATH), 'utf8');
const kernelNames = [...source.matchAll(/kernel void (\w+)/g)].map(([, name]) => `${name}\n`).join('');

describeOnEachDevice('textbook kernels from JavaScript', async (cl) => {
  const { kernels } = await cl.build(source);
  for (const [name, check] of Object.entries(CHECKS)) test(name, () => check(cl, kernels));
});

for (const isolated of [true, false]) {
  test(`textbook kernels from JavaScript in Chromium, ${isolated ? 'with' : 'without'} threads`, async () => {
    const page = await openCheckoutPage({ isolated });
    for (const device of DEVICES) {
      const threaded = await page.evaluate(
        async ({ device, source }) => {
          const { CHECKS } = await import('/tests/kernels/textbook.js');
          const cl = await (await import('wasmcl')).createContext({ device });
          const { kernels } = await cl.build(source);
          for (const check of Object.values(CHECKS)) await check(cl, kernels);
          return cl.device.threaded;
        },
        { device, source },
      );
      assert.equal(threaded, isolated);
    }
    assert.deepEqual(page.problems, []);
    await page.close();
  });
}

test('textbook kernels from C, in Node and in Chromium', async (t) => {
  const args = ['tests/kernels/textbook.c', `--embed-file=${SOURCE_PATH}`];
  const page = await buildProgram('textbook', args, 'program.html');
  for (const device of DEVICES) {
    await t.test(`Node (${device})`, async () =>
      assert.equal(succeeded(await runProgram(page.replace(/html$/, 'js'), { device })), kernelNames),
    );
    await t.test(`Chromium (${device})`, async () =>
      assert.equal(succeeded(await runProgramPage(page, { device })), kernelNames),
    );
  }
});
