import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createContext } from 'wasmcl';
import { create } from 'webgpu';
import '../support/devices.js';

const gpu = create([]);

test("the groups that the device forms fit an adapter's limit that is no power of two", async (t) => {
  const gpuDevice = await (await gpu.requestAdapter()).requestDevice();
  const limits = { maxComputeInvocationsPerWorkgroup: 384, maxComputeWorkgroupSizeX: 384 };
  for (const name in gpuDevice.limits) limits[name] ??= gpuDevice.limits[name];
  Object.defineProperty(gpuDevice, 'limits', { value: limits });
  const cl = await createContext({ gpuDevice });
  t.after(() => gpuDevice.destroy());
  const { kernels } = await cl.build(
    'kernel void count(global uint *out) { out[get_global_id(0)] = get_global_id(0); }',
  );
  const out = cl.buffer(Uint32Array, 384 << 12);
  await kernels.count({ global: out.length }, out);
  assert.ok((await out.read()).every((value, i) => value === i));
});
