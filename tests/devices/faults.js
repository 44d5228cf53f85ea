// Injected faults. Each takes `createContext` and a WebGPU entry point, and runs in Node and in a page.
import { abortEndless, ENDLESS } from './endless.js';
import { delay, expect, expectFailure, expectValues } from './expect.js';

const SOURCE = `
  kernel void add(global int *x, int n) { x[get_global_id(0)] += n; }
  kernel void wild(global int *x, uint at) { x[0] = x[at + get_global_id(0)]; }
  kernel void endless(volatile global int *x) { while (x[0] != -1) {} }
  kernel void endless_at_barrier(volatile global int *x) { while (x[0] != -1) barrier(CLK_GLOBAL_MEM_FENCE); }
  kernel void slow(global int *x, int rounds) {
    uint h = get_global_id(0) + get_global_id(1);
    for (int i = 0; i < rounds; i++) h = h * h + i;
    if (h == 12345 && rounds < 0) x[0] = h;
  }`;

const BIG_TABLE = `kernel void big(global int *x) {
  int table[1 << 18];
  table[x[0]] = get_global_id(0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  x[1] = table[x[2]];
}`;

const DEFAULT_LIMITS = { WASMCL_GPU_DEFAULT_LIMITS: '1' };
const [CANCELLED, LOST, NO_RESOURCES] = ['CL_COMMAND_CANCELLED_WASMCL', 'CL_DEVICE_LOST_WASMCL', 'CL_OUT_OF_RESOURCES'];
const NO_MEMORY = 'CL_MEM_OBJECT_ALLOCATION_FAILURE';
/** Hours of work, in work-items that each end. */
const VAST = { global: [2 ** 20, 2 ** 20] };

/** A context, and a check that it still works and that a bystander kept its data. */
async function setUp(createContext, options) {
  const errors = [];
  const cl = await createContext({ ...options, onError: (message) => errors.push(message) });
  const { kernels } = await cl.build(SOURCE);
  const bystander = cl.buffer(Int32Array, 5000);
  let total = 0;
  const expectUsable = async () => {
    kernels.add({ global: 5000 }, bystander, 7);
    total += 7;
    expectValues(await bystander.read(), () => total);
  };
  await expectUsable();
  return { cl, kernels, errors, bystander, expectUsable, x: cl.buffer(Int32Array, 64) };
}

const newDevice = async (gpu) => (await gpu.requestAdapter()).requestDevice();

/** Lets `change` alter the first argument of one of a device's methods. */
function intercept(device, method, change) {
  const original = device[method].bind(device);
  device[method] = (descriptor) => original(change(descriptor));
}

