// The instructions that only an engine with relaxed SIMD gets, which Node 20 lacks.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openCheckoutPage } from '../support/browser.js';
import { ITEMS, narrowProgram, narrowValues } from './narrow-programs.js';

const page = await openCheckoutPage();

/** For each launch, the contents of its last buffer. A buffer is the name of a typed array, and its values. */
const runAtWidth = (width, launches) =>
  page.evaluate(
    async ([width, launches]) => {
      const { createContext } = await import('wasmcl');
      const cl = await createContext({ device: 'cpu', workers: 1, environment: { WASMCL_VECTOR_WIDTH: `${width}` } });
      const results = [];
      for (const { source, buffers, numbers } of launches) {
        const made = buffers.map(([kind, values]) => cl.buffer(globalThis[kind].from(values)));
        (await cl.build(source)).kernels.k({ global: 80 }, ...made, ...numbers);
        results.push([...(await made.at(-1).read())]);
      }
      cl.release();
      return results;
    },
    [width, launches],
  );

test('a float that is out of range converts alike at every width, and as a scalar or a vector', async () => {
  const floats = Array.from({ length: 80 }, (_, i) => [3e9, -3e9, 5e9, 1e30, -1e30, 300.5, -70000, 7.9][i % 8]);
  const launches = ['float', 'double'].flatMap((from) =>
    ['int', 'uint', 'short', 'uchar'].map((to) => ({
      source: `kernel void k(global const float *in, global int *out) {
        int i = get_global_id(0);
        ${from} x = in[i] + (i == 79 ? NAN : 0.0f);
        out[2 * i] = (${to})x;
        out[2 * i + 1] = convert_${to}4((${from}4)(1, x, 2, 3) * (${from}4)(in[0], 1, in[1], in[2])).y;
      }`,
      buffers: [
        ['Float32Array', floats],
        ['Int32Array', new Array(160).fill(0)],
      ],
      numbers: [],
    })),
  );
  const alone = await runAtWidth(1, launches);
  for (const results of alone) {
    assert.equal(results[14], 7);
    for (let i = 0; i < results.length; i += 2) assert.equal(results[i], results[i + 1]);
  }
  for (const width of [4, 16]) assert.deepEqual(await runAtWidth(width, launches), alone);
});

test('narrow lanes are blended right', async () => {
  const expected = [];
  const launches = Array.from({ length: 24 }, (_, seed) => {
    const { source, types, reference } = narrowProgram(seed);
    const arrays = types.map((type, i) => narrowValues(type, 3 * seed + i));
    const buffers = arrays.map((array) => [array.constructor.name, [...array]]);
    reference(...arrays);
    expected.push([...arrays[2]]);
    return { source, buffers, numbers: [ITEMS, 3] };
  });
  assert.deepEqual(await runAtWidth(16, launches), expected);
});
