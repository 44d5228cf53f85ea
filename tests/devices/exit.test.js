// A Node script exits by itself when its work is done, and never before. A C program exits as it does natively.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DEVICES } from '../support/devices.js';
import { buildProgram, execute, runProgram, succeeded } from '../support/programs.js';

const run = async (options, body) => {
  const script = `
    import { createContext } from 'wasmcl';
    const cl = await createContext(${JSON.stringify(options)});
    const build = async () => (await cl.build(\`kernel void k(global uint *x, int rounds) {
      uint h = get_global_id(0);
      for (int i = 0; i < rounds; i++) h = h * 3 + 1;
      x[get_global_id(0)] = h;
      if (get_global_id(0) == 1) printf("done\\\\n");
    }\`)).kernels.k;
    ${body}`;
  return succeeded(
    await execute(process.execPath, ['--expose-gc', '--input-type=module', '-e', script], { timeout: 60_000 }),
  );
};

const SETTINGS = [...DEVICES.map((device) => ({ device })), { device: DEVICES[0], threads: false }];

for (const options of SETTINGS) {
  const name = JSON.stringify(options);

  test(`an unused context lets the script end, ${name}`, async () =>
    assert.equal(await run(options, 'console.log("open");'), 'open\n'));

  test(`work that nobody awaits is finished first, also after a pause, ${name}`, async () => {
    const body = `
      const [k, x] = [await build(), cl.buffer(Uint32Array, 20000)];
      await k({ global: 2 }, x, 1);
      setTimeout(() => void k({ global: 20000 }, x, 3000), 200);`;
    assert.equal(await run(options, body), 'done\ndone\n');
  });

  // The module holds the callback, which so stands for the module's memory.
  test(`a released context can be collected, ${name}`, async () => {
    const body = `
      async function visit(onPrintf = () => {}) {
        const other = await createContext({ ...${name}, onPrintf });
        const { kernels } = await other.build('kernel void k(global int *x) { *x = 1; }');
        const x = other.buffer(Int32Array, 1);
        kernels.k({ global: 1 }, x);
        await x.read();
        other.release();
        return new WeakRef(onPrintf);
      }
      const callback = await visit();
      for (let i = 0; i < 200 && callback.deref(); i++) {
        await new Promise((resolve) => setTimeout(resolve, 50));
        gc();
      }
      console.log(callback.deref() ? 'kept' : 'collected');`;
    assert.equal(await run(options, body), 'collected\n');
  });
}

test('idle workers use no CPU', { skip: !DEVICES.includes('cpu') }, async () => {
  const body = `
    const [k, x] = [await build(), cl.buffer(Uint32Array, 200000)];
    await k({ global: 200000 }, x, 1000);
    await new Promise((resolve) => setTimeout(resolve, 1000));
    const before = process.cpuUsage();
    await new Promise((resolve) => setTimeout(resolve, 1000));
    const { user, system } = process.cpuUsage(before);
    console.log(user + system);`;
  const microseconds = Number((await run({ device: 'cpu', workers: 4 }, body)).split('\n')[1]);
  assert.ok(microseconds < 200_000, `a second of waiting took ${microseconds} µs of CPU time`);
});

test("a C program's exit handlers may block, beside a thread that prints", async () => {
  const program = await buildProgram('exiting', ['tests/devices/exiting.c']);
  for (const device of DEVICES) {
    const { status, stdout } = await runProgram(program, { device, timeout: 60_000 });
    assert.deepEqual({ status, stdout }, { status: 7, stdout: 'zzz\nunflushed' });
  }
});
