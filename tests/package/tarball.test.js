// The packed package, in each place that people put it.
import assert from 'node:assert/strict';
import { copyFileSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import * as vite from 'vite';
import webpack from 'webpack';
import { ISOLATION_HEADERS, openPage, serve } from '../support/browser.js';
import { DEVICES } from '../support/devices.js';
import { firefox, reportOfFirefox } from '../support/firefox.js';
import { condaToolchain } from '../support/packages.js';
import { temporaryFolder } from '../support/paths.js';
import { execute, runProgram, succeeded } from '../support/programs.js';
import { installInto, pack, reportOfNode, THREADED } from './installed.js';

const tarball = await pack();
const emptyCache = temporaryFolder();
const app = await installInto(tarball, { env: { XDG_CACHE_HOME: emptyCache } });
const installed = join(app, 'node_modules/wasmcl');
const appUrl = await serve(app);

async function reportOf(url) {
  const page = await openPage(url);
  const report = JSON.parse(await page.textContent('output'));
  // Had the workers failed to start, the page's thread would have done their work.
  if (report.threaded) assert.ok(page.workers().length > 0, 'the page has no worker');
  await page.close();
  if (!report.error) assert.deepEqual(page.problems, []);
  return report;
}

test('installing runs no script and fetches no toolchain', () => {
  const { packages } = JSON.parse(readFileSync(join(app, 'package-lock.json'), 'utf8'));
  assert.deepEqual(
    Object.keys(packages).filter((name) => packages[name].hasInstallScript),
    [],
  );
  assert.ok(!existsSync(join(emptyCache, 'wasmcl')));
});

test('publint and attw find nothing', async () => {
  assert.match(succeeded(await execute('npx', ['--no', 'publint', 'run', tarball, '--strict'])), /All good/);
  succeeded(await execute('npx', ['--no', 'attw', tarball, '--profile', 'esm-only', '--no-definitely-typed']));
});

test('the types serve a strict project', async () => {
  const source = `import { createContext, type Kernel } from 'wasmcl';
    using cl = await createContext({ device: 'cpu' });
    using y = cl.buffer(Float32Array, 3);
    const { kernels } = await cl.build<{ scale: Kernel }>('');
    await kernels.scale({ global: [3] }, 2, [1n, 2n], { x: 1 }, y, cl.local(Int32Array, 4), null);
    export const result: Float32Array = await y.read();
    // @ts-expect-error: the buffer holds floats
    y.write(new Int32Array(3));`;
  writeFileSync(join(app, 'typed.ts'), source);
  const compilerOptions = { strict: true, noEmit: true, target: 'es2022', module: 'nodenext', types: [] };
  writeFileSync(join(app, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['typed.ts'] }));
  succeeded(await execute('npx', ['--no', '--', 'tsc', '-p', app]));
});

test('a page downloads at most 500 KB gzipped', async (t) => {
  const page = await openPage(`${appUrl}icon.svg`);
  const paths = new Set();
  page.context().on('request', (request) => paths.add(new URL(request.url()).pathname));
  await page.goto(`${appUrl}plain.html`);
  await page.waitForSelector('output');
  await page.close();
  const ours = [...paths].filter((path) => path.startsWith('/node_modules/'));
  assert.deepEqual(ours.map((path) => path.split('/').pop()).sort(), ['wasmcl-worker.js', 'wasmcl.js', 'wasmcl.wasm']);
  const size = ours.reduce((sum, path) => sum + gzipSync(readFileSync(join(app, path))).length, 0);
  t.diagnostic(`${size} bytes`);
  assert.ok(size <= 500_000, `${size} bytes`);
});

test('this Node', async () => assert.deepEqual(await reportOfNode(process.execPath, app), THREADED));

test("the toolchain's newer Node", { skip: !condaToolchain() && 'emsdk has an old Node' }, async () => {
  assert.deepEqual(await reportOfNode(join(condaToolchain(), 'bin/node'), app), THREADED);
});

test('info lists the CPU, and says how to get the GPU', async () => {
  const text = succeeded(await execute('npx', ['--no', 'wasmcl', 'info'], { cwd: app }));
  assert.match(text, /^CPU: .+\n {2}Vendor[^]*GPU: none\n.*npm install webgpu/);
});

test('cc builds the library from the shipped sources', async () => {
  const source = join(import.meta.dirname, '../porting/programs/process.c');
  succeeded(await execute('npx', ['--no', 'wasmcl', 'cc', source, '-o', 'host.js'], { cwd: app, timeout: 900_000 }));
  const args = ['source', 'kernel void answer(global int *out) { *out = 7; }'];
  assert.match((await runProgram(join(app, 'host.js'), { args, cwd: app })).stdout, /^7 on the cpu, 1 of 1/);
});

