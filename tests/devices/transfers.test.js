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
