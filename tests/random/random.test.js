import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DEVICES } from '../support/devices.js';
import { differences } from './compare.js';
import { FIRST_SEED_WITH_HALVES, FIRST_SEED_WITH_SUB_GROUPS, randomKernel } from './generator.js';

const kernels = (first, count) => Array.from({ length: count }, (_, index) => randomKernel(first + index));

test('optimized and vectorized code agrees with unoptimized scalar code', async () => {
  assert.deepEqual(await differences(kernels(1, 60), ['plain', 'default', 'width4', 'width16']), []);
});

test('the CPU device agrees with native OpenCL', async () => {
  assert.deepEqual(await differences(kernels(101, 16), ['pocl', 'default']), []);
});

test('the GPU device agrees with the CPU device', { skip: !DEVICES.includes('gpu') }, async () => {
  assert.deepEqual(await differences(kernels(201, 16), ['scalar', 'gpu']), []);
});

test('halves agree with native OpenCL', async () => {
  const ways = ['intel', 'plain', 'default', ...(DEVICES.includes('gpu') ? ['gpu'] : [])];
  assert.deepEqual(await differences(kernels(FIRST_SEED_WITH_HALVES, 8), ways), []);
});

test('sub-groups in lanes agree with those that go through memory', async () => {
  assert.deepEqual(await differences(kernels(FIRST_SEED_WITH_SUB_GROUPS, 12), ['plain', 'default']), []);
  if (!DEVICES.includes('gpu')) return;
  assert.deepEqual(await differences(kernels(FIRST_SEED_WITH_SUB_GROUPS, 3), ['default', 'gpu', 'portable']), []);
});
