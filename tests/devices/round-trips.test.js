import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DEVICES } from '../support/devices.js';
import { buildProgram, runProgram, succeeded } from '../support/programs.js';

test('no command is lost between the waits of one thread or of several', async (t) => {
  const program = await buildProgram('round-trips', ['tests/devices/round-trips.c']);
  // With more than two workers, a thread that waits for the GPU device spins first.
  for (const device of DEVICES)
    for (const workers of ['2', '4'])
      await t.test(`${device}, ${workers} workers`, async () => {
        assert.equal(succeeded(await runProgram(program, { device, env: { WASMCL_WORKERS: workers } })), 'counted\n');
      });
});
