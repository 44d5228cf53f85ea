// Cases in which an access must not be moved, merged or dropped.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeOnEachDevice } from '../support/devices.js';

describeOnEachDevice('optimized accesses', (cl) => {
  /** Runs one work-item with two buffers that hold 1, 2, 3, 4, or with one buffer twice, and returns the first. */
  async function run(body, { n = 3, aliased = false } = {}) {
    const source = `kernel void k(global int *a, global int *b, int n) { ${body} }`;
    const { kernels } = await cl.build(source, { options: '-wasmcl-validate' });
    const [a, b] = [0, 1].map(() => cl.buffer(Int32Array.of(1, 2, 3, 4)));
    kernels.k({ global: 1 }, a, aliased ? a : b, n);
    return Array.from(await a.read());
  }

  test('a sum in memory, with distinct buffers and with one buffer twice', async () => {
    const body = 'for (int k = 0; k < n; k++) a[1] += b[k];';
    assert.deepEqual(await run(body), [1, 8, 3, 4]);
    assert.deepEqual(await run(body, { aliased: true }), [1, 9, 3, 4]);
  });

  test('a load after a store through another pointer', async () => {
    assert.deepEqual(await run('int x = a[0]; b[0] = 7; a[1] = x * 10 + a[0];', { aliased: true }), [7, 17, 3, 4]);
  });

  test('a load after a store of another type', async () => {
    assert.deepEqual(await run('int x = a[0]; ((global char *)a)[1] = 1; a[1] = a[0] - x;'), [257, 256, 3, 4]);
  });

  test('a wild address in a loop that never runs', async () => {
    const body = 'for (int k = 0; k < n; k++) a[0x3f000000 + n] += b[0x3e000000]; a[0] = 9;';
    assert.deepEqual(await run(body, { n: 0 }), [9, 2, 3, 4]);
  });

  test('a sum in memory in a loop that returns', async () => {
    const body = 'for (int k = 0; k < n; k++) { a[0] += b[k]; if (a[0] > 3) return; } a[1] = 0;';
    assert.deepEqual(await run(body), [4, 2, 3, 4]);
  });

  test('a bound that the loop itself lowers', async () => {
    assert.deepEqual(await run('for (int k = 0; k < a[3]; k++) { a[0]++; a[n] -= 1; }'), [3, 2, 3, 2]);
  });

  test('a table with an initializer that is written later', async () => {
    const body = 'for (int k = 0; k < 2; k++) { int t[5] = { 5, 6, 7, 8, 9 }; t[n - k] = 0; a[k] = t[n]; }';
    assert.deepEqual(await run(body), [0, 8, 3, 4]);
  });

  test('a variable that keeps its value from one iteration to the next', async () => {
    const body = 'int last; for (int k = 0; k <= n; k++) { if (k) a[k] += last; last = a[k] * 2; }';
    assert.deepEqual(await run(body), [1, 4, 11, 26]);
  });
});
