// The packed package under Deno, Bun, WebKitGTK and the newest TypeScript, which are large downloads.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { installInto, pack, SCALED, THREADED } from '../../package/installed.js';
import { checkTypes, PROJECTS, webgpuProject } from '../../package/types.js';
import { serve } from '../../support/browser.js';
import { cachedFolder } from '../../support/packages.js';
import { execute, succeeded } from '../../support/programs.js';
import { reportOfWebkit, webkit } from '../../support/webkit.js';
import { run } from '../../../dist/cli/process.js';

const app = await installInto(await pack());

/** A command from an npm package of its makers'. */
function commandOf(specifier, name) {
  const install = (folder) => run('npm', ['install', '--no-audit', '--prefix', folder, specifier]);
  return join(cachedFolder(`npm/${specifier}`, install), 'node_modules/.bin', name);
}

const SCRIPT = `import { createContext } from 'wasmcl';
  import { reduce } from 'wasmcl/algorithms';
  import { scalePoints } from './points.js';
  import { saxpy } from './saxpy.js';
  const cl = await createContext({ device: 'cpu', workers: 3, maxMemory: 256 << 20 });
  const { kernels } = await cl.build('kernel void spin(volatile global int *flag) { while (!*flag) {} }');
  const stopped = await kernels.spin({ global: 8, timeout: 50 }, cl.buffer(Int32Array, 1)).catch(({ code }) => code);
  let sum = 0;
  for (let frame = 0; frame < 80; frame++) {
    const dropped = cl.buffer(Int32Array, 2 << 20);
    dropped.fill(1);
    sum += await reduce(dropped);
    await new Promise((done) => setTimeout(done, 16));
  }
  const points = await scalePoints(createContext, 'kernels/scale.cl', { options: '-DSTEP=1 -I../shared' });
  console.log(JSON.stringify([await saxpy(createContext), points, stopped, sum]));`;

const QUIET = { DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };

for (const [specifier, name, flag] of [
  ['deno@2.9.6', 'deno', 'eval'],
  ['bun@1.5.0', 'bun', '--eval'],
]) {
  test(`${specifier} has threads, frees what is dropped, and exits in silence`, async () => {
    const ending = await execute(commandOf(specifier, name), [flag, SCRIPT], {
      cwd: app,
      env: QUIET,
      timeout: 120_000,
    });
    assert.deepEqual(JSON.parse(succeeded(ending)), [THREADED, SCALED, 'CL_COMMAND_CANCELLED_WASMCL', 80 * (2 << 20)]);
    assert.equal(ending.stderr, '');
  });
}

test("the types serve a TypeScript whose DOM has WebGPU's", async () => {
  const tsc = commandOf('typescript@7.1.2', 'tsc');
  for (const project of [PROJECTS['a page'], PROJECTS['a worker'], webgpuProject([])])
    await checkTypes(tsc, app, project);
});

const skip = !webkit && "Debian's webkit2gtk-driver and xvfb are not installed";

test('WebKitGTK, which has no shared memory', { skip }, async () => {
  const { whyUnthreaded, ...report } = await reportOfWebkit(`${await serve(app)}plain.html?device=cpu`);
  assert.deepEqual(report, { ...THREADED, threaded: false });
  assert.match(whyUnthreaded, /no SharedArrayBuffer/);
});

test('WebKitGTK with shared memory, as Safari has', { skip }, async () => {
  const url = `${await serve(app)}plain.html?device=cpu`;
  assert.deepEqual(await reportOfWebkit(url, { JSC_useSharedArrayBuffer: '1' }), THREADED);
});
