import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createContext } from 'wasmcl';
import { sort } from 'wasmcl/algorithms';
import { contextOn, describeOnEachDevice } from '../support/devices.js';

const SOURCE = `
typedef struct { int a, b, c; } Triple;
kernel void add(global int *x, int n) { x[get_global_id(0)] += n; }
kernel void scale(global int *x, int factor) { x[get_global_id(0)] *= factor; }
kernel void spin(volatile global int *flag) { while (*flag == 0) {} }`;
const [ONE, FOUR] = [{ global: 1 }, { global: 4 }];

const contents = async (memory) => [...(await memory.read())];

describeOnEachDevice('sequences', async (cl, device) => {
  const { kernels, types } = await cl.build(SOURCE);

  test('nothing runs until run(), and then all in order, each time', async () => {
    const x = cl.buffer(Int32Array.of(0, 1, 2, 3));
    const sequence = cl.record(() => {
      kernels.add(FOUR, x, 1);
      kernels.scale(FOUR, x, 2);
    });
    assert.deepEqual(await contents(x), [0, 1, 2, 3]);
    sequence.run();
    kernels.add(ONE, x, 100);
    await sequence.run();
    assert.deepEqual(await contents(x), [206, 10, 14, 18]);
    assert.deepEqual(
      sequence.launches.map(({ name }) => name),
      ['add', 'scale'],
    );
    await cl.record(() => {}).run();
  });

  test('fills and copies of buffers and images', async () => {
    const [x, y, z] = [4, 4, 4].map((length) => cl.buffer(Int32Array, length));
    const [a, b, c] = [0, 1, 2].map(() => cl.image({ width: 2, height: 2, channels: 'r', type: 'sint32' }));
    const triples = cl.buffer(types.Triple, 2);
    const sequence = cl.record(() => {
      x.fill([1, 2]);
      kernels.add(FOUR, x, 10);
      x.copyTo(a);
      a.copyTo(b);
      b.copyTo(y);
      y.copyTo(z);
      c.fill(7);
      triples.fill({ a: 1, b: 2, c: 3 });
    });
    sequence.run();
    for (const memory of [x, y, z, a, b, c, triples.as(Int32Array)]) memory.fill(0);
    sequence.run();
    assert.deepEqual(await contents(z), [11, 12, 11, 12]);
    assert.deepEqual(await contents(c), [7, 7, 7, 7]);
    assert.deepEqual(await contents(triples.as(Int32Array)), [1, 2, 3, 1, 2, 3]);
  });

  test('changes hold for later runs only', async () => {
    const [x, y] = [cl.buffer(Int32Array, 4), cl.buffer(Int32Array, 4)];
    const sequence = cl.record(() => [1, 2].forEach((n) => kernels.add(FOUR, x, n)));
    sequence.run();
    sequence.set({ n: 10 });
    sequence.run();
    sequence.launches[1].set({ x: y, n: 5 });
    sequence.launches[1].setRange({ global: 2, offset: 1 });
    sequence.run();
    assert.deepEqual(await contents(x), [33, 33, 33, 33]);
    assert.deepEqual(await contents(y), [0, 5, 5, 0]);
  });

  test('a wrong change is refused, and changes nothing', async () => {
    const x = cl.buffer(Int32Array, 4);
    const sequence = cl.record(() => kernels.add(FOUR, x, 1));
    const [launch] = sequence.launches;
    assert.throws(() => sequence.set({ n: 5, m: 1 }), /no kernel of the sequence has a parameter "m"/);
    assert.throws(() => launch.set({ n: 5, x: 1 }), /kernel add, parameter 'global int\* x'/);
    assert.throws(() => launch.set([x, 1]), TypeError);
    assert.throws(() => launch.setRange({ global: [2, 2] }), RangeError);
    assert.throws(() => launch.setRange({ global: 2 ** 20, local: 2 ** 20 }), { name: 'OpenCLError' });
    sequence.run();
    assert.deepEqual(await contents(x), [1, 1, 1, 1]);
  });

  test('it keeps released programs and memory, and memory made in it is made once', async () => {
    const program = await cl.build(SOURCE);
    const out = cl.buffer(Int32Array, 4);
    const sequence = cl.record(() => {
      const counts = cl.buffer(Int32Array, 4);
      program.kernels.add(FOUR, counts, 1);
      counts.copyTo(out);
      counts.release();
    });
    program.release();
    sequence.run();
    sequence.set({ n: 2 });
    sequence.run();
    sequence.release();
    assert.deepEqual(await contents(out), [3, 3, 3, 3]);
    assert.throws(() => sequence.run(), /the Sequence has been released/);
    assert.throws(() => sequence.set({ n: 1 }), /the Sequence has been released/);
  });

  test('on a queue of its own it waits, is timed, and reads follow it there', async () => {
    const x = cl.buffer(Int32Array, 4);
    const queue = cl.createQueue({ profiling: true });
    const sequence = cl.record(() => kernels.scale(FOUR, x, 3), { queue });
    const event = sequence.run({ after: [kernels.add(FOUR, x, 2)] });
    assert.deepEqual(await contents(x), [6, 6, 6, 6]);
    await event;
    assert.ok(event.profile.duration >= 0);
  });

  test('kernels of several programs print in order', async () => {
    let printed = '';
    const own = await createContext({ device, onPrintf: (text) => (printed += text) });
    const say = async (word) => (await own.build(`kernel void say(int n) { printf("${word}%d ", n); }`)).kernels.say;
    const [a, b] = [await say('a'), await say('b')];
    const sequence = own.record(() => [a, b, a].forEach((kernel, n) => kernel(ONE, n)));
    sequence.run();
    await sequence.run();
    await own.finish();
    assert.equal(printed, 'a0 b1 a2 a0 b1 a2 ');
    own.release();
  });
});

