import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildProgram, runProgram, succeeded } from '../support/programs.js';

const ALLOCATORS = ['malloc', 'calloc', 'realloc', 'aligned_alloc', 'posix_memalign'];
const program = await buildProgram('exhaustion', [
  'tests/api/exhaustion.c',
  ...ALLOCATORS.map((name) => `-Wl,--wrap=${name}`),
]);

// A worker that starts late brings a stack along, so the count is fixed and small.
const run = async (mode) =>
  JSON.parse(succeeded(await runProgram(program, { args: [mode], env: { WASMCL_WORKERS: '1' } })));

test('100,000 rounds of create, run and release leave memory flat', async () => {
  const { growth } = await run('flat');
  assert.ok(growth < 4096, `the heap grew by ${growth} bytes`);
});

test('any allocation of a build and a run may fail', async () => {
  const { tried, refused, growth } = await run('failing');
  assert.ok(refused > 20 && refused < tried, `${refused} of ${tried} runs were refused`);
  assert.ok(growth <= 0, `the heap grew by ${growth} bytes`);
});
