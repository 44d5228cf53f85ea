// Shaders stay within what WGSL guarantees and Naga accepts. portable.js checks that of every shader that a test runs.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { contextOn } from '../support/devices.js';
import { temporaryFolder } from '../support/paths.js';
import { succeeded, wasmcl } from '../support/programs.js';
import { HUGE } from './cases/generated.js';
import { checkLimits } from './limits.js';

async function shaderOf(source) {
  const path = join(temporaryFolder(), 'k.cl');
  writeFileSync(path, source);
  return succeeded(await wasmcl(['compile', path, '--emit', 'wgsl']));
}

async function complaintsAbout(code) {
  const { gpuDevice } = await contextOn('gpu');
  gpuDevice.pushErrorScope('validation');
  gpuDevice.createShaderModule({ code });
  return (await gpuDevice.popErrorScope())?.message ?? '';
}

test('a shader past a limit is refused in these tests', async () => {
  assert.match(await complaintsAbout('fn f() { var x: array<vec4f, 512>; var y = 0u; }'), /8196 bytes of variables/);
});

test('so is one that only Naga refuses', async () => {
  const endsInLoop = 'fn f(x: u32) -> u32 { loop { if x > 0u { return x; } } }';
  assert.match(await complaintsAbout(endsInLoop), /Naga refuses a shader/);
});

test('and one that Naga turns into invalid Metal', async () => {
  assert.match(await complaintsAbout('fn f(x: u32) -> u32 { return dot4U8Packed(x, x); }'), /its Metal declares/);
});

for (const [name, source] of Object.entries(HUGE)) {
  test(`${name} fit`, async () => {
    const shader = await shaderOf(source);
    checkLimits(shader);
    assert.equal(await complaintsAbout(shader), '');
  });
}

test('a loop that asks to be unrolled is left to the driver, unless that frees an array', async () => {
  const shader = await shaderOf(`kernel void k(global const float *a, global const float *b, global float *c, int n) {
    float sums[8][8] = {0};
    int row = get_global_id(1) * 8, column = get_global_id(0) * 8;
    #pragma unroll
    for (int k = 0; k < 32; k++)
      for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++)
          if (k < n) sums[i][j] += a[(row + i) * n + k] * b[k * n + column + j];
    for (int i = 0; i < 8; i++) for (int j = 0; j < 8; j++) c[(row + i) * n + column + j] = sums[i][j];
  }`);
  assert.doesNotMatch(shader, /var<private>/);
  assert.equal(shader.match(/fma\(/g).length, 64);
});
