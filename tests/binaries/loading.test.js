import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { compileEach, folderWith } from '../support/compiler.js';
import { describeOnEachDevice } from '../support/devices.js';
import { succeeded, wasmcl } from '../support/programs.js';
import { assemble } from '../spirv/assemble.js';
import { binaryOf, fromAnotherCompiler, reseal, sectionsOf, withText } from './container.js';

const cwd = folderWith({
  'k.cl': `
    #ifdef cl_khr_int64_base_atomics
    #include "cpu.h"
    #else
    #include "gpu.h"
    #endif
    constant int table[] = {1, 2, 3, 4};
    kernel void k(global int *out, local int *shared) {
      shared[get_local_id(0)] = table[get_global_id(0)] * FACTOR + 1000;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = shared[1 - get_local_id(0)] + DEVICE;
    }`,
  'include/cpu.h': '#define DEVICE 100',
  'include/gpu.h': '#define DEVICE 200',
});
succeeded(await wasmcl(['compile', 'k.cl', '-Iinclude', '-DFACTOR=2'], { cwd }));
rmSync(join(cwd, 'include'), { recursive: true });
const binary = readFileSync(join(cwd, 'k.clbin'));

/** Gives FACTOR * abs(x) + 1, through the names under which `wasmcl compile` stores Clang's built-ins. */
const SCALE = `
  OpCapability Addresses
  OpCapability Kernel
  OpCapability Linkage
  OpMemoryModel Physical32 OpenCL
  OpDecorate %factor SpecId 7
  OpDecorate %scale LinkageAttributes "scale" Export
  OpDecorate %fabs LinkageAttributes "cl._Z4fabsf" Import
  OpDecorate %mad LinkageAttributes "cl.fmuladd.f32" Import
  %float = OpTypeFloat 32
  %one = OpConstant %float 1
  %factor = OpSpecConstant %float 0
  %unary = OpTypeFunction %float %float
  %ternary = OpTypeFunction %float %float %float %float
  %fabs = OpFunction %float None %unary
  %a = OpFunctionParameter %float
  OpFunctionEnd
  %mad = OpFunction %float None %ternary
  %b = OpFunctionParameter %float
  %c = OpFunctionParameter %float
  %d = OpFunctionParameter %float
  OpFunctionEnd
  %scale = OpFunction %float None %unary
  %x = OpFunctionParameter %float
  %start = OpLabel
  %size = OpFunctionCall %float %fabs %x
  %result = OpFunctionCall %float %mad %factor %size %one
  OpReturnValue %result
  OpFunctionEnd`;