export const CPU_FAULTS = {
  async 'a kernel that overruns a buffer by 128 bytes harms nothing else'(createContext) {
    const { cl, kernels, expectUsable } = await setUp(createContext, { device: 'cpu' });
    const buffers = Array.from({ length: 100 }, (_, i) => cl.buffer(new Int32Array(i + 1)));
    for (const buffer of buffers) kernels.add({ global: buffer.length + 32 }, buffer, buffer.length);
    for (const buffer of buffers) {
      expectValues(await buffer.read(), () => buffer.length);
      buffer.release();
    }
    await expectUsable();
    cl.release();
  },

  async 'a kernel that traps'(createContext) {
    for (const threads of [true, false]) {
      const { cl, kernels, x, expectUsable } = await setUp(createContext, { device: 'cpu', threads });
      for (const global of [1, 100_000]) {
        await expectFailure(kernels.wild({ global }, x, 0x30000000), NO_RESOURCES, /kernel wild trapped: .*bounds/);
        await expectUsable();
      }
      cl.release();
    }
  },

  async 'private memory that does not fit'(createContext) {
    const { cl, x, expectUsable } = await setUp(createContext, { device: 'cpu', maxMemory: 2 ** 26 });
    const { kernels } = await cl.build(BIG_TABLE);
    await expectFailure(kernels.big({ global: 512, local: 256 }, x), NO_MEMORY, /kernel big needs \d+ bytes/);
    await expectUsable();
    cl.release();
  },

  async 'kernels that never end'(createContext) {
    const { cl, kernels, x, expectUsable } = await setUp(createContext, { device: 'cpu' });
    for (const launch of [
      (options) => kernels.endless({ global: 1, ...options }, x),
      (options) => kernels.endless({ global: 10_000, ...options }, x),
      (options) => kernels.endless_at_barrier({ global: 256, local: 64, ...options }, x),
      (options) => kernels.slow({ ...VAST, ...options }, x, 3),
    ]) {
      await expectFailure(launch({ timeout: 60 }), CANCELLED, /cancelled/);
      await expectFailure(launch({ signal: AbortSignal.timeout(20) }), CANCELLED, /cancelled/);
      await expectUsable();
    }
    cl.release();
  },

  async 'without threads, a launch stops between its work-groups'(createContext) {
    const { cl, kernels, x, expectUsable } = await setUp(createContext, { device: 'cpu', threads: false });
    await expectFailure(kernels.slow({ ...VAST, timeout: 60 }, x, 3), CANCELLED, /timeout/);
    await expectUsable();
    cl.release();
  },

  async 'every way of never ending can be stopped'(createContext) {
    const { cl, expectUsable } = await setUp(createContext, { device: 'cpu' });
    for (const [name, source] of Object.entries(ENDLESS)) {
      for (const early of [true, false]) {
        const { error } = await abortEndless(cl, source, { milliseconds: 5, early });
        expect(error?.code === CANCELLED, `${name} ended with ${error}`);
      }
    }
    await expectUsable();
    cl.release();
  },

  async 'a command that waits for a worker, or for the printf buffer, is cancelled there'(createContext) {
    for (const check of [false, true]) {
      const { cl, x, expectUsable } = await setUp(createContext, { device: 'cpu', workers: 1 });
      const { kernels } = await cl.build(SOURCE, { check });
      await cl.finish();
      const [y, queue] = [cl.buffer(new Int32Array(1)), cl.createQueue()];
      const endless = kernels.endless({ global: 1 }, x);
      await expectFailure(kernels.endless({ global: 1, queue, timeout: 100 }, y), CANCELLED, /timeout/);
      endless.cancel();
      await expectFailure(endless, CANCELLED, /cancelled/);
      await expectUsable();
      cl.release();
    }
  },

  async 'memory that is full'(createContext) {
    const { cl, expectUsable } = await setUp(createContext, { device: 'cpu', workers: 1, maxMemory: 2 ** 26 });
    const hoard = [];
    const fillUp = async () => {
      while (hoard.length < 100) hoard.push(cl.buffer(Uint8Array, 2 ** 20));
    };
    await expectFailure(fillUp(), NO_MEMORY, /no room/);
    const large = `kernel void k(global uint *x) { ${'x[x[0]] += x[1] * 3;'.repeat(3000)} }`;
    await expectFailure(cl.build(large), 'CL_BUILD_PROGRAM_FAILURE', /out of memory/);
    for (const buffer of hoard) buffer.release();
    await cl.build(large);
    await expectUsable();
    cl.release();
  },

  async 'a build and another queue go on beside an endless kernel'(createContext) {
    const { cl, kernels, x } = await setUp(createContext, { device: 'cpu', workers: 2 });
    const endless = kernels.endless({ global: 1 }, x);
    const { kernels: other } = await cl.build('kernel void one(global int *y) { y[0] = 1; }');
    const [queue, y] = [cl.createQueue(), cl.buffer(new Int32Array(1))];
    other.one({ global: 1, queue }, y);
    expectValues(await y.read({ queue }), () => 1);
    endless.cancel();
    await expectFailure(endless, CANCELLED, /cancelled/);
    cl.release();
  },

  async 'memory that grows while kernels run'(createContext) {
    const { cl, kernels } = await setUp(createContext, { device: 'cpu', workers: 3 });
    const buffers = [];
    for (let i = 1; i <= 24; i++) {
      const buffer = cl.buffer(Int32Array, 2 ** 20);
      for (let launch = 0; launch < 4; launch++) kernels.add({ global: 2 ** 20 }, buffer, i);
      buffers.push(buffer);
      await delay(1);
    }
    for (const [i, buffer] of buffers.entries()) expectValues(await buffer.read(), () => 4 * (i + 1));
    cl.release();
  },
};

export const FAULTS_OF_BOTH = {
  async 'a vast launch is cancelled, and what waits for it fails'(createContext, device) {
    const { cl, kernels, x, expectUsable } = await setUp(createContext, { device });
    const vast = kernels.slow({ ...VAST, timeout: 300 }, x, 100);
    const dependant = kernels.add({ global: 64, after: [vast] }, x, 1);
    await expectFailure(vast, CANCELLED, /cancelled/);
    await expectFailure(dependant, 'CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST', /./);
    expectValues(await x.read(), () => 0);
    await expectUsable();
    cl.release();
  },

  async 'a context is released with work in flight'(createContext, device) {
    const { cl, kernels, x } = await setUp(createContext, { device });
    const pending = Promise.allSettled([kernels.slow(VAST, x, 100), x.read()]);
    await delay(50);
    cl.release();
    for (const { status } of await pending) expect(status === 'rejected', 'unfinished work was reported as done');
  },

  async 'a full printf buffer'(createContext, device) {
    let text = '';
    let errors = '';
    const cl = await createContext({ device, onPrintf: (more) => (text += more), onError: (more) => (errors += more) });
    const { kernels } = await cl.build(`kernel void k(global int *results) {
      size_t i = get_global_id(0);
      results[i] = printf("%v8d\\n", (int8)(i));
    }`);
    const results = cl.buffer(Int32Array, 450_000);
    kernels.k({ global: results.length }, results);
    const printed = (await results.read()).filter((result) => result === 0).length;
    const lines = text.split('\n').filter((line) => /^(\d+)(,\1){7}$/.test(line));
    expect(printed > 1000 && printed < results.length, `${printed} calls succeeded`);
    expect(new Set(lines).size === printed, `${lines.length} lines came from ${printed} calls`);
    expect(/printf: the buffer is full/.test(errors), 'the context did not hear that output was lost');
    text = '';
    await kernels.k({ global: 1 }, results);
    await results.read();
    expect(text === '0,0,0,0,0,0,0,0\n', `afterwards it printed "${text}"`);
    cl.release();
  },
};

