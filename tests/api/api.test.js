import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { inPackage, outputFolder } from '../support/paths.js';
import { buildProgram, runProgram } from '../support/programs.js';
import { report, SETTINGS, SOURCES } from './suite.js';

const header = readFileSync(inPackage('dist/include/CL/cl.h'), 'utf8');
const functions = [...header.matchAll(/CL_API_CALL\s+(cl\w+)\s*\(/g)].map(([, name]) => name);

// The program links only if the library has them all.
const addresses = join(outputFolder('api'), 'addresses.c');
const table = `__attribute__((used)) void *const every_function[] = {${functions.join(', ')}};`;
writeFileSync(addresses, `#include "${inPackage('tests/api/suite/check.h')}"\n${table}\n`);
const program = await buildProgram('api', [...SOURCES, addresses]);

test('the suite calls every function of cl.h', () => {
  assert.ok(functions.length > 110);
  const text = SOURCES.map((path) => readFileSync(path, 'utf8')).join('');
  assert.deepEqual(
    functions.filter((name) => !text.includes(`${name}(`)),
    [],
  );
});

for (const { name, device, args } of SETTINGS) {
  test(`the host API (${name})`, async (t) => report(t, await runProgram(program, { device, args })));
}

test('the host API with 32-bit pointers', async (t) => {
  const { device, args } = SETTINGS.at(-1);
  await report(t, await runProgram(await buildProgram('api-m32', [...SOURCES, '-m32']), { device, args }));
});

test('WASMCL_DEBUG=1 prints each error', async () => {
  const run = (env) => runProgram(program, { device: 'cpu', args: ['cpu', 'errors_reach'], env });
  assert.match((await run({ WASMCL_DEBUG: '1' })).stderr, /^wasmcl: clEnqueueReadBuffer: 9 bytes at offset 8 do not/m);
  assert.equal((await run({ WASMCL_DEBUG: '0' })).stderr, '');
});