const cl = await contextOn('cpu');
const { kernels } = await cl.build(SOURCE);

test('what cannot be recorded is refused, and the context goes on', async () => {
  const x = cl.buffer(Int32Array, 4);
  const empty = cl.record(() => {});
  const refuses = (commands, message) => assert.throws(() => cl.record(commands), { name: 'TypeError', message });
  refuses(() => x.write(new Int32Array(4)), /only launches/);
  refuses(() => empty.run(), /only launches/);
  refuses(() => cl.record(() => {}), /another sequence/);
  refuses(() => kernels.add({ global: 1, timeout: 5 }, x, 1), /takes no "timeout"/);
  refuses(() => kernels.add({ global: 1, queue: cl.createQueue() }, x, 1), /sequence's queue/);
  refuses(async () => await kernels.add(ONE, x, 1), /cannot be async/);
  refuses([], /a function/);
  let [event, read, sorted] = [];
  cl.record(() => void ([event, read, sorted] = [kernels.add(ONE, x, 1), x.read(), sort(x)]));
  await Promise.all([
    assert.rejects(event, /does not run by itself/),
    assert.rejects(read, /only launches/),
    assert.rejects(sorted, /cannot be recorded/),
  ]);
  assert.throws(() => x.fill(1, { after: [event] }), /a recorded command/);
  assert.throws(() => empty.run({ queue: cl.queue }), /no option "queue"/);
  assert.deepEqual(await contents(x), [0, 0, 0, 0]);
});

test('a timeout stops a run, and the next one is whole', async () => {
  const [flag, x] = [cl.buffer(Int32Array, 1), cl.buffer(Int32Array, 1)];
  const sequence = cl.record(() => {
    kernels.spin(ONE, flag);
    kernels.add(ONE, x, 1);
  });
  await assert.rejects(sequence.run({ timeout: 50 }), { code: 'CL_COMMAND_CANCELLED_WASMCL' });
  flag.fill(1);
  await sequence.run();
  assert.deepEqual(await contents(x), [1]);
});
