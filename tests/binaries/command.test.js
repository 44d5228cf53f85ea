// `wasmcl compile` as a command.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { openCheckoutPage } from '../support/browser.js';
import { folderWith } from '../support/compiler.js';
import { contextOn, DEVICES } from '../support/devices.js';
import { inPackage, outputFolder } from '../support/paths.js';
import { execute, succeeded, wasmcl } from '../support/programs.js';

const GATHER =
  'kernel void k(global float *p, global int *index) {\n  p[get_global_id(0)] = p[index[get_global_id(0)]];\n}';

async function compile(files, args, env) {
  const cwd = folderWith(files);
  return { cwd, ...(await wasmcl(['compile', ...args], { cwd, env })) };
}

test('inputs in different languages link into one binary', async () => {
  const files = {
    'main.cl':
      '#include <a.h>\nint twice(int); kernel void k(global int *out) { *out = twice(A) + sizeof(TYPE) + sizeof(TEXT); }',
    'TWICE.CLCPP':
      'template <int N> int times(int x) { return N * x; }\nextern "C" int twice(int x) { return times<FACTOR>(x); }',
    "it's here/a.h": '#define A 100',
  };
  const flags = ['-I', "it's here", '-DFACTOR=2', '-D', 'TYPE=unsigned short', '-DTEXT="a b"', '-cl-mad-enable'];
  const result = await compile(files, ['main.cl', 'TWICE.CLCPP', ...flags, '-o', 'out.clbin']);
  assert.deepEqual([result.status, result.stdout, result.stderr], [0, '', '']);
  for (const cl of await Promise.all(DEVICES.map(contextOn))) {
    const out = cl.buffer(Int32Array, 1);
    (await cl.build(readFileSync(join(result.cwd, 'out.clbin')))).kernels.k({ global: 1 }, out);
    assert.deepEqual([...(await out.read())], [206]);
  }
});

test("through Clang, a header's inline functions need no other definition, and may have one", async () => {
  const files = {
    'shared.h': `inline int twice(int x) { return 2 * x; }
      inline int next(int x) { return __builtin_expect(x, 1) + 1; }
      int other(int);`,
    'a.cl': '#include "shared.h"\nkernel void k(global int *out) { *out = other(twice(next(*out + 4))); }',
    'b.cl': '#include "shared.h"\nextern inline int next(int);\nint other(int x) { return next(twice(x)); }',
  };
  const result = await compile(files, ['a.cl', 'b.cl', '--clang', '--no-binaryen']);
  succeeded(result);
  const cl = await contextOn(DEVICES[0]);
  const out = cl.buffer(Int32Array, 1);
  (await cl.build(readFileSync(join(result.cwd, 'a.clbin')))).kernels.k({ global: 1 }, out);
  assert.deepEqual([...(await out.read())], [21]);
});

test("a header's sampler may be in two inputs, and a prototype of a built-in may be defined in another", async () => {
  const header = 'const sampler_t s = FILTER | CLK_ADDRESS_CLAMP_TO_EDGE; uint ctz(uint); float between(image2d_t);';
  const files = {
    'shared.h': header,
    'a.cl': `#define FILTER CLK_FILTER_NEAREST\n#include "shared.h"
      kernel void k(global float *out, image2d_t image) {
        vstore3((float3)(read_imagef(image, s, (float2)(1, 0.5f)).x, between(image), ctz(8)), 0, out);
      }`,
    'b.cl': `#define FILTER CLK_FILTER_LINEAR\n#include "shared.h"
      uint ctz(uint x) { return 77; }
      float between(image2d_t image) { return read_imagef(image, s, (float2)(1, 0.5f)).x; }`,
  };
  const result = await compile(files, ['a.cl', 'b.cl', '--no-binaryen']);
  succeeded(result);
  const cl = await contextOn(DEVICES[0]);
  const image = cl.image({ width: 2, height: 1, channels: 'r', type: 'float32', data: Float32Array.of(2, 4) });
  const out = cl.buffer(Float32Array, 3);
  (await cl.build(readFileSync(join(result.cwd, 'a.clbin')))).kernels.k({ global: 1 }, out, image);
  assert.deepEqual([...(await out.read())], [4, 3, 77]);
});

test('an error gives a diagnostic and exit code 1, and leaves an earlier binary alone', async () => {
  const { status, stderr, cwd } = await compile({ 'k.cl': '\nkernel void k() { x; }', 'k.clbin': 'earlier' }, ['k.cl']);
  assert.equal(status, 1);
  assert.match(stderr, /^k.cl:2:19: error: .*'x'/);
  assert.equal(readFileSync(join(cwd, 'k.clbin'), 'utf8'), 'earlier');
});

test('a warning is printed once', async () => {
  const { status, stderr } = await compile({ 'k.cl': `#warning mind\n${GATHER}` }, ['k.cl']);
  assert.deepEqual([status, stderr.match(/warning: mind/g).length], [0, 1]);
});