export const GPU_FAULTS = {
  async 'a lost device'(createContext) {
    const { cl, kernels, errors, bystander, x } = await setUp(createContext, { device: 'gpu' });
    const vast = kernels.slow(VAST, x, 100);
    await delay(100);
    cl.gpuDevice.destroy();
    await expectFailure(vast, LOST, /lost/);
    await expectFailure((async () => bystander.read())(), LOST, /lost/);
    expect(/lost/.test(errors.join()), 'the context did not hear of the loss');
    cl.release();
    (await setUp(createContext, { device: 'gpu' })).cl.release();
  },

  async 'a lost device beside the CPU device'(createContext) {
    const cl = await createContext({ device: 'all', onError() {} });
    const { kernels } = await cl.build(SOURCE);
    const [cpu, gpu] = ['cpu', 'gpu'].map((device) => cl.createQueue({ device }));
    const [uploaded, changed] = [cl.buffer(Int32Array, 64), cl.buffer(Int32Array, 64)];
    await Promise.all([uploaded, changed].map((buffer) => kernels.add({ global: 64, queue: cpu }, buffer, 5)));
    await uploaded.copyTo(changed, { queue: gpu });
    cl.gpuDevice.destroy();
    await expectFailure(kernels.add({ global: 64, queue: gpu }, changed, 1), LOST, /lost/);
    await expectFailure(changed.read({ queue: cpu }), LOST, /lost/);
    await expectFailure(kernels.add({ global: 64, queue: cpu }, changed, 1), LOST, /lost/);
    expectValues(await uploaded.read({ queue: cpu }), () => 5);
    changed.fill(1, { queue: cpu });
    kernels.add({ global: 64, queue: cpu }, changed, 1);
    expectValues(await changed.read(), () => 2);
    cl.release();
  },

  async 'private memory that does not fit'(createContext) {
    const { cl, x, expectUsable } = await setUp(createContext, { device: 'gpu', environment: DEFAULT_LIMITS });
    const { kernels } = await cl.build(BIG_TABLE);
    await expectFailure(kernels.big({ global: 512, local: 256 }, x), NO_MEMORY, /kernel big needs \d+ bytes/);
    await expectUsable();
    cl.release();
  },

  async 'a device that is lost just as results are read'(createContext) {
    const { cl, kernels, bystander } = await setUp(createContext, { device: 'gpu' });
    const { queue } = cl.gpuDevice;
    const submit = queue.submit.bind(queue);
    queue.submit = (commands) => {
      submit(commands);
      queueMicrotask(() => cl.gpuDevice.destroy());
    };
    kernels.add({ global: 5000 }, bystander, 1);
    await expectFailure(bystander.read(), LOST, /lost/);
    cl.release();
  },

  async 'a buffer that the GPU refuses'(createContext, gpu) {
    const gpuDevice = await newDevice(gpu);
    const { cl, kernels, expectUsable } = await setUp(createContext, { device: 'gpu', gpuDevice });
    let isFull = true;
    intercept(gpuDevice, 'createBuffer', (buffer) => (isFull ? { ...buffer, size: 2 ** 40 } : buffer));
    const x = cl.buffer(new Int32Array(100).fill(3));
    await expectFailure(
      cl.finish().then(() => kernels.add({ global: 100 }, x, 1)),
      NO_MEMORY,
      /could not allocate/,
    );
    isFull = false;
    await expectUsable();
    await x.write(new Int32Array(100).fill(3));
    kernels.add({ global: 100 }, x, 1);
    expectValues(await x.read(), () => 4);
    cl.release();
  },

  async 'a staging buffer that the GPU refuses'(createContext, gpu) {
    const gpuDevice = await newDevice(gpu);
    const { cl, kernels, expectUsable } = await setUp(createContext, { device: 'gpu', gpuDevice });
    const x = cl.buffer(Int32Array, 300_000);
    await kernels.add({ global: x.length }, x, 9);
    let isFull = true;
    intercept(gpuDevice, 'createBuffer', (buffer) => (isFull ? { ...buffer, size: 2 ** 40 } : buffer));
    await expectFailure(x.read(), NO_RESOURCES, /WebGPU reported an error/);
    isFull = false;
    expectValues(await x.read(), () => 9);
    await expectUsable();
    cl.release();
  },

  async 'WGSL that WebGPU refuses'(createContext, gpu) {
    const gpuDevice = await newDevice(gpu);
    const { cl, kernels, x, expectUsable } = await setUp(createContext, { device: 'gpu', gpuDevice });
    intercept(gpuDevice, 'createShaderModule', ({ code }) => ({ code: `${code}\nconst broken = nonsense;` }));
    await cl.finish();
    for (let launch = 0; launch < 2; launch++)
      await expectFailure(kernels.wild({ global: 1 }, x, 0), NO_RESOURCES, /shader of kernel wild[^]*nonsense/);
    await expectUsable();
    cl.release();
  },
};
