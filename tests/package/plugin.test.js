// wasmcl/plugin from the packed package, in each bundler, and the example app that uses it.
import assert from 'node:assert/strict';
import { copyFileSync, cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';
import { ISOLATION_HEADERS, openPage, serve } from '../support/browser.js';
import { DEVICES } from '../support/devices.js';
import { inPackage, outputFolder, temporaryFolder } from '../support/paths.js';
import { execute, succeeded } from '../support/programs.js';
import { installInto, pack, reportOf, SCALED } from './installed.js';

const app = await installInto(await pack());
const { default: wasmcl } = await import(pathToFileURL(join(app, 'node_modules/wasmcl/dist/plugin/index.js')));
const SETTINGS = { options: '-D STEP=1', include: [join(app, 'shared')] };
const VITE = { root: app, configFile: false, logLevel: 'silent' };

const typeCheck = async (project) => succeeded(await execute('npx', ['--no', '--', 'tsc', '-p', project]));

/** Changes a file of the app until the test ends. */
function edit(t, name, change) {
  const [path, text] = [join(app, name), readFileSync(join(app, name), 'utf8')];
  t.after(() => writeFileSync(path, text));
  writeFileSync(path, change(text));
  return path;
}

async function pageIn(folder) {
  for (const name of ['webpack.html', 'icon.svg']) copyFileSync(join(app, name), join(folder, name));
  return `${await serve(folder)}webpack.html`;
}

const runWebpack = async (path, mode) => {
  const config = { mode, context: app, entry: './imported.js', output: { path }, plugins: [wasmcl.webpack(SETTINGS)] };
  return (await promisify(webpack)(config)).compilation;
};

const esbuildOptions = (folder, format) => ({
  entryPoints: [join(app, 'imported.js')],
  outfile: join(folder, 'main.js'),
  ...{ bundle: true, format, logLevel: 'silent', plugins: [wasmcl.esbuild(SETTINGS)] },
});

/** Each builds the app into a folder and gives its page, or throws the errors. */
const BUNDLERS = {
  async Vite(outDir) {
    const build = { outDir, rollupOptions: { input: join(app, 'imported.html') } };
    await vite.build({ ...VITE, plugins: [wasmcl.vite(SETTINGS)], build });
    return `${await serve(outDir)}imported.html`;
  },
  async webpack(path) {
    const { errors } = await runWebpack(path, 'none');
    if (errors.length) throw errors[0];
    return pageIn(path);
  },
  async esbuild(folder) {
    assert.deepEqual((await esbuild.build(esbuildOptions(folder, 'esm'))).warnings, []);
    return pageIn(folder);
  },
  async "esbuild's plain script"(folder) {
    await esbuild.build(esbuildOptions(folder, 'iife'));
    return pageIn(folder);
  },
};

for (const [name, bundle] of Object.entries(BUNDLERS)) {
  test(`${name}: a .cl file brings its includes`, async () => {
    const url = await bundle(temporaryFolder());
    for (const device of name === 'Vite' ? DEVICES : ['cpu'])
      assert.deepEqual(await reportOf(`${url}?device=${device}`), SCALED);
  });

  test(`${name}: an error fails the build, with its file and line`, async (t) => {
    const path = edit(t, 'kernels/lib/point.h', (text) => text.replace('Id id;', 'Id id; oops x;'));
    await assert.rejects(bundle(temporaryFolder()), ({ message }) => message.includes(`${path}:7:10: error:`));
  });
}

test("Vite's dev server reloads on edits to an included file, from an error too", async (t) => {
  const header = edit(t, 'shared/factor.h', () => '#error not yet\n');
  const options = { plugins: [wasmcl.vite(SETTINGS)], server: { host: '127.0.0.1', headers: ISOLATION_HEADERS } };
  const server = await vite.createServer({ ...VITE, ...options });
  t.after(() => server.close());
  const page = await openPage(`${(await server.listen()).resolvedUrls.local[0]}imported.html`);
  t.after(() => page.close());
  await page.locator('vite-error-overlay').getByText('factor.h:1:2: error: not yet').waitFor();
  for (const factor of [3, 5]) {
    writeFileSync(header, `#define FACTOR ${factor}\n`);
    await page.locator('output', { hasText: `"${factor},${2 * factor} 8"` }).waitFor();
  }
});

test('webpack watches the included files, and those that are missing', async () => {
  const { fileDependencies, missingDependencies } = await runWebpack(temporaryFolder(), 'none');
  for (const name of ['kernels/ids.h', 'shared/factor.h']) assert.ok(fileDependencies.has(join(app, name)), name);
  assert.ok(missingDependencies.has(join(app, 'kernels/host-only.h')));
});

test('esbuild builds again when an included file changes', async (t) => {
  const options = { ...esbuildOptions(temporaryFolder(), 'esm'), write: false };
  let ended;
  const next = () => new Promise((resolve) => (ended = resolve));
  options.plugins.push({ name: 'ends', setup: (build) => build.onEnd((result) => void ended(result)) });
  const context = await esbuild.context(options);
  t.after(() => context.dispose());
  await Promise.all([next(), context.watch()]);
  edit(t, 'shared/factor.h', () => '#define FACTOR 12345\n');
  const main = (await next()).outputFiles.find(({ path }) => path.endsWith('main.js'));
  assert.ok(main.text.includes('FACTOR 12345') && !main.text.includes(`"${app}`));
});

test('the generated types check kernels and structs', async () => {
  const declarations = join(app, 'kernels/scale.cl.d.ts');
  writeFileSync(declarations, '// Mine.\n');
  await BUNDLERS.esbuild(temporaryFolder());
  assert.equal(readFileSync(declarations, 'utf8'), '// Mine.\n');
  rmSync(declarations);
  await BUNDLERS.esbuild(temporaryFolder());
  writeFileSync(
    join(app, 'typed.ts'),
    `import { createContext, type StructBuffer } from 'wasmcl';
    import source, { type Structs } from './kernels/scale.cl';
    const cl = await createContext();
    const { kernels, types } = await cl.build(source);
    const points = cl.buffer(types.Point, [{ at: new Float32Array(2), id: 7 }]);
    kernels.scale({ global: 1 }, points);
    const [point] = await points.read();
    export const fields: [number, bigint, Structs['Point']] = [point.at[1], point.id, point];
    points.write([point]);
    // @ts-expect-error: a field is missing
    cl.buffer(types.Point, [{ at: [1, 2] }]);
    // @ts-expect-error: no such type
    types.Line;
    // @ts-expect-error: no such kernel
    kernels.shrink;
    // @ts-expect-error: another struct
    kernels.scale({ global: 1 }, {} as StructBuffer<{ x: number }>);`,
  );
  const compilerOptions = { strict: true, noEmit: true, target: 'es2022', module: 'preserve', types: [] };
  writeFileSync(join(app, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['typed.ts'] }));
  await typeCheck(app);
});

