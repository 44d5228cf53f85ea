// Failures, cancellation, memory, and when a context or a process ends.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { createContext } from 'wasmcl';
import { contextOn } from '../support/devices.js';
import { execute, succeeded } from '../support/programs.js';

const SOURCE = `
kernel void spin(volatile global int *flag) { while (*flag == 0) {} }
kernel void set(global int *out, int value) { out[get_global_id(0)] = value; }`;
const ONE = { global: 1 };
const CANCELLED = { code: 'CL_COMMAND_CANCELLED_WASMCL' };

const cl = await contextOn('cpu');
const { kernels } = await cl.build(SOURCE);
const flag = cl.buffer(Int32Array, 1);

const runScript = (script, flags = [], env = {}) =>
  execute(
    process.execPath,
    [...flags, '--input-type=module', '-e', `import { createContext } from 'wasmcl';${script}`],
    {
      env,
      timeout: 60_000,
    },
  );

test('a signal, a timeout and cancel() each stop an endless kernel, and the context goes on', async () => {
  await assert.rejects(kernels.spin({ global: 64, timeout: 20 }, flag), { ...CANCELLED, message: /timeout of 20 ms/ });
  const controller = new AbortController();
  setTimeout(() => controller.abort('enough'), 20);
  await assert.rejects(kernels.spin({ global: 64, signal: controller.signal }, flag), {
    ...CANCELLED,
    cause: 'enough',
  });
  const event = kernels.spin(ONE, flag);
  await sleep(20);
  event.cancel();
  await assert.rejects(event, CANCELLED);
  assert.throws(() => kernels.spin({ global: 1, signal: AbortSignal.abort() }, flag), { name: 'AbortError' });
  assert.deepEqual(await flag.read(), Int32Array.of(0));
});

test('a read that waits behind an endless kernel keeps its own timeout', async () => {
  const event = kernels.spin(ONE, flag);
  await assert.rejects(flag.read({ timeout: 10 }), CANCELLED);
  event.cancel();
  await assert.rejects(event, CANCELLED);
});

test('a failure that nobody awaited rejects the next read, once', async () => {
  kernels.spin({ global: 1, timeout: 5 }, flag);
  await assert.rejects(flag.read(), CANCELLED);
  assert.deepEqual(await flag.read(), Int32Array.of(0));

  const other = cl.createQueue();
  const failing = kernels.spin({ global: 1, timeout: 5, queue: other }, flag);
  while (!failing.isSettled) await sleep(5);
  await assert.rejects(cl.buffer(Int32Array, 1).read(), CANCELLED);

  kernels.spin({ global: 1, timeout: 5 }, flag);
  await assert.rejects(cl.finish(), CANCELLED);
  await cl.finish();
});

test('a command does not run after one that has failed', async () => {
  const failed = kernels.spin({ global: 1, timeout: 5 }, flag);
  await assert.rejects(failed);
  const out = cl.buffer(Int32Array.of(1));
  await assert.rejects(kernels.set({ global: 1, after: [failed] }, out, 2), { code: /EVENTS_IN_WAIT_LIST/ });
  assert.deepEqual(await out.read(), Int32Array.of(1));
});

test('releasing a context stops its work, and its objects say so', async () => {
  const own = await createContext({ device: 'cpu', workers: 3 });
  assert.equal(own.device.computeUnits, 3);
  const [program, buffer] = [await own.build(SOURCE), own.buffer(Int32Array, 1)];
  program.kernels.spin(ONE, buffer);
  const reading = buffer.read();
  own.release();
  await assert.rejects(reading, CANCELLED);
  assert.throws(() => program.kernels.set(ONE, buffer, 1), /the context has been released/);
  await assert.rejects(own.build(SOURCE), /the context has been released/);
  buffer.release();
  own.release();
});

test('maxMemory is a ceiling, and running into it costs nothing', async (t) => {
  const own = await createContext({ device: 'cpu', maxMemory: 64 << 20 });
  t.after(() => own.release());
  const kept = own.buffer(Int32Array.of(7));
  const buffers = [];
  assert.throws(
    () => {
      while (buffers.length < 9) buffers.push(own.buffer(new Uint8Array(8 << 20)));
    },
    { code: /CL_OUT_OF_HOST_MEMORY|CL_MEM_OBJECT_ALLOCATION_FAILURE/ },
  );
  assert.ok(buffers.length >= 4);
  for (const buffer of buffers) buffer.release();
  assert.deepEqual(await own.buffer(Uint8Array, 8 << 20).read({ length: 1 }), Uint8Array.of(0));
  assert.deepEqual(await kept.read(), Int32Array.of(7));
});

test('a ceiling that the engine refuses is halved', async (t) => {
  const { Memory } = WebAssembly;
  t.mock.method(WebAssembly, 'Memory', function (limits) {
    if (limits.maximum > 10_000) throw new RangeError('out of memory');
    return new Memory(limits);
  });
  const own = await createContext({ device: 'cpu' });
  t.after(() => own.release());
  assert.ok(own.device.globalMemorySize > 256 << 20 && own.device.globalMemorySize <= 512 << 20);
});