describeOnEachDevice('a binary', (cl, device) => {
  async function assertRuns(code, base = 1000) {
    const out = cl.buffer(Int32Array, 4);
    const program = await cl.build(code);
    program.kernels.k({ global: 4, local: 2 }, out, cl.local(8));
    const expected = [4, 2, 8, 6].map((value) => value + base + (device === 'cpu' ? 100 : 200));
    assert.deepEqual([...(await out.read())], expected);
    return program;
  }

  test('loads as bytes and from a URL', async () => {
    await assertRuns(binary);
    await assertRuns(pathToFileURL(join(cwd, 'k.clbin')));
  });

  test('is saved again as it was', async () =>
    assert.deepEqual(Buffer.from((await assertRuns(binary)).binary()), binary));

  test('runs its ready code first, without the front end', () => assertRuns(withText(binary, '+ 1000', '@@@@@@')));

  test('from another compiler is rebuilt from its source and headers', () =>
    assertRuns(fromAnotherCompiler(withText(binary, '+ 1000', '+ 3000')), 3000));

  test('may have sections that this release does not know', () =>
    assertRuns(reseal(Buffer.concat([binary, Buffer.from('NEWS\x02\0\0\0hi')]))));

  test('that is truncated or damaged is refused', async () => {
    const flipped = (at) => Buffer.from(binary).fill(binary[at] ^ 4, at, at + 1);
    const broken = [
      binary.subarray(0, 20),
      binary.subarray(0, -1),
      ...[8, 13, 20, 100, binary.length - 1].map(flipped),
    ];
    for (const code of broken)
      await assert.rejects(cl.build(code), { code: 'CL_INVALID_BINARY', message: /truncated|damaged/ });
  });

  test('of a program built from source keeps its headers', async () => {
    const source = '#include "a.h"\nkernel void k(global int *out) { *out = A + B; }';
    const built = await cl.build(source, { options: '-DB=2', headers: { 'a.h': '#define A 40' } });
    const out = cl.buffer(Int32Array, 1);
    (await cl.build(built.binary())).kernels.k({ global: 1 }, out);
    assert.deepEqual([...(await out.read())], [42]);
  });

  test('that is written from the description of the format opens', async () => {
    const main = {
      name: 'src/main.cl',
      code: `#include "given.h"
             #include "beside.h"
             #include <searched.h>
             float scale(float x);
             kernel void k(global float *out) { *out = scale(-(GIVEN + BESIDE + SEARCHED + ABOVE + DEFINED)); }`,
      options: '-I "my folder" -D DEFINED=10000',
      headers: { 'given.h': '#define GIVEN 1' },
      files: {
        'src/beside.h': '#define BESIDE 10',
        'my folder/searched.h': '#define SEARCHED 100\n#include "../above.h"',
        'my folder/../above.h': '#define ABOVE 1000',
      },
    };
    const library = { name: 'scale.spv', code: await assemble(SCALE), constants: { 7: 0x40000000 } };
    const out = cl.buffer(Float32Array, 1);
    (await cl.build(binaryOf([main, library]))).kernels.k({ global: 1 }, out);
    assert.deepEqual([...(await out.read())], [22223]);
  });

  test('keeps the meaning that its options had', async () => {
    const code = 'kernel void k(global int *out) { out[0] = sizeof(A); out[1] = sizeof(B); out[2] = sizeof(C); }';
    const options = String.raw`-DA="1" -I back\ -DB="unsigned short" -I "" -DC=\"abcd\"`.replace('\\ ', '\\\t');
    async function sizes(bytes) {
      const out = cl.buffer(Int32Array, 3);
      (await cl.build(bytes)).kernels.k({ global: 1 }, out);
      return [...(await out.read())];
    }
    assert.deepEqual(await sizes(binaryOf([{ name: 'k.cl', code, options }])), [2, 2, 5]);
    assert.deepEqual(await sizes((await cl.build(code, { options })).binary()), [4, 2, 5]);
  });

  test('made under -Werror opens in a release that finds something to warn of', async () => {
    const code = '#warning new\nkernel void k() {}';
    await assert.rejects(cl.build(code, { options: '-Werror' }), /new/);
    assert.ok((await cl.build(binaryOf([{ name: 'k.cl', code, options: '-Werror' }]))).kernels.k);
  });

  test('of version 1 opens', async () => {
    const out = cl.buffer(Int32Array, 4);
    (await cl.build(new URL('version-1.clbin', import.meta.url))).kernels.scale({ global: 4 }, out, 1);
    assert.deepEqual([...(await out.read())], [-19, -29, -49, -69]);
  });
});

test('a binary has its portable form, and ready code for both devices', () => {
  assert.equal(binary.toString('latin1', 0, 12), '\x89wasmcl\n\x01\0\0\0');
  assert.deepEqual(reseal(Buffer.from(binary)), binary);
  const [unit, ...ready] = sectionsOf(binary);
  assert.equal(unit.tag, 'UNIT');
  assert.ok(ready.some(({ contents }) => contents.includes('\0asm')));
  assert.ok(ready.some(({ contents }) => contents.includes('@compute')));
});

test('a malformed binary with a good checksum is refused without harm', async () => {
  const [unit, ready] = sectionsOf(binary);
  const files = {};
  for (const { contents } of [unit, ready]) {
    const start = contents.byteOffset - binary.byteOffset;
    for (let at = start - 4; at < start + Math.min(contents.length, 500); at += 3)
      files[`${at}.clbin`] = reseal(Buffer.from(binary).fill(0x7f, at, at + 1));
  }
  const results = await compileEach(folderWith(files), Object.keys(files), { flags: ['--fma', '--emit', 'none'] });
  for (const { succeeded, log } of results) assert.ok(succeeded || /error: (?!internal)/.test(log), log);
  assert.ok(results.some(({ log }) => log.includes('the program binary is malformed')));
});
