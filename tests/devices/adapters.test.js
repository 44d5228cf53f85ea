// The GPU device on adapters that this machine lacks: others' limits, and others' speeds on a simulated clock.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createContext } from 'wasmcl';
import { DEVICES } from '../support/devices.js';
import { expectValues } from './expect.js';

const skip = !DEVICES.includes('gpu');
const dawn = skip || (await import('webgpu')).create([]);
const newDevice = async (descriptor) => (await dawn.requestAdapter()).requestDevice(descriptor);

/** A context on a device that reports these limits, and the group size of each shader that it makes. */
async function withLimits(t, changed) {
  const gpuDevice = await newDevice();
  const real = gpuDevice.limits;
  Object.defineProperty(gpuDevice, 'limits', { value: new Proxy({}, { get: (_, key) => changed[key] ?? real[key] }) });
  const cl = await createContext({ device: 'gpu', gpuDevice });
  t.after(() => cl.release());
  const shaders = t.mock.method(gpuDevice, 'createShaderModule').mock;
  const sizeOf = (code) =>
    /@workgroup_size\((.*?)\)/
      .exec(code)[1]
      .split(',')
      .map((extent) => parseInt(extent));
  return { cl, groupSizes: () => shaders.calls.map((call) => sizeOf(call.arguments[0].code)) };
}

describe('limits that are not round', { skip }, () => {
  test('work-groups stay within them', async (t) => {
    const limits = { maxComputeInvocationsPerWorkgroup: 192, maxComputeWorkgroupSizeZ: 6 };
    const { cl, groupSizes } = await withLimits(t, limits);
    const { kernels } = await cl.build('kernel void k(global int *x) { atomic_inc(x); }');
    for (const global of [[1920], [96, 96], [1, 1, 60]]) {
      const count = cl.buffer(Int32Array, 1);
      kernels.k({ global }, count);
      expectValues(await count.read(), () => global.reduce((a, b) => a * b));
    }
    assert.ok(groupSizes().length > 1);
    for (const [x, y = 1, z = 1] of groupSizes()) assert.ok(x * y * z <= 192 && z <= 6, `${x} x ${y} x ${z}`);
  });

  test('the largest buffer works to its last byte', async (t) => {
    const { cl } = await withLimits(t, { maxStorageBufferBindingSize: 2 ** 16 + 12 });
    const { kernels } = await cl.build('kernel void k(global int *x) { x[get_global_id(0)] = get_global_id(0); }');
    const largest = cl.buffer(Int32Array, cl.device.maxBufferSize / 4);
    kernels.k({ global: largest.length }, largest);
    expectValues(await largest.read(), (i) => i);
  });
});

test('a compatibility adapter is asked for where there is no other', { skip }, async (t) => {
  const { prototype } = dawn.constructor;
  const request = prototype.requestAdapter;
  const { mock } = t.mock.method(prototype, 'requestAdapter', async (options) =>
    options.featureLevel === 'compatibility' ? request.call(dawn, options) : null,
  );
  const cl = await createContext({ device: 'gpu' });
  t.after(() => cl.release());
  const { kernels } = await cl.build('kernel void k(global int *x) { x[get_global_id(0)] = get_global_id(0); }');
  const x = cl.buffer(Int32Array, 1000);
  kernels.k({ global: x.length }, x);
  expectValues(await x.read(), (i) => i);
  assert.equal(mock.callCount(), 2);
});

/**
 * Gives `launch(items, rounds)`, which resolves to the milliseconds of each submission. Nothing runs: the clock
 * advances by what `millisecondsOf(items, rounds)` says for each dispatch.
 */
