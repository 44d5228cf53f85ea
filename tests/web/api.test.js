import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { createContext, OpenCLError } from 'wasmcl';
import { contextOn, describeOnEachDevice } from '../support/devices.js';
import { temporaryFolder } from '../support/paths.js';

const SAXPY = `kernel void saxpy(float a, global const float *x, global float *y) {
  size_t i = get_global_id(0);
  y[i] += a * x[i];
}`;

const iota = (type, length) => type.from({ length }, (_, i) => i);

async function runSaxpy(cl, { kernels }) {
  const y = cl.buffer(Float32Array.of(10, 20, 30));
  kernels.saxpy({ global: 3 }, 2, cl.buffer(Float32Array.of(1, 2, 3)), y);
  assert.deepEqual(await y.read(), Float32Array.of(12, 24, 36));
}

describeOnEachDevice('programs', (cl, device) => {
  test('a kernel runs', async () => runSaxpy(cl, await cl.build(SAXPY)));

  test('an error rejects with the log, and the next build works', async () => {
    await assert.rejects(cl.build('kernel void k() {\n  nothing = 1;\n}'), (error) => {
      assert.ok(error instanceof OpenCLError);
      assert.equal(error.code, 'CL_BUILD_PROGRAM_FAILURE');
      assert.match(error.log, /:2:3: error: .*nothing/);
      return error.message.includes(error.log);
    });
    await runSaxpy(cl, await cl.build(SAXPY));
  });

  test('options and headers reach the compiler, and warnings the log', async () => {
    const source = '#include "lib/twice.h"\n#warning careful\nkernel void k(global int *out) { *out = twice(N); }';
    const headers = { 'lib/twice.h': 'int twice(int x) { return 2 * x; }' };
    const { kernels, log } = await cl.build(source, { options: '-D N=21', headers });
    const out = cl.buffer(Int32Array, 1);
    kernels.k({ global: 1 }, out);
    assert.deepEqual(await out.read(), Int32Array.of(42));
    assert.match(log, /warning: .*careful/);
    await assert.rejects(cl.build(source), /lib\/twice\.h/);
    await assert.rejects(cl.build(source, { headers }), /'N'/);
    await assert.rejects(cl.build(SAXPY, { options: '-no-such-option' }), /-no-such-option/);
    await assert.rejects(cl.build('int f(void); kernel void k(global int *o) { *o = f(); }', { headers }), /'f'/);
  });

  test('a binary and a source load from bytes and from URLs', async () => {
    const binary = (await cl.build(SAXPY)).binary();
    await runSaxpy(cl, await cl.build(binary));
    await runSaxpy(cl, await cl.build(binary.buffer));
    await assert.rejects(cl.build(binary.subarray(0, 40)), { code: 'CL_INVALID_BINARY' });

    const folder = temporaryFolder();
    const windows = `\ufeff${SAXPY.replaceAll('\n', '\r\n')}`;
    const files = { 'k.clbin': binary, 'k.cl': SAXPY, 'bom.cl': windows, 'wide.cl': Buffer.from(windows, 'utf16le') };
    for (const [name, contents] of Object.entries(files)) {
      writeFileSync(join(folder, name), contents);
      await runSaxpy(cl, await cl.build(pathToFileURL(join(folder, name))));
      await runSaxpy(cl, await cl.build(Buffer.from(contents)));
    }
    await assert.rejects(cl.build(pathToFileURL(join(folder, 'absent.cl'))), /could not load file:.*absent\.cl/);
  });

  test("a file's includes are read from beside it, and its errors name it", async () => {
    const folder = temporaryFolder();
    const files = {
      'my kernel.cl':
        '#include "100%.h"\n#if __has_include("maybe.h")\n#include "maybe.h"\n#endif\n#include "given.h"\nBODY',
      '100%.h': Buffer.from('\ufeff#include "empty.h"\r\n#define ONE 1\r\n', 'utf16le'),
      'empty.h': '',
      'maybe.h': '#define TWO 2',
      'given.h': '#error the option comes first',
      'inner.h': '#define BODY kernel void k(global int *x) { *x = 10 * ONE + TWO; }',
    };
    for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
    const path = join(folder, 'my kernel.cl');
    const x = cl.buffer(Int32Array, 1);
    (await cl.build(path, { headers: { 'given.h': '#include "inner.h"' } })).kernels.k({ global: 1 }, x);
    assert.deepEqual(await x.read(), Int32Array.of(12));
    await assert.rejects(cl.build(path, { headers: { 'given.h': '' } }), { log: /^my kernel\.cl:6:1: error/m });
    await assert.rejects(cl.build(path, { headers: { 'given.h': '#include "no.h"' } }), /'no.h' file not found/);
    for (const text of [{ text: path }, join(folder, 'inner.h'), `${join(folder, 'inner.h')}#.cl`]) {
      await assert.rejects(cl.build(text), { log: /^<source>:1:1: error/ });
    }
    for (const text of ['// from k.cl', '#pragma k.cl'])
      assert.deepEqual(Object.keys((await cl.build(text)).kernels), []);
  });

  test('kernels may have any name, and a program none', async () => {
    const { kernels } = await cl.build('kernel void then() {} kernel void __proto__() {} kernel void toString() {}');
    assert.deepEqual(Object.keys(kernels).sort(), ['__proto__', 'then', 'toString']);
    assert.deepEqual(Object.keys((await cl.build('')).kernels), []);
  });

  test('ranges have offsets, local sizes and local memory', async () => {
    const { kernels } = await cl.build(`kernel void mirror(global int *out, local int *row) {
      int x = get_local_id(0);
      row[x] = 10 * get_global_id(1) + get_global_id(0);
      barrier(CLK_LOCAL_MEM_FENCE);
      out[(get_global_id(1) - 5) * 4 + get_global_id(0) - 1] = row[1 - x];
    }`);
    const out = cl.buffer(Int32Array, 8);
    kernels.mirror({ global: [4, 2], local: [2, 1], offset: [1, 5] }, out, cl.local(Int32Array, 2));
    assert.deepEqual([...(await out.read())], [52, 51, 54, 53, 62, 61, 64, 63]);
  });

  test('local memory may be empty', async () => {
    const { kernels } = await cl.build(`kernel void last(global int *out, local int *unused, local int *row, int n) {
      for (int i = 0; i < n; i++) row[i] = i + 5;
      *out += n ? row[n - 1] : 1;
    }`);
    const out = cl.buffer(new Int32Array(1));
    kernels.last({ global: 1 }, out, cl.local(0), cl.local(Int32Array, 0), 0);
    kernels.last({ global: 1 }, out, cl.local(0), cl.local(Int32Array, 3), 3);
    assert.deepEqual([...(await out.read())], [8]);
    assert.throws(() => cl.local(-1), RangeError);
  });

  test('printf arrives before the event', async (t) => {
    let text = '';
    const own = await createContext({ device, onPrintf: (more) => (text += more) });
    t.after(() => own.release());
    const { kernels } = await own.build('kernel void k(int n) { printf("größe %d\\n", n); }');
    await kernels.k({ global: 2 }, 7);
    assert.equal(text, 'größe 7\ngröße 7\n');
  });

  test('the device describes itself', () => {
    assert.equal(cl.device.type, device);
    assert.deepEqual(cl.devices, [cl.device]);
    assert.ok(cl.device.extensions.includes('cl_khr_byte_addressable_store'));
    assert.ok(cl.device.features.includes('__opencl_c_int64'));
    assert.equal(cl.device.maxWorkItemSizes.length, 3);
    assert.equal(cl.device.threaded, true);
    assert.equal(cl.gpuDevice !== undefined, device === 'gpu');
  });
});

