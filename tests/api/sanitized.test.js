import { test } from 'node:test';
import { buildProgram, runProgram } from '../support/programs.js';
import { report, SETTINGS, SOURCES } from './suite.js';

const program = await buildProgram('api-sanitized', [...SOURCES, '-m32', '-fsanitize=address', '-sINITIAL_MEMORY=1GB']);

/** ASan takes a stack trace through JavaScript at each allocation. */
const timeout = 900_000;

for (const { name, device, args } of SETTINGS) {
  test(`the host API under ASan (${name})`, async (t) =>
    report(t, await runProgram(program, { device, args, timeout })));
}