for (const type of DEVICES) {
  const expected = { ...THREADED, type };

  test(`a module script (${type})`, async () => {
    assert.deepEqual(await reportOf(`${appUrl}plain.html?device=${type}`), expected);
  });

  test(`a Web Worker (${type})`, async () => {
    assert.deepEqual(await reportOf(`${appUrl}plain.html?worker&device=${type}`), expected);
  });

  test(`a page without isolation (${type})`, async () => {
    const { whyUnthreaded, ...report } = await reportOf(`${await serve(app, {})}plain.html?device=${type}`);
    assert.deepEqual(report, { ...expected, threaded: false });
    assert.match(whyUnthreaded, /not cross-origin isolated.*Cross-Origin-Opener-Policy/);
  });

  test(`Firefox (${type})`, { skip: !firefox && 'Firefox is not on PATH' }, async () => {
    assert.deepEqual(await reportOfFirefox(`${appUrl}plain.html?device=${type}`), expected);
  });
}

test('a second origin', async () => {
  const cdn = await serve(installed, { 'Access-Control-Allow-Origin': '*' });
  assert.deepEqual(await reportOf(`${appUrl}plain.html?from=${cdn}dist/wasmcl.js`), THREADED);
});

test("a CSP of 'self' and 'wasm-unsafe-eval'", async () => {
  const headers = { ...ISOLATION_HEADERS, 'Content-Security-Policy': "default-src 'self' 'wasm-unsafe-eval'" };
  assert.deepEqual(await reportOf(`${await serve(app, headers)}plain.html`), THREADED);
});

test('where workers may not start, the calling thread does the work, and the device says why', async () => {
  const headers = { ...ISOLATION_HEADERS, 'Content-Security-Policy': "worker-src 'none'" };
  const url = await serve(app, headers);
  const { whyUnthreaded, ...report } = JSON.parse(await (await openPage(`${url}plain.html`)).textContent('output'));
  assert.deepEqual(report, { ...THREADED, threaded: false });
  assert.ok(whyUnthreaded.includes(`no worker could be started from ${url}node_modules/wasmcl/dist/wasmcl-worker.js`));
});

test('a .wasm file that is missing or damaged is named by its URL', async () => {
  cpSync(join(installed, 'dist'), join(app, 'broken'), { recursive: true });
  const url = `${appUrl}plain.html?from=./broken/wasmcl.js`;
  writeFileSync(join(app, 'broken/wasmcl.wasm'), '<!doctype html>');
  assert.ok((await reportOf(url)).error.includes(`${appUrl}broken/wasmcl.wasm: `));
  rmSync(join(app, 'broken/wasmcl.wasm'));
  assert.ok((await reportOf(url)).error.includes(`${appUrl}broken/wasmcl.wasm: the server answered 404`));
});

const VITE = { root: app, configFile: false, logLevel: 'warn' };

for (const headers of [{}, ISOLATION_HEADERS]) {
  const threaded = headers === ISOLATION_HEADERS;
  test(`Vite's dev server, ${threaded ? 'with' : 'without'} isolation`, async (t) => {
    const server = await vite.createServer({ ...VITE, server: { host: '127.0.0.1', headers } });
    t.after(() => server.close());
    const report = await reportOf((await server.listen()).resolvedUrls.local[0]);
    assert.deepEqual([report.error, report.values, report.threaded], [undefined, THREADED.values, threaded]);
  });
}

test('the dev server of Vite 7, which bundles dependencies with esbuild', async (t) => {
  const folder = temporaryFolder();
  succeeded(
    await execute('npm', ['install', '--prefer-offline', '--ignore-scripts', '--prefix', folder, 'vite@7.3.8']),
  );
  const { createServer } = await import(pathToFileURL(join(folder, 'node_modules/vite/dist/node/index.js')));
  const server = await createServer({ ...VITE, server: { host: '127.0.0.1', headers: ISOLATION_HEADERS } });
  t.after(() => server.close());
  assert.deepEqual(await reportOf((await server.listen()).resolvedUrls.local[0]), THREADED);
});

test("Vite's build", async () => {
  await vite.build(VITE);
  assert.deepEqual(await reportOf(await serve(join(app, 'dist'))), THREADED);
});

test('webpack', async () => {
  const path = join(app, 'packed');
  const stats = await promisify(webpack)({ mode: 'production', context: app, entry: './bundled.js', output: { path } });
  const { errors, warnings } = stats.toJson();
  assert.deepEqual(
    [...errors, ...warnings].filter(({ message }) => !/size limit|performance recommendations/.test(message)),
    [],
  );
  for (const name of ['webpack.html', 'icon.svg']) copyFileSync(join(app, name), join(path, name));
  assert.deepEqual(await reportOf(`${await serve(path)}webpack.html`), THREADED);
});