describeOnEachDevice('buffers', (cl) => {
  test('every type comes back as it went in, and new buffers hold zeros', async () => {
    for (const type of [Int8Array, Uint8ClampedArray, Uint16Array, Int32Array, Float32Array, Float64Array]) {
      assert.deepEqual(await cl.buffer(iota(type, 7).subarray(2)).read(), iota(type, 7).slice(2));
      cl.buffer(iota(type, 33)).release();
      assert.deepEqual(await cl.buffer(type, 33).read(), new type(33));
    }
    assert.deepEqual(await cl.buffer(BigInt64Array.of(-1n, 2n)).read(), BigInt64Array.of(-1n, 2n));
    assert.deepEqual(await cl.buffer(Buffer.from('ab')).read(), Uint8Array.of(97, 98));
  });

  test('write, fill, copyTo and read take ranges, and run in order', async () => {
    const [a, b] = [cl.buffer(Int16Array, 4), cl.buffer(Int16Array, 6)];
    const data = Int16Array.of(8, 9);
    a.fill([1, 2]);
    a.write(data, { offset: 1 });
    data.fill(0);
    b.fill(-1);
    a.copyTo(b, { offset: 1 });
    assert.deepEqual([...(await b.read())], [-1, 1, 8, 9, 2, -1]);
    assert.deepEqual([...(await b.read({ offset: 2, length: 3 }))], [8, 9, 2]);
    assert.equal(await b.read({ offset: 3, into: data }), data);
    assert.deepEqual([...data], [9, 2]);
    assert.deepEqual([...(await b.read({ offset: 6 }))], []);
  });

  test('sub-buffers and other types share the memory', async () => {
    const whole = cl.buffer(Float32Array, 256);
    const inner = whole.subarray(64).subarray(64, 66);
    assert.deepEqual([inner.byteOffset, inner.length], [512, 2]);
    inner.as(Uint32Array).fill(0x3f800000);
    assert.deepEqual([...(await whole.read({ offset: 127, length: 4 }))], [0, 1, 1, 0]);
    assert.throws(() => whole.subarray(1), { code: 'CL_MISALIGNED_SUB_BUFFER_OFFSET' });
  });

  test('wrong data and ranges are refused', async () => {
    const buffer = cl.buffer(Float32Array, 3);
    assert.throws(() => cl.buffer([1, 2]), /has to be a typed array.*but is an array of 2/);
    assert.throws(() => cl.buffer(Float32Array, 0), RangeError);
    assert.throws(() => cl.buffer(Float32Array, 2 ** 30 + 1), RangeError);
    assert.throws(() => buffer.write(new Float64Array(1)), /Float32Array, but is a Float64Array of 1/);
    assert.throws(() => buffer.write(new Float32Array(2), { offset: 2 }), /2 elements at offset 2 do not fit/);
    assert.throws(() => buffer.fill('1'), TypeError);
    assert.throws(() => buffer.as(Float64Array), /12 bytes are no whole number/);
    await assert.rejects(buffer.read({ offset: -1 }), RangeError);
  });

  test('a released buffer is refused, but its commands finish', async () => {
    const buffer = cl.buffer(Int32Array.of(5));
    const reading = buffer.read();
    buffer[Symbol.dispose]();
    buffer.release();
    assert.deepEqual(await reading, Int32Array.of(5));
    await assert.rejects(buffer.read(), /has been released/);
  });
});

