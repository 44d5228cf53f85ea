// Which shaders a large launch gets. items.js checks their results.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { globals } from 'webgpu';
import { createContext } from 'wasmcl';
import '../support/devices.js';

const cl = await createContext({ device: 'gpu', environment: { WASMCL_GPU_LARGE_LAUNCH: '4096' } });

/** The shaders that launches of `k(out, in, a, b)` make, each given as [range, a, b]. */
async function shadersOf(t, type, body, ...launches) {
  const { kernels } = await cl.build(`kernel void k(global ${type} *out, global const ${type} *in, int a, int b) {
    int x = get_global_id(0), y = get_global_id(1);
    ${body}
  }`);
  const { mock } = t.mock.method(globals.GPUDevice.prototype, 'createShaderModule');
  const buffers = [0, 1].map(() => cl.buffer(new ArrayBuffer(1 << 18)));
  for (const [range, a = 0, b = 0] of launches) await kernels.k(range, ...buffers, a, b);
  mock.restore();
  return mock.calls.map((call) => call.arguments[0].code);
}

const count = (shader, pattern) => shader.split(pattern).length - 1;

test('an invocation of a large launch takes four items, and has one more copy for the edge', async (t) => {
  const shaders = await shadersOf(t, 'float', 'if (x < a) out[x] = in[x];', [{ global: 2048 }], [{ global: 4096 }]);
  assert.deepEqual(
    shaders.map((shader) => count(shader, 'out[')),
    [1, 5],
  );
});

test('the items of an invocation share their barriers', async (t) => {
  const body = `local int tile[256];
    tile[get_local_id(0)] = in[x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[x] = tile[255 - get_local_id(0)];`;
  const [shader] = await shadersOf(t, 'int', body, [{ global: 4096, local: 256 }]);
  assert.match(shader, /@workgroup_size\(64, 1, 1\)/);
  assert.equal(count(shader, 'workgroupBarrier'), 1);
});

test('items that may wait for one another, or are slow to compile, stay apart', async (t) => {
  for (const body of ['out[x] = atomic_inc(out);', 'out[x] = ((volatile global int *)in)[x];', 'out[x] = in[x] * 0.1;'])
    assert.doesNotMatch((await shadersOf(t, 'int', body, [{ global: 4096 }]))[0], /local_id|group_id/);
});

test('rows of whole words are stored as words, and only their pitch makes new shaders', async (t) => {
  const range = { global: [128, 32] };
  const launches = [128, 144, 132, 140, 129, 131].map((pitch, frame) => [range, pitch, frame]);
  const shaders = await shadersOf(t, 'uchar', 'out[y * a + x] = in[y * a + x] + x * b;', ...launches);
  assert.deepEqual(
    shaders.map((shader) => shader.includes('atomic')),
    [false, false, true],
  );
});

test('a loop over bytes loads sixteen at once', async (t) => {
  const body = 'int sum = 0; for (int i = 0; i < a; i++) sum += in[x * a + i]; ((global int *)out)[x] = sum;';
  const [shader] = await shadersOf(t, 'char', body, [{ global: 4096 }, 32]);
  assert.match(shader, /in: array<vec4u>/);
  assert.equal(count(shader, 'in['), 2);
});

test('a size that is no number is refused', async () => {
  const opening = createContext({ device: 'gpu', environment: { WASMCL_GPU_LARGE_LAUNCH: 'all' } });
  await assert.rejects(opening, /WASMCL_GPU_LARGE_LAUNCH must be a number/);
});
