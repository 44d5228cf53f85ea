import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runProgramPage } from '../support/browser.js';
import { DEVICES } from '../support/devices.js';
import { buildProgram, runProgram, succeeded } from '../support/programs.js';

test('random transfers of every shape and alignment', async (t) => {
  const page = await buildProgram('transfers', ['tests/devices/transfers.c'], 'program.html');
  const check = (result) => assert.equal(succeeded(result), '1000 transfers\n');
  for (const device of DEVICES)
    await t.test(device, async () => check(await runProgram(page.replace(/html$/, 'js'), { device })));
  if (DEVICES.includes('gpu'))
    await t.test('gpu in Chromium', async () => check(await runProgramPage(page, { device: 'gpu' })));
});

test('each allocation of a build and a launch may fail', async (t) => {
  const wrapping = ['malloc', 'calloc', 'realloc', 'aligned_alloc'].map((name) => `-Wl,--wrap=${name}`);
  const program = await buildProgram('allocation', ['tests/devices/allocation.c', ...wrapping]);
  for (const device of DEVICES) {
    await t.test(device, async () => {
      const result = await runProgram(program, { device, env: { WASMCL_WORKERS: '1' } });
      const { allocations, failures, leaked } = JSON.parse(succeeded(result));
      assert.ok(failures > 20 && failures > allocations / 2, `${failures} of ${allocations} gave an error`);
      assert.ok(leaked <= 0, `${leaked} bytes leaked`);
    });
  }
});