async function simulate(t, millisecondsOf) {
  const [GROUP, ROUND_TRIP] = [64, 1];
  const gpuDevice = await newDevice();
  const cl = await createContext({ device: 'gpu', gpuDevice });
  t.after(() => cl.release());
  const { kernels } = await cl.build('kernel void k(global int *x, int rounds) { x[get_group_id(0)] = rounds; }');
  const x = cl.buffer(Int32Array, 1);
  let [now, recorded, submissions, roundsNow] = [performance.now(), 0, [], 0];
  t.mock.method(performance, 'now', () => now);
  const createEncoder = gpuDevice.createCommandEncoder.bind(gpuDevice);
  gpuDevice.createCommandEncoder = () => {
    const dispatchWorkgroups = (x, y, z) => (recorded += millisecondsOf(x * y * z * GROUP, roundsNow));
    const pass = { setPipeline() {}, setBindGroup() {}, end() {}, dispatchWorkgroups };
    return Object.assign(createEncoder(), { beginComputePass: () => pass });
  };
  let previous = Promise.resolve();
  gpuDevice.queue.onSubmittedWorkDone = () => {
    const time = recorded;
    recorded = 0;
    if (time) submissions.push(time);
    const turn = () => new Promise((resolve) => setTimeout(resolve, 1));
    return (previous = previous.then(turn).then(() => (now += time + ROUND_TRIP)));
  };
  return async (items, rounds = 1) => {
    [submissions, roundsNow] = [[], rounds];
    await kernels.k({ global: items, local: GROUP }, x, rounds);
    return submissions;
  };
}

const sum = (times) => times.reduce((a, b) => a + b);
/** A GPU runs `lanes` work-items at once, and each round of theirs takes `milliseconds`. */
const gpuOf = (lanes, milliseconds) => (items, rounds) => Math.max(items / lanes, 1) * milliseconds * rounds;

describe('slices', { skip }, () => {
  test('no submission keeps a weak GPU for long, from the first on', async (t) => {
    const launch = await simulate(t, gpuOf(256, 3));
    for (let i = 0; i < 2; i++) assert.ok(Math.max(...(await launch(2 ** 19))) < 200);
  });

  test('nor when an argument makes a quick kernel slow', async (t) => {
    const launch = await simulate(t, gpuOf(256, 0.001));
    for (const rounds of [1, 1, 5000, 1, 5000]) assert.ok(Math.max(...(await launch(2 ** 18, rounds))) < 200);
  });

  test('a quick kernel soon goes in one piece, whatever is launched in between', async (t) => {
    const launch = await simulate(t, gpuOf(2 ** 18, 0.001));
    assert.ok((await launch(2 ** 25)).length <= 4);
    for (let frame = 2; frame < 6; frame++) {
      await launch(64, frame);
      assert.equal((await launch(2 ** 25, frame)).length, 1);
    }
  });

  for (const milliseconds of [30, 300, 1200]) {
    test(`work-items of ${milliseconds} ms still fill a large GPU`, async (t) => {
      const launch = await simulate(t, gpuOf(2 ** 18, milliseconds));
      assert.ok(Math.max(...(await launch(2 ** 22))) < 2000);
      assert.ok(sum(await launch(2 ** 22)) <= 1.1 * 16 * milliseconds);
    });
  }
});

describe('profiling', { skip }, () => {
  for (const requiredFeatures of [['timestamp-query'], []]) {
    test(`a slow kernel has its own time, with the features [${requiredFeatures}]`, async (t) => {
      const cl = await createContext({ device: 'gpu', gpuDevice: await newDevice({ requiredFeatures }) });
      t.after(() => cl.release());
      const { kernels } = await cl.build(`kernel void k(global uint *x, int rounds) {
        uint h = x[get_global_id(0)];
        for (int i = 0; i < rounds; i++) h = h * h + i;
        x[get_global_id(0)] = h;
      }`);
      const [x, queue] = [cl.buffer(Uint32Array, 64), cl.createQueue({ profiling: true })];
      const shares = [];
      for (let attempt = 0; attempt < 6; attempt++) {
        const launch = (rounds) => kernels.k({ global: 64, queue }, x, rounds);
        const events = [x.write(new Uint32Array(64), { queue }), launch(0), launch(0), launch(200_000)];
        await Promise.all(events);
        const durations = events.map((event) => event.profile.duration);
        shares.push(durations[3] / sum(durations));
      }
      assert.ok(shares.filter((share) => share > 0.5).length >= 3, `its shares of the time are ${shares}`);
    });
  }
});
