import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { inPackage, temporaryFolder } from '../support/paths.js';
import { succeeded, wasmcl } from '../support/programs.js';

test('--help lists the commands', async () => {
  const help = succeeded(await wasmcl(['--help']));
  for (const name of ['cc', 'c++', 'cflags', 'libs', 'serve']) assert.ok(help.includes(`  ${name} `), name);
});

test('an unknown command is named, with exit code 2', async () => {
  const { status, stderr } = await wasmcl(['link']);
  assert.equal(status, 2);
  assert.match(stderr, /there is no command "link"/);
});

test('an argument that a command does not take is named, with its usage', async () => {
  for (const [args, expected] of [
    [['serve', '--port', '80'], /serve does not take "--port"\nUsage: wasmcl serve.*\n.*PORT/],
    [['serve', '.', 'more'], /serve does not take "more"/],
    [['info', 'gpu'], /info does not take "gpu"/],
    [['cc'], /name the source files/],
  ]) {
    const { status, stderr } = await wasmcl(args);
    assert.equal(status, 2);
    assert.match(stderr, expected);
  }
});

test("--version gives the package's", async () => {
  assert.equal(
    succeeded(await wasmcl(['--version'])),
    `${JSON.parse(readFileSync(inPackage('package.json'))).version}\n`,
  );
});

test('serve sends a folder with the isolation headers', async (t) => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'index.html'), 'hello');
  writeFileSync(join(folder, 'a.wasm'), '');
  const env = { ...process.env, PORT: '0' };
  const server = spawn(process.execPath, [inPackage('dist/cli/main.js'), 'serve', folder], { env });
  t.after(() => server.kill());
  const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec(await once(server.stdout, 'data'));

  const page = await fetch(url);
  assert.equal(await page.text(), 'hello');
  assert.equal(page.headers.get('cross-origin-opener-policy'), 'same-origin');
  assert.equal(page.headers.get('cross-origin-embedder-policy'), 'require-corp');
  assert.equal((await fetch(`${url}a.wasm`)).headers.get('content-type'), 'application/wasm');
  assert.equal((await fetch(`${url}absent`)).status, 404);
});

test('serve names a missing folder and a bad port', async () => {
  assert.match((await wasmcl(['serve', 'no-such-folder'])).stderr, /no-such-folder is not a folder/);
  assert.match((await wasmcl(['serve'], { env: { PORT: 'eighty' } })).stderr, /cannot listen on PORT=eighty/);
});