test('the heap works above 2 GB', async (t) => {
  const own = await createContext({ device: 'cpu' });
  t.after(() => own.release());
  const length = 140_000_000;
  const buffers = Array.from({ length: 5 }, () => own.buffer(Int32Array, length));
  await own.finish();
  const program = await own.build(SOURCE);
  buffers.forEach((buffer, index) => program.kernels.set({ global: 40, offset: length - 40 }, buffer, index + 1));
  for (const [index, buffer] of buffers.entries()) {
    assert.deepEqual(await buffer.read({ offset: length - 41 }), new Int32Array(41).fill(index + 1, 1));
  }
});

test('without threads the same calls work, and the device says why', async (t) => {
  const own = await createContext({ device: 'cpu', threads: false });
  t.after(() => own.release());
  assert.equal(own.device.threaded, false);
  assert.match(own.device.whyUnthreaded, /`threads` is false/);
  const out = own.buffer(Int32Array, 1001);
  (await own.build(SOURCE)).kernels.set({ global: 1001 }, out, 6);
  assert.deepEqual(await out.read(), new Int32Array(1001).fill(6));
});

test('wrong options and absent devices are explained', async () => {
  await assert.rejects(createContext({ device: 'GPU' }), /device has to be one of "cpu", "gpu", "all", but is "GPU"/);
  await assert.rejects(createContext({ workers: 0 }), /workers has to be a whole number from 1/);
  await assert.rejects(createContext({ device: 'gpu', environment: { WASMCL_DEVICE: 'cpu' } }), /WASMCL_DEVICE/);
  await assert.rejects(
    createContext({ assets: 'file:///no/such/folder' }),
    /file:\/\/\/no\/such\/folder\/wasmcl\.wasm/,
  );
});

test('a software GPU is not the default', async (t) => {
  const own = await createContext();
  t.after(() => own.release());
  assert.equal(own.device.type, (await contextOn('gpu')).device.isSoftware ? 'cpu' : 'gpu');
});

for (const options of ["{ device: 'cpu' }", "{ device: 'gpu' }", "{ device: 'cpu', threads: false }"]) {
  test(`a script with ${options} exits when its work is done, and not before`, async () => {
    const script = `const { kernels } = await (await createContext(${options})).build(
      'kernel void k(uint x) { for (int i = 0; i < 50000; i++) x = x * x + 1; printf("done %d", x != 1); }');
      kernels.k({ global: 1 }, 3);`;
    assert.equal(succeeded(await runScript(script)), 'done 1');
  });
}

test('unreachable buffers and contexts are collected', async () => {
  const script = `
    const collect = async () => { for (let i = 0; i < 3; i++) gc(), await new Promise((done) => setTimeout(done, 20)); };
    const workers = () => process.report.getReport().workers.length;
    await (async () => {
      const cl = await createContext({ device: 'cpu', maxMemory: 64 << 20 });
      await cl.build('');
      for (let i = 0; i < 12; i++) cl.buffer(new Uint8Array(12 << 20)), await collect();
      await cl.finish();
    })();
    for (let i = 0; i < 20; i++) await collect();
    console.log(workers());`;
  assert.equal(succeeded(await runScript(script, ['--expose-gc'])), '0\n');
});

for (const [device, maxMemory] of [
  ['cpu', 256 << 20],
  ['cpu', 2 ** 32],
  ['gpu', 2 ** 32],
]) {
  test(`a loop that drops memory each frame stays bounded (${device}, ${maxMemory / 2 ** 20} MiB)`, async () => {
    const script = `
      const cl = await createContext({ device: '${device}', maxMemory: ${maxMemory} });
      const kinds = [
        () => cl.buffer(Uint8Array, 8 << 20),
        () => cl.image({ width: 2048, height: 1024 }),
        () => { const whole = cl.buffer(Uint8Array, 8 << 20); whole.subarray(128); whole.release(); },
      ];
      for (let frame = 0; frame < 150; frame++) {
        kinds[Math.floor(frame / 50)]();
        await cl.finish();
        await new Promise((done) => setTimeout(done, 5));
      }
      console.log(process.resourceUsage().maxRSS >> 10);`;
    const mebibytes = Number(succeeded(await runScript(script)));
    assert.ok(mebibytes < 500, `${mebibytes} MiB`);
  });
}

test('a loop that drops contexts keeps few of them', async () => {
  const script = `
    for (let i = 0; i < 24; i++) await (await createContext({ device: 'cpu', workers: 1 })).build('');
    console.log(process.report.getReport().workers.length);`;
  const workers = Number(succeeded(await runScript(script)));
  assert.ok(workers <= 10, `${workers} workers`);
});

test('one signal serves many commands, in silence', async () => {
  const script = `
    const cl = await createContext({ device: 'cpu' });
    const { kernels } = await cl.build(${JSON.stringify(SOURCE)});
    const [controller, flag] = [new AbortController(), cl.buffer(Int32Array, 1)];
    const { signal } = controller;
    await flag.fill(0, { signal });
    const events = Array.from({ length: 40 }, () => kernels.spin({ global: 1, signal }, flag));
    controller.abort();
    const codes = await Promise.all(events.map((event) => event.catch((error) => error.code)));
    const { getEventListeners } = await import('node:events');
    console.log(...new Set(codes), getEventListeners(signal, 'abort').length);`;
  assert.deepEqual(await runScript(script), { status: 0, stdout: `${CANCELLED.code} 0\n`, stderr: '' });
});
