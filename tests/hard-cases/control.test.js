// Control flow, constants and ranges that other OpenCL implementations have got wrong.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createContext } from 'wasmcl';
import { describeOnEachDevice } from '../support/devices.js';

const SOURCE = `
kernel void into_loop(global int *out) {
  int i = get_global_id(0), k = i % 4, sum = 0;
  if (i & 4) goto middle;
  for (k = 0; k < 5; k++) {
    sum += 100;
  middle:
    sum += k;
  }
  out[i] = sum;
}

kernel void cases_in_loop(global int *out) {
  int count = get_global_id(0) + 1, rounds = (count + 3) / 4, sum = 0;
  switch (count % 4) {
  case 0: do { sum += 1000;
  case 3:      sum += 100;
  case 2:      sum += 10;
  case 1:      sum += 1;
          } while (--rounds > 0);
  }
  out[count - 1] = sum;
}

kernel void no_exit(global int *out, int enter) {
  out[get_global_id(0)] = 1;
  if (enter) for (;;) out[0]++;
}

kernel void never_ends(global int *out) { for (;;) out[0]++; }

kernel void each_group(global int *out) {
  size_t group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  if (get_local_id(0) == 0) out[group] = group + get_num_groups(0);
}

kernel void special_constants(global float *out) {
  int i = get_global_id(0);
  const float values[] = {INFINITY, -INFINITY, NAN, 1.0f / 0.0f, 0.0f / 0.0f, HUGE_VALF, MAXFLOAT * 2.0f};
  out[i] = values[i];
  out[7 + i] = isnan(values[i]) ? 1 : isinf(values[i]) ? 2 : 3;
}`;

const series = (count, term) => Array.from({ length: count }, (_, k) => term(k));

describeOnEachDevice('control flow', async (cl, device) => {
  const { kernels } = await cl.build(SOURCE);

  async function run(name, range, out, ...args) {
    kernels[name](range, out, ...args);
    return [...(await out.read())];
  }

  test('goto into a loop', async () => {
    const from = (first) => series(5 - first, (k) => 100 + first + k).reduce((a, b) => a + b);
    const expected = series(24, (i) => (i & 4 ? from(i % 4) - 100 : from(0)));
    assert.deepEqual(await run('into_loop', { global: 24 }, cl.buffer(Int32Array, 24)), expected);
  });

  test('the cases of a switch inside a loop', async () => {
    const expected = series(23, (i) => series(i + 1, (k) => 10 ** (k % 4)).reduce((a, b) => a + b));
    assert.deepEqual(await run('cases_in_loop', { global: 23 }, cl.buffer(Int32Array, 23)), expected);
  });

  test('a loop with no exit (clspv 708)', async () => {
    assert.equal(typeof kernels.never_ends, 'function');
    assert.deepEqual(await run('no_exit', { global: 3 }, cl.buffer(Int32Array, 3), 0), [1, 1, 1]);
  });

  test('more than 65,535 work-groups in a dimension', async () => {
    const count = 70_000;
    const wide = await run('each_group', { global: 2 * count, local: 2 }, cl.buffer(Int32Array, count));
    assert.deepEqual(
      wide,
      series(count, (group) => group + count),
    );
    const tall = await run('each_group', { global: [2, count], local: [2, 1] }, cl.buffer(Int32Array, count));
    assert.deepEqual(
      tall,
      series(count, (group) => group + 1),
    );
  });

  test('NaN and infinity as constants', async () => {
    const expected = [Infinity, -Infinity, NaN, Infinity, NaN, Infinity, Infinity, 2, 2, 1, 2, 1, 2, 2];
    assert.deepEqual(await run('special_constants', { global: 7 }, cl.buffer(Float32Array, 14)), expected);
  });

  test('printf of char and short vectors (pocl 1007)', async () => {
    let printed = '';
    const printing = await createContext({ device, onPrintf: (text) => (printed += text) });
    const program = await printing.build(`kernel void show(char c) {
      printf("%v4hhd %v3hd %v2hhx", (char4)(c, 2, -3, 4), (short3)(-500, c, 700), (uchar2)(254, c));
    }`);
    await program.kernels.show({ global: 1 }, 1);
    await printing.finish();
    printing.release();
    assert.equal(printed, '1,2,-3,4 -500,1,700 fe,1');
  });
});
