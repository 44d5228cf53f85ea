import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pinnedToolchain } from '../support/packages.js';
import { inPackage, temporaryFolder } from '../support/paths.js';
import { buildProgram, execute, runProgram, succeeded, wasmcl } from '../support/programs.js';

const PROGRAMS = inPackage('tests/porting/programs');
const ON_CPU = { device: 'cpu' };
const CAUGHT = /^log: .*error: .*stop[^]*\ncaught thrown\n42 on the cpu, 1 of 1\n$/;

for (const [flags, expected] of [
  [[], CAUGHT],
  [['-fexceptions'], CAUGHT],
  [['-fno-exceptions'], /^log: .*stop[^]*\n\n42 on the cpu/],
]) {
  test(`C++ with ${flags[0] ?? 'no flag'} survives a failed build`, async () => {
    const program = await buildProgram(`exceptions${flags}`, [join(PROGRAMS, 'exceptions.cpp'), ...flags]);
    assert.match(succeeded(await runProgram(program, ON_CPU)), expected);
  });
}

test('a CMake project needs one option', async () => {
  const folder = join(temporaryFolder(), 'with space');
  const toolchain = succeeded(await wasmcl(['cmake-toolchain'])).trim();
  succeeded(await execute('cmake', ['-S', PROGRAMS, '-B', folder, '--toolchain', toolchain]));
  succeeded(await execute('cmake', ['--build', folder]));
  assert.match(succeeded(await runProgram(join(folder, 'exceptions.js'), ON_CPU)), CAUGHT);
});

test('a Makefile takes its flags from cflags and libs', async () => {
  const cwd = temporaryFolder();
  const variables = [`VPATH=${PROGRAMS}`, 'CC=emcc', `WASMCL=node ${inPackage('dist/cli/main.js')}`];
  succeeded(
    await execute('make', ['-f', join(PROGRAMS, 'Makefile'), ...variables], { cwd, env: pinnedToolchain().env }),
  );
  const args = ['source', 'kernel void answer(global int *out) { *out = 7; }'];
  assert.match((await runProgram(join(cwd, 'process.js'), { args, ...ON_CPU })).stdout, /^7 on the cpu/);
});

test("an error in the program gives the compiler's message and exit code", async () => {
  const { status, stderr } = await wasmcl(['cc', '-xc', '-c', '-', '-o', '/dev/null'], { input: 'int x = y;' });
  assert.equal(status, 1);
  assert.match(stderr, /error: use of undeclared identifier 'y'/);
});
