// The variables that instrument an unmodified program.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { DEVICES } from '../support/devices.js';
import { temporaryFolder } from '../support/paths.js';
import { buildProgram, runProgram } from '../support/programs.js';

const program = await buildProgram('unmodified', ['tests/api/unmodified.c']);
const run = (device, args, env) => runProgram(program, { device, args, env });

const QUIET = { status: 0, stdout: '0\n', stderr: '' };
const CL_OUT_OF_RESOURCES = -5;

function assertOverrunIsReported({ stdout, stderr }) {
  assert.equal(Number(stdout), CL_OUT_OF_RESOURCES);
  assert.match(stderr, /^wasmcl: <source>:4:\d+: work-item \(65, 0, 0\) of kernel 'halve' reads .* argument 'p'.*\n$/);
}

for (const device of DEVICES) {
  test(`WASMCL_CHECK=1 reports an overrun, and nothing else (${device})`, async () => {
    assert.deepEqual(await run(device, ['64'], { WASMCL_CHECK: '1' }), QUIET);
    assertOverrunIsReported(await run(device, ['66'], { WASMCL_CHECK: '1' }));
  });

  test(`WASMCL_CHECK=1 reaches a cached binary, and does not stick to it (${device})`, async () => {
    const args = ['66', join(temporaryFolder(), 'cached.clbin')];
    assertOverrunIsReported(await run(device, args, { WASMCL_CHECK: '1' }));
    const unchecked = await run(device, args, { WASMCL_CHECK: '0' });
    assert.deepEqual({ ...unchecked, stderr: '' }, QUIET);
    // The host's own memory has no spare bytes, so the CPU device drops the store and says so.
    assert.match(unchecked.stderr, device === 'cpu' ? /^wasmcl: kernel 'halve' stores outside .*'p'.*\n$/ : /^$/);
    assertOverrunIsReported(await run(device, args, { WASMCL_CHECK: '1' }));
  });
}

test('WASMCL_PROFILE=1 prints the lines that ran, at exit', async () => {
  const { stdout, stderr } = await run('cpu', ['64'], { WASMCL_PROFILE: '1' });
  assert.equal(stdout, '0\n');
  assert.match(stderr, /^wasmcl: profile of halve\n +executions +lane use +gathers +line\n/);
  assert.match(stderr, /^ +64 +100% +0 +<source>:3 +if \(i % 2\)$/m);
  assert.match(stderr, /^ +32 +50% +\d+ +<source>:4 +p\[i\] = p\[i\] \/ 2 \+ 1;$/m);
  assert.deepEqual(await run('cpu', ['0'], { WASMCL_PROFILE: '1' }), QUIET);
});