test('a program that only the CPU device can build gets a warning', async () => {
  const source = `#ifndef cl_khr_int64_base_atomics\n#error needs wide atomics\n#endif\n${GATHER}`;
  const { status, stderr } = await compile({ 'k.cl': source }, ['k.cl']);
  assert.equal(status, 0);
  assert.match(stderr, /^warning: the binary has no ready code for the GPU device.*\nk.cl:2:2: error: needs wide/);
});

test('mistakes on the command line are named', async () => {
  const mistakes = [
    [[], 2, /no input file/],
    [['k.cl', '--emit', 'x86'], 2, /--emit takes ir, vector, wat or wgsl/],
    [['k.cl', '--nonsense'], 2, /--nonsense/],
    [['k.txt'], 2, /k.txt is not a .cl, .clcpp or .spv file/],
    [['k.cl', '-o', './k.cl'], 2, /k.cl is both an input and an output/],
    [['missing.cl'], 1, /there is no file missing.cl/],
    [['k.cl', '-o', 'no/such/folder'], 1, /cannot write no\/such\/folder/],
    [['k.cl', '-cl-std=CL7'], 1, /-cl-std takes/],
    [['text.spv'], 1, /magic number/],
    [['k.cl', '--clang'], 1, /Install Clang/],
  ];
  for (const [args, code, message] of mistakes) {
    const { status, stderr } = await compile({ 'k.cl': GATHER, 'text.spv': 'text' }, args, { WASMCL_CLANG: 'missing' });
    assert.match(stderr, message);
    assert.equal(status, code, stderr);
  }
});

test('--emit and --report print, and write no binary', async () => {
  const expected = {
    '--emit=ir': /global_id/,
    '--emit=wat': /\(module[^]*v128/,
    '--emit=wgsl': /@compute/,
    '--report': /k\.cl:2\b.*gather/,
  };
  for (const [flag, pattern] of Object.entries(expected)) {
    const result = await compile({ 'k.cl': GATHER }, ['k.cl', flag]);
    assert.match(succeeded(result), pattern);
    assert.ok(!existsSync(join(result.cwd, 'k.clbin')));
  }
});

test('--types lets TypeScript check the arguments of kernels', async () => {
  const cwd = outputFolder('types');
  writeFileSync(
    join(cwd, 'k.cl'),
    `typedef struct { int a[2]; float2 b; } S;
     kernel void k(global float *in, local int *shared, ulong n, S s) {}
     kernel void draw(write_only image2d_t image, sampler_t sampler) {}`,
  );
  writeFileSync(
    join(cwd, 'use.ts'),
    `import { createContext } from 'wasmcl';
     import type { Kernels } from './k.js';
     const cl = await createContext();
     const { k } = (await cl.build<Kernels>(new URL('k.clbin', import.meta.url))).kernels;
     const [floats, shared, s] = [cl.buffer(Float32Array, 1), cl.local(4), { a: [1, 2], b: [3, 4] }];
     k({ global: 1 }, floats, shared, 1n, s);
     // @ts-expect-error
     k({ global: 1 }, cl.buffer(Int32Array, 1), shared, 1n, s);
     // @ts-expect-error
     k({ global: 1 }, floats, shared, 1n, { a: [1, 2] });
     // @ts-expect-error
     k({ global: 1 }, floats, shared, 1n);`,
  );
  const paths = { wasmcl: [inPackage('web/api/index.ts')] };
  const config = {
    extends: inPackage('tsconfig.json'),
    include: ['*.ts', inPackage('web/**/*.d.ts')],
    compilerOptions: { paths: { ...paths, '#opencl': [inPackage('build/generated/opencl.ts')] } },
  };
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify(config));
  succeeded(await wasmcl(['compile', 'k.cl', '--types', 'k.d.ts'], { cwd }));
  succeeded(await execute(process.execPath, [createRequire(import.meta.url).resolve('typescript/bin/tsc')], { cwd }));
});

test('the example in C++ for OpenCL runs in Chromium', async () => {
  const binary = join(outputFolder('cpp-for-opencl'), 'roots.clbin');
  succeeded(await wasmcl(['compile', 'examples/cpp-for-opencl/roots.clcpp', '-o', binary]));
  const page = await openCheckoutPage();
  for (const device of DEVICES) {
    const roots = await page.evaluate(
      async ([device, path]) => {
        const { cubeRoots } = await import('/examples/cpp-for-opencl/roots.js');
        return [...(await cubeRoots(new URL(path, location.href), [8, 27, 2, 1000], device))];
      },
      [device, `/${binary.slice(inPackage().length)}`],
    );
    [8, 27, 2, 1000].forEach((x, i) => assert.ok(Math.abs(roots[i] / Math.cbrt(x) - 1) < 1e-6, `${device}: ${roots}`));
  }
  assert.deepEqual(page.problems, []);
});
