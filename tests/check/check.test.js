import assert from 'node:assert/strict';
import { test } from 'node:test';
import { differences } from '../random/compare.js';
import { randomKernel } from '../random/generator.js';
import { folderWith } from '../support/compiler.js';
import { describeOnEachDevice } from '../support/devices.js';
import { produceSpirv } from '../support/spirv.js';
import { kernelWith, OUT_OF_BOUNDS, UNSYNCHRONIZED } from './planted.js';

const counting = (length) => Int32Array.from({ length }, (_, index) => index);

describeOnEachDevice('the checked build', (cl, device) => {
  async function launch(body, out = cl.buffer(Int32Array, 16)) {
    const { kernels } = await cl.build(kernelWith(body).source, { options: '-w -wasmcl-check -wasmcl-validate' });
    await kernels.planted({ global: 16, local: 16 }, out, cl.buffer(counting(16)), cl.local(Int32Array, 16), null, 16);
    return out.read();
  }

  for (const [name, [body, complaint]] of Object.entries({
    ...OUT_OF_BOUNDS,
    ...(device === 'cpu' && UNSYNCHRONIZED),
  })) {
    test(`finds ${name}`, () =>
      assert.rejects(launch(body), ({ message }) => {
        assert.match(
          message,
          new RegExp(`<source>:(${kernelWith(body).lines.join('|')}):\\d+: work-item .* of kernel 'planted'`),
        );
        assert.match(message, complaint);
        return true;
      }));
  }

  test('finds an overrun in a SPIR-V helper, which has no source lines', async () => {
    const source = `int pick(int i) { int table[4] = { i, 2, 3, 4 }; return table[i]; }
      kernel void picks(global int *out, int i) { out[0] = pick(i) + pick(i - 1); }`;
    const { code } = await produceSpirv('clang', `${folderWith({ 'picks.cl': source })}/picks.cl`);
    const { kernels } = await cl.build(code, { check: true });
    const out = cl.buffer(Int32Array, 1);
    await kernels.picks({ global: 1 }, out, 3);
    assert.deepEqual(await out.read(), Int32Array.of(7));
    await assert.rejects(async () => kernels.picks({ global: 1 }, out, 4), /reads 4 bytes at offset 16 of .*private/);
  });

  test('stops the access before it happens', async () => {
    const whole = cl.buffer(Int32Array, 64);
    await assert.rejects(launch('out[i * 4] = 1;', whole.subarray(0, 16)));
    assert.deepEqual((await whole.read()).subarray(16), new Int32Array(48));
  });

  test('allows pointers that leave an object and come back, also by way of memory and integers', async () => {
    const body = `global const int *before = in - 100, *kept[2] = { before, in + n };
      global int *mine = (global int *)((size_t)out + i * sizeof(int));
      *mine = before[100 + i] + kept[i & 1][i & 1 ? -1 : 100];`;
    assert.deepEqual(
      await launch(body),
      counting(16).map((i) => i + (i & 1 ? 15 : 0)),
    );
  });

  test('allows flags that several items set alike, neighbouring bytes, atomics and collectives', async () => {
    const body = `local int flag, count; local char bytes[16];
      if (i == 0) flag = count = 0;
      event_t copied = async_work_group_copy(shared, in, n, 0);
      wait_group_events(1, &copied);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (i & 1) flag = 100;
      bytes[i] = shared[15 - i];
      atomic_inc(&count);
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = flag + count + bytes[15 - i];`;
    assert.deepEqual(
      await launch(body),
      counting(16).map((i) => 116 + i),
    );
  });
});

test('correct random kernels give the same results when checked', async () => {
  const kernels = Array.from({ length: 20 }, (_, index) => randomKernel(301 + index));
  assert.deepEqual(await differences(kernels, ['scalar', 'checked']), []);
});