test('wrong settings are named', () => {
  assert.throws(() => wasmcl.vite({ includes: [] }), /wasmcl\/plugin has no option "includes"/);
  assert.throws(() => wasmcl.webpack({ include: 'shared' }), /include has to be an array of folders/);
});

test('the example app builds, and its sparks find the lamp', async () => {
  const root = temporaryFolder();
  cpSync(inPackage('examples/sparks'), root, { recursive: true, filter: (path) => !path.endsWith('node_modules') });
  symlinkSync(join(app, 'node_modules'), join(root, 'node_modules'));
  await vite.build({ root, logLevel: 'warn' });
  await typeCheck(root);
  const url = await serve(join(root, 'dist'));
  for (const device of DEVICES) {
    const page = await openPage(`${url}?device=${device}`, { viewport: { width: 512, height: 400 } });
    const status = await page.locator('output:not(:empty)').textContent();
    const figures = /^On the (\w+): mean light (\S+); most (\S+), at (\S+), (\S+)$/.exec(status) ?? assert.fail(status);
    const [mean, most, x, y] = figures.slice(2).map(Number);
    assert.equal(figures[1], device.toUpperCase());
    assert.ok(mean > 0.03 && mean < 0.5 && most > 0.95, status);
    // The lamp's centre goes round an ellipse, and its white core has a radius of 30 pixels.
    assert.ok(Math.abs(480 * x - 240) < 155 && Math.abs(270 * y - 135) < 85, status);
    await page.screenshot({ path: join(outputFolder('sparks'), `${device}.png`) });
    assert.deepEqual(page.problems, []);
    await page.close();
  }
});
