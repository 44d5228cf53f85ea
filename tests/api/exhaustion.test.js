import { test } from 'node:test';
import { buildProgram, runProgram } from '../support/programs.js';
import { HARNESS, report, SETTINGS, sourcesIn } from './suite.js';

const ALLOCATORS = ['malloc', 'calloc', 'realloc', 'aligned_alloc', 'posix_memalign'];
const wrapping = ALLOCATORS.map((name) => `-Wl,--wrap=${name}`);
const program = await buildProgram('exhaustion', [...HARNESS, ...sourcesIn('exhaustion'), ...wrapping]);

// Both devices stay visible, as the tests start the runtime's threads through the CPU device.
for (const { name, args } of SETTINGS) {
  test(`memory (${name})`, async (t) => report(t, await runProgram(program, { args, env: { WASMCL_WORKERS: '1' } })));
}
