// The CPU device's largest work-groups, which are those of native CPU drivers.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { createContext } from 'wasmcl';

const LARGEST = 4096;
const SOURCE = `kernel void k(global int4 *out, local int *shared) {
  int id = get_local_linear_id(), size = get_local_size(0) * get_local_size(1) * get_local_size(2);
  shared[id] = id;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = (int4)(shared[size - 1 - id], work_group_scan_inclusive_add(1), sub_group_reduce_max(id),
                   sub_group_non_uniform_reduce_add(1));
}`;

const cl = await createContext({ device: 'cpu' });
after(() => cl.release());

async function check(kernel, local) {
  const size = local.reduce((product, extent) => product * extent);
  const out = cl.buffer(Int32Array, 4 * size);
  kernel({ global: local, local }, out, cl.local(Int32Array, size));
  const expected = Array.from({ length: size }, (_, id) => [size - 1 - id, id + 1, id | 31, 32]);
  assert.deepEqual(await out.read(), Int32Array.from(expected.flat()), String(local));
}

for (const options of ['', '-cl-opt-disable', '-wasmcl-check']) {
  test(`groups of ${LARGEST} work-items cooperate (${options || 'no options'})`, async () => {
    const source = `__attribute__((intel_reqd_sub_group_size(32))) ${SOURCE}`;
    const { kernels } = await cl.build(source, { options: `-cl-std=CL3.0 ${options}` });
    for (const local of [[LARGEST], [64, 64], [1, 1, LARGEST]]) await check(kernels.k, local);
    // After so many sizes, one variant of the code serves all others.
    for (let rows = 1; rows <= 12; rows++) await check(kernels.k, [32, rows]);
    await check(kernels.k, [16, 16, 16]);
  });
}

test('a program for a GPU sees the limit that GPUs have', async (t) => {
  const asGpu = await createContext({ environment: { WASMCL_CPU_AS_GPU: '1' } });
  t.after(() => asGpu.release());
  assert.deepEqual([cl.device.maxWorkGroupSize, asGpu.device.maxWorkGroupSize], [LARGEST, 1024]);
  assert.deepEqual(asGpu.device.maxWorkItemSizes, [1024, 1024, 1024]);
});