describeOnEachDevice('images', (cl) => {
  test('a sampler interpolates, and an image takes what a kernel writes', async () => {
    const { kernels } = await cl.build(`kernel void k(read_only image2d_t from, sampler_t s, write_only image2d_t to) {
      int x = get_global_id(0);
      write_imagef(to, (int2)(x, 0), read_imagef(from, s, (float2)(0.5f * x, 0.5f)));
    }`);
    const from = cl.image({ width: 2, height: 1, channels: 'r', data: Float32Array.of(0.2, 0.6) });
    const to = cl.image({ width: 2, height: 1 });
    assert.deepEqual(await to.read(), new Uint8Array(8));
    kernels.k({ global: 2 }, from, cl.sampler({ normalized: true, filter: 'linear' }), to);
    assert.deepEqual([...(await to.read())], [51, 0, 0, 255, 102, 0, 0, 255]);
  });

  test('each shape holds its pixels', async () => {
    for (const shape of [{}, { layers: 2 }, { height: 2 }, { height: 2, layers: 3 }, { height: 2, depth: 3 }]) {
      const image = cl.image({ width: 3, channels: 'rg', type: 'sint16', ...shape });
      const data = iota(
        Int16Array,
        Object.values(shape).reduce((a, b) => a * b, 6),
      );
      image.write(data);
      assert.deepEqual(await image.read(), data);
    }
  });

  test('fill and copyTo work between images and buffers', async () => {
    const [tile, sheet] = [1, 2].map((size) => cl.image({ width: size, height: size, channels: 'bgra' }));
    tile.fill([1, 0.2, 0, 1]);
    sheet.fill(0.4);
    tile.copyTo(sheet, { offset: [1, 0] });
    const words = cl.buffer(Uint32Array, 5);
    sheet.copyTo(words, { offset: 1 });
    assert.deepEqual([...(await words.read())], [0, 0x66666666, 0xffff3300, 0x66666666, 0x66666666]);

    const pairs = cl.image({ width: 1, layers: 2, channels: 'rg', type: 'sint16' });
    pairs.fill([-32768, 7]);
    assert.deepEqual([...(await pairs.read())], [-32768, 7, -32768, 7]);
    cl.buffer(Int16Array.of(1, 2, 3, 4)).copyTo(pairs);
    assert.deepEqual([...(await pairs.read())], [1, 2, 3, 4]);

    assert.throws(() => pairs.fill(0.5), RangeError);
    assert.throws(() => pairs.fill([1, 2, 3]), /an array of 2 or 4 numbers/);
    assert.throws(() => words.copyTo(pairs), /takes 8 bytes, but the buffer has 20/);
    assert.throws(() => sheet.copyTo(words, { offset: 2 }), /do not fit/);
    assert.throws(() => sheet.copyTo(tile), { code: 'CL_INVALID_VALUE' });
    assert.throws(() => tile.copyTo(cl.image({ width: 1, height: 1 })), { code: 'CL_IMAGE_FORMAT_MISMATCH' });
  });

  test('wrong descriptions are refused', () => {
    assert.throws(() => cl.image({ width: 2, height: 2, data: new Uint8Array(4) }), /takes 16 elements.* has 4/);
    assert.throws(() => cl.image({ width: 2, type: 'float' }), /type has to be one of "unorm8"/);
    assert.throws(() => cl.image({ width: 2, depth: 2 }), /needs a height/);
    assert.throws(() => cl.sampler({ filter: 'cubic' }), /"nearest", "linear", but is "cubic"/);
  });
});

