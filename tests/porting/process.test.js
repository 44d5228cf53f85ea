// A recompiled program gets from Node, or from its page, what it would get from an operating system.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { runProgramPage } from '../support/browser.js';
import { DEVICES } from '../support/devices.js';
import { temporaryFolder } from '../support/paths.js';
import { buildProgram, execute, runProgram, succeeded } from '../support/programs.js';

const SOURCE = 'tests/porting/programs/process.c';
const KERNEL = 'kernel void answer(global int *out) { *out = 42; }';
const program = await buildProgram('porting', [SOURCE, '-lOpenCL']);
const page = await buildProgram('porting-page', [SOURCE], 'program.html');

const output = async (args, options) => succeeded(await runProgram(program, { args, ...options }));

test('arguments and the environment arrive as they are', async () => {
  assert.equal(await output(['echo', 'two words', '', '--help', 'größe']), '[two words]\n[]\n[--help]\n[größe]\n');
  assert.equal(await output(['getenv', 'GREETING'], { env: { GREETING: 'grüß=dich' } }), 'grüß=dich\n');
  assert.equal(await output(['getenv', 'NO_SUCH_VARIABLE']), 'unset\n');
});

test('the stack has room for 6 MiB', async () => assert.equal(await output(['stack']), '6144\n'));

test('stdin, stdout and files carry any amount of text', async () => {
  const cwd = temporaryFolder();
  const input = 'a line with é\r\n'.repeat(20_000);
  assert.equal(await output(['tee', 'copy.txt'], { cwd, input }), input);
  assert.equal(readFileSync(join(cwd, 'copy.txt'), 'utf8'), input);
});

test('a slow reader gets all of the output', async () => {
  const input = 'line\n'.repeat(40_000);
  const args = ['-c', 'set -o pipefail; "$0" "$1" tee /dev/null | (sleep 2; cat)', process.execPath, program];
  assert.equal(succeeded(await execute('bash', args, { input })), input);
});

test('a program opens its .cl file, and -I finds real headers', async () => {
  const cwd = temporaryFolder();
  mkdirSync(join(cwd, 'include'));
  writeFileSync(join(cwd, 'include/answer.h'), '#define ANSWER 57\n');
  writeFileSync(join(cwd, 'k.cl'), `#include <answer.h>\n${KERNEL.replace('42', 'ANSWER')}`);
  assert.equal(await output(['file', 'k.cl', '-I include'], { cwd, device: 'cpu' }), '57 on the cpu, 1 of 1\n');
  assert.match(await output(['file', 'k.cl', ''], { cwd, device: 'cpu' }), /^log: .*answer\.h/);
  const absent = await runProgram(program, { args: ['file', 'absent.cl', ''], cwd });
  assert.deepEqual(absent, { status: 1, stdout: '', stderr: 'absent.cl: No such file or directory\n' });
});

test('abort ends the process with a failure', async () => {
  const { status } = await runProgram(program, { args: ['abort'], timeout: 30_000 });
  assert.ok(Number.isInteger(status) && status !== 0, String(status));
});

for (const device of DEVICES) {
  const stdout = `42 on the ${device}, 1 of 1\nno line end`;

  test(`WASMCL_DEVICE=${device} leaves one device, and exit flushes and gives its code`, async () => {
    const result = await runProgram(program, { args: ['source', KERNEL], device });
    assert.deepEqual([result.status, result.stdout], [3, stdout]);
    assert.ok(result.stderr.endsWith('to stderr\n'));
  });

  test(`a page shows the output and the exit code (${device})`, async () => {
    const result = await runProgramPage(page, { args: ['source', KERNEL], device });
    assert.deepEqual(result, { status: 3, stdout: `${stdout}\n`, stderr: 'to stderr\n' });
  });
}

test('output stays text in a page', async () => {
  assert.equal((await runProgramPage(page, { args: ['echo', '<b>x</b>'] })).stdout, '[<b>x</b>]\n');
});
