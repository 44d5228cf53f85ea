import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildProgram, runProgram, succeeded } from '../support/programs.js';

test("the answer to a system call leaves the caller's stack alone", async () => {
  const wrapping = ['signal', 'wait'].map((name) => `-Wl,--wrap=pthread_cond_${name}`);
  const program = await buildProgram('system-calls', ['tests/devices/system-calls.c', ...wrapping]);
  assert.equal(succeeded(await runProgram(program)), '0 calls damaged the stack\n');
});