test('a profiling build counts each line', async () => {
  const cl = await contextOn('cpu');
  const source = 'kernel void k(global int *x) {\nint i = get_global_id(0);\nif (i % 4 == 0)\nx[i * i] += 1;\n}';
  const program = await cl.build(source, { profile: true });
  await program.kernels.k({ global: 64 }, cl.buffer(Int32Array, 64 * 64));
  const { gathers, ...counted } = program.profile().find(({ line }) => line === 4);
  assert.deepEqual(counted, { file: '<source>', line: 4, executions: 16, laneUse: 0.25 });
  assert.ok(gathers > 0);
  assert.deepEqual((await cl.build(source)).profile(), []);
});

test('a context with both devices hands a buffer from queue to queue', async (t) => {
  const cl = await createContext({ device: 'all' });
  t.after(() => cl.release());
  const { kernels } = await cl.build(SAXPY);
  const [cpu, gpu] = ['cpu', 'gpu'].map((device) => cl.createQueue({ device, profiling: true }));
  const [x, y] = [cl.buffer(Float32Array.of(1, 2, 3, 4)), cl.buffer(Float32Array, 4)];
  const first = kernels.saxpy({ global: 4, queue: gpu }, 10, x, y);
  const second = kernels.saxpy({ global: 4, queue: cpu, after: [first] }, 1, y, x);
  assert.deepEqual([...(await x.read())], [11, 22, 33, 44]);
  await cl.finish();
  for (const { profile } of [first, second]) {
    const times = [profile.queued, profile.submitted, profile.started, profile.ended];
    assert.deepEqual(
      times.toSorted((a, b) => a - b),
      times,
    );
  }
  assert.ok(first.profile.started <= second.profile.started);
});

test('a GPUBuffer is shared in both directions', async (t) => {
  const { gpuDevice } = await contextOn('gpu');
  const cl = await createContext({ gpuDevice });
  t.after(() => cl.release());
  assert.equal(cl.gpuDevice, gpuDevice);
  const theirs = gpuDevice.createBuffer({ size: 16, usage: 0x8c });
  gpuDevice.queue.writeBuffer(theirs, 0, Float32Array.of(1, 2, 3, 4));
  const ours = cl.buffer(Float32Array.of(10, 10, 10, 10));
  (await cl.build(SAXPY)).kernels.saxpy({ global: 4 }, 2, cl.importBuffer(theirs, Float32Array), ours);

  const exposed = await ours.toGPUBuffer();
  const staging = gpuDevice.createBuffer({ size: 16, usage: 0x09 });
  const encoder = gpuDevice.createCommandEncoder();
  encoder.copyBufferToBuffer(exposed, 0, staging, 0, 16);
  gpuDevice.queue.submit([encoder.finish()]);
  await staging.mapAsync(1);
  assert.deepEqual([...new Float32Array(staging.getMappedRange())], [12, 14, 16, 18]);
  gpuDevice.queue.writeBuffer(exposed, 0, Float32Array.of(-1));
  assert.deepEqual([...(await ours.read())], [-1, 14, 16, 18]);
  assert.throws(() => cl.importBuffer(staging, Float32Array), /needs the usages STORAGE/);
});
