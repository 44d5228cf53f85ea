// A program and a Makefile that were written for gcc on Linux.
import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readdirSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { DEVICES } from '../support/devices.js';
import { inPackage, temporaryFolder } from '../support/paths.js';
import { peerEnvironment } from '../support/peers.js';
import { execute, succeeded, wasmcl } from '../support/programs.js';

const PROGRAMS = inPackage('tests/porting/programs');
const [built, moved] = [temporaryFolder(), realpathSync(temporaryFolder())];
const make = ['exec', 'make', '-f', join(PROGRAMS, 'linux.mk'), `VPATH=${PROGRAMS}`];
succeeded(await wasmcl(make, { cwd: built }));
const app = join(moved, 'app');
renameSync(join(built, 'app'), app);

const output = async (args, options) => succeeded(await execute(app, args, { timeout: 100_000, ...options }));

test('the output is one file, which knows where it has been moved', async () => {
  assert.deepEqual(readdirSync(built), []);
  assert.equal(await output(['self']), `${app}\n`);
});

test('it runs under any name, also in a package of ES modules', async () => {
  const cwd = join(moved, 'package');
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  for (const name of ['app', 'a.out']) {
    copyFileSync(app, join(cwd, name));
    assert.equal(succeeded(await execute(`./${name}`, ['loose'], { cwd })), '42 0.5\n');
  }
});

test('what gcc only warns of works, and so does a large static array', async () =>
  assert.equal(await output(['loose']), '42 0.5\n'));

test('OpenMP keeps the meaning of its clauses', async () =>
  assert.equal(await output(['openmp']), '5 55 10 15000 265 1\n'));

test('dlsym finds every function of a native ICD loader', async () => {
  const loader = join(peerEnvironment('pocl').OCL_ICD_VENDORS, '../../../lib/libOpenCL.so.1');
  const names = succeeded(await execute('nm', ['-D', '--defined-only', loader])).match(/\bcl[A-Z]\w+/g);
  assert.ok(names.length > 120);
  const expected = '0 1\nlibcuda.so:\nclNonsense: undefined symbol\n-34\n';
  assert.equal(await output(['load', ...names, 'clNonsense']), expected);
});

test('a pending alarm does not keep the process alive', async () => assert.equal(await output(['alarm']), ''));

for (const device of DEVICES) {
  test(`exit in an event callback ends the process (${device})`, async () => {
    const { status, stdout } = await execute(app, ['callback'], { env: { WASMCL_DEVICE: device }, timeout: 100_000 });
    assert.deepEqual({ status, stdout }, { status: 4, stdout: 'unflushed' });
  });
}

test('under WASMCL_CPU_AS_GPU the one device calls itself a GPU', async () => {
  const args = ['source', 'kernel void answer(global int *out) { *out = cl_khr_int64_base_atomics; }'];
  assert.equal(await output(args, { env: { WASMCL_DEVICE: '', WASMCL_CPU_AS_GPU: '1' } }), '1 on the gpu, 1 of 1\n');
});

test('C++ may have `register`, narrow in braces, and wait on an atomic', async () => {
  const input = `
    #include <atomic>
    #include <cstdio>
    int main(int count, char **) {
      register double half = count / 2.0;
      struct { float x; unsigned n; } both = {half, count};
      std::atomic<long long> flag{1};
      flag.wait(0);
      flag.notify_all();
      std::printf("%g %u\\n", both.x, both.n);
    }`;
  const cwd = temporaryFolder();
  succeeded(await wasmcl(['c++', '-std=c++20', '-xc++', '-'], { cwd, input }));
  assert.equal(succeeded(await execute('./a.out', [], { cwd })), '0.5 1\n');
});
