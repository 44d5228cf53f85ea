// The packed package, in each place that people put it.
import assert from 'node:assert/strict';
import { copyFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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
import { inPackage, temporaryFolder } from '../support/paths.js';
import { execute, runProgram, succeeded } from '../support/programs.js';
import { installInto, pack, reportOf, reportOfNode, SCALED, THREADED } from './installed.js';
import { checkTypes, PROJECTS, webgpuProject } from './types.js';

const tarball = await pack();
const emptyCache = temporaryFolder();
const app = await installInto(tarball, { env: { XDG_CACHE_HOME: emptyCache } });
const installed = join(app, 'node_modules/wasmcl');
const appUrl = await serve(app);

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

for (const [name, project] of Object.entries({ ...PROJECTS, '@webgpu/types': webgpuProject(['@webgpu/types']) })) {
  test(`the types serve a strict project: ${name}`, () => checkTypes(inPackage('node_modules/.bin/tsc'), app, project));
}

test('a page downloads at most 400 KB gzipped', async (t) => {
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
  assert.ok(size <= 400_000, `${size} bytes`);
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

  test(
    `Firefox takes pictures, sorts, and frees what is dropped (${type})`,
    { skip: !firefox && 'Firefox is not on PATH' },
    async () => {
      const orange = '255,165,0,255';
      assert.deepEqual(await reportOfFirefox(`${appUrl}features.html?device=${type}`), {
        pixels: [orange, orange, orange, '255,0,255,3'],
        isSorted: true,
        lastFrame: 59,
      });
    },
  );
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

test('an isolated page without SharedArrayBuffer runs unthreaded', async () => {
  const page = await openPage(`${appUrl}plain.html`, { initScript: 'delete globalThis.SharedArrayBuffer' });
  const { whyUnthreaded, ...report } = JSON.parse(await page.textContent('output'));
  await page.close();
  assert.deepEqual(report, { ...THREADED, threaded: false });
  assert.match(whyUnthreaded, /no SharedArrayBuffer/);
});

test('so does one whose workers may not compile WebAssembly', async () => {
  const page = await openPage(`${appUrl}icon.svg`);
  await page.context().route('**/wasmcl-worker.js', (route) =>
    route.fulfill({
      path: join(installed, 'dist/wasmcl-worker.js'),
      headers: { ...ISOLATION_HEADERS, 'Content-Security-Policy': "default-src 'self'" },
    }),
  );
  await page.goto(`${appUrl}plain.html`);
  const { whyUnthreaded, ...report } = JSON.parse(await page.textContent('output'));
  await page.close();
  assert.deepEqual(report, { ...THREADED, threaded: false });
  assert.match(whyUnthreaded, /no worker could be started .*WebAssembly/);
});

test('a service worker brings threads to a host without headers', async () => {
  copyFileSync(inPackage('node_modules/coi-serviceworker/coi-serviceworker.js'), join(app, 'coi-serviceworker.js'));
  const page = await openPage(`${await serve(app, {})}isolating.html`);
  const report = await page.locator('output', { hasText: '"threaded":true' }).textContent();
  await page.close();
  assert.deepEqual(JSON.parse(report), THREADED);
});

test('a path or a URL is fetched, with the files that it includes', async () => {
  const page = await openPage(`${appUrl}plain.html`);
  const reports = await page.evaluate(async () => {
    const { createContext } = await import('./node_modules/wasmcl/dist/wasmcl.js');
    const { scalePoints } = await import('./points.js');
    const sources = [
      '/kernels/scale.cl',
      'kernels/scale.cl?v=2',
      new URL('kernels/scale.cl', location.href),
      '/none.cl',
    ];
    return Promise.all(sources.map((each) => scalePoints(createContext, each, { options: '-DSTEP=1 -I ../shared' })));
  });
  await page.close();
  const absent = { error: `wasmcl could not load ${appUrl}none.cl: the server answered 404` };
  assert.deepEqual(reports, [SCALED, SCALED, SCALED, absent]);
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

test("`assets` finds the package's own names under Vite", async () => {
  const outDir = temporaryFolder();
  await vite.build({
    ...VITE,
    logLevel: 'error',
    build: { outDir, rollupOptions: { input: join(app, 'renamed.html') } },
  });
  cpSync(join(installed, 'dist'), join(outDir, 'copy'), { recursive: true });
  for (const name of readdirSync(join(outDir, 'assets')))
    if (name.startsWith('wasmcl')) rmSync(join(outDir, 'assets', name));
  assert.deepEqual(await reportOf(`${await serve(outDir)}renamed.html`), THREADED);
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
