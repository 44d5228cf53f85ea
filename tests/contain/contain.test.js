// Everyday kernel bugs: the launch goes on, other memory stays as it was, and the user hears of it once.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createContext } from 'wasmcl';
import { folderWith } from '../support/compiler.js';
import { DEVICES } from '../support/devices.js';
import { buildProgram, execute, runProgram, succeeded, wasmcl } from '../support/programs.js';
import { produceSpirv } from '../support/spirv.js';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const counting = (length) => Int32Array.from({ length }, (_, index) => index);
const ROUNDED_UP =
  'kernel void bug(global int4 *out) { int i = get_global_id(0); out[i] = 4 * i + (int4)(0, 1, 2, 3); }';

/** A source, its range, what `out` has to hold afterwards, what the report says, and further arguments. */
const BUGS = {
  'a square that is rounded up': [
    `kernel void bug(global int *out) { int i = get_global_id(1) * 100 + get_global_id(0); out[i] = i; }`,
    { global: [112, 112], local: [16, 16] },
    counting(10_000),
    /outside its argument 'out'/,
  ],
  'vectors that are rounded up': [ROUNDED_UP, { global: 1024 }, counting(4000), /outside its argument 'out'/],
  'a null buffer': [
    'kernel void bug(global int *out, global int *absent) { int i = get_global_id(0); absent[i] = out[i] = i; }',
    { global: 4096 },
    counting(4096),
    /outside its argument 'absent'/,
    [null],
  ],
  'a local array that is smaller than the group': [
    `kernel void bug(global int *out) {
      local int a[64], b[64];
      int i = get_local_id(0);
      if (i < 64) b[i] = i;
      barrier(CLK_LOCAL_MEM_FENCE);
      a[i] = 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (i < 64) out[i] = a[i] + b[i];
    }`,
    { global: 256, local: 256 },
    counting(64),
    /outside a local variable/,
  ],
  'a private array that is overrun': [
    `kernel void bug(global int *out, int n) {
      int a[8], b[8], i = get_global_id(0);
      for (int k = 0; k < n / 12; k++) b[k] = i;
      for (int k = 0; k <= n; k++) a[k] = 0;
      out[i] = a[i & 7] + b[i & 7];
    }`,
    { global: 64 },
    counting(64),
    /outside a private variable/,
    [100],
  ],
};

async function withContext(options, work) {
  const reports = [];
  const cl = await createContext({ device: 'cpu', onError: (message) => reports.push(message), ...options });
  await work(cl).finally(() => cl.release());
  await nextTurn();
  return reports;
}

async function runBug(cl, code, range, expected, rest = []) {
  const { kernels } = await cl.build(code);
  const [before, out, after] = [0, 1, 2].map(() => cl.buffer(new Int32Array(expected.length)));
  for (let launch = 0; launch < 3; launch++) await kernels.bug(range, out, ...rest);
  assert.deepEqual(await out.read(), expected);
  for (const other of [before, after]) assert.deepEqual(await other.read(), new Int32Array(expected.length));
}

function assertReportedOnce(reports, what) {
  assert.equal(reports.length, 1, reports.join('\n'));
  assert.match(reports[0], /kernel 'bug' stores .* checked build/);
  assert.match(reports[0], what);
}

for (const device of DEVICES) {
  describe(`a kernel's bug (${device})`, () => {
    for (const [name, [source, range, expected, what, rest]] of Object.entries(BUGS)) {
      test(name, async () => {
        const reports = await withContext({ device }, (cl) => runBug(cl, source, range, expected, rest));
        if (device === 'cpu') assertReportedOnce(reports, what);
      });
    }
  });
}

describe('on the CPU device', () => {
  const [, range, expected, what] = BUGS['vectors that are rounded up'];
  const folder = folderWith({ 'bug.cl': ROUNDED_UP });

  // `out` is the first argument and `other` the second; `far` leads from `out` to `other`.
  const AIMED = {
    'an argument': 'out[far] = 1;',
    'a variable': 'global int *p = out; for (int i = 0; i < 2; i++) p += i * far; *p = 1;',
    'a generic variable': 'int *p = out, *q = other; p[far] = 1; q[1] = 0;',
    'a pointer to a variable': 'global int *p = out, **q = &p; (*q)[far] = 1;',
    'a function that gets each': 'put(out, far, 1); put(other, 1, 0);',
    'a function that returns each': '*moved(out, far) = 1; *moved(other, 1) = 0;',
    'a struct by address': 'Pair pair = { out, other }; put_first(&pair, far);',
    'a struct by value': 'Pair pair = { out, other }, copy = pair; put_copy(copy, far);',
    'an array': 'global int *both[] = { out, other }; both[0][far] = 1; both[1][1] = 0;',
    'a built-in': 'vstore2((int2)1, 0, out + far); atomic_inc(out + far); vstore2((int2)0, 1, other);',
  };
  for (const options of ['', '-cl-opt-disable']) {
    test(`a store that is aimed at another argument misses it (${options || 'optimized'})`, async () => {
      const helpers = `typedef struct { global int *first, *second; } Pair;
        void put(global int *p, int i, int value) { p[i] = value; }
        global int *moved(global int *p, int i) { return p + i; }
        void put_first(Pair *pair, int i) { put(pair->first, i, 1); pair->second[1] = 0; }
        void put_copy(Pair pair, int i) { put_first(&pair, i); }`;
      const reports = await withContext({}, async (cl) => {
        const [out, other] = [0, 1].map(() => cl.buffer(new Int32Array(64)));
        for (const [name, statements] of Object.entries(AIMED)) {
          const source = `${helpers}
            kernel void bug(global int *out, global int *other) { int far = other - out; ${statements} }`;
          const { kernels } = await cl.build(source, { options: `-cl-std=CL3.0 -wasmcl-validate ${options}` });
          kernels.bug({ global: 1 }, out, other);
          assert.deepEqual(await other.read(), new Int32Array(64), name);
        }
      });
      assert.equal(reports.length, Object.keys(AIMED).length);
      for (const report of reports) assert.match(report, /outside its argument 'out'/);
    });
  }

  test('SPIR-V is contained', async () => {
    const { code } = await produceSpirv('clang', join(folder, 'bug.cl'));
    assertReportedOnce(await withContext({}, (cl) => runBug(cl, code, range, expected)), /outside its argument/);
  });

  test('precompiled code is contained', async () => {
    succeeded(await wasmcl(['compile', 'bug.cl', '-o', 'bug.bin'], { cwd: folder }));
    const binary = readFileSync(join(folder, 'bug.bin'));
    assertReportedOnce(await withContext({}, (cl) => runBug(cl, binary, range, expected)), what);
  });

  test('code without threads is contained', async () => {
    assertReportedOnce(await withContext({ threads: false }, (cl) => runBug(cl, ROUNDED_UP, range, expected)), what);
  });

  test('the 128 spare bytes pass in silence, and the next do not', async () => {
    const overrun = (items) => withContext({}, (cl) => runBug(cl, ROUNDED_UP, { global: 1000 + items }, expected));
    assert.deepEqual(await overrun(8), []);
    assertReportedOnce(await overrun(9), what);
  });

  test('a sub-buffer may be left, and its parent may not', async () => {
    const reports = await withContext({}, async (cl) => {
      const { kernels } = await cl.build('kernel void bug(global int *out, int i) { out[i] = i; }');
      const parent = cl.buffer(Int32Array, 192);
      for (const index of [0, -64, 127, -65, 100_000]) kernels.bug({ global: 1 }, parent.subarray(64, 128), index);
      assert.deepEqual(await parent.read(), Object.assign(new Int32Array(192), { 0: -64, 191: 127 }));
    });
    assertReportedOnce(reports, what);
  });

  test('a loop around an exchange that is dropped still ends', async () => {
    const source = `kernel void bug(global int *out, volatile global int *absent) {
      int old = 5;
      while (atomic_cmpxchg(absent, old, 1) != old) {}
      out[get_global_id(0)] = get_global_id(0);
    }`;
    const reports = await withContext({}, (cl) =>
      runBug(cl, source, { global: 8, timeout: 60_000 }, counting(8), [null]),
    );
    assertReportedOnce(reports, /'absent'/);
  });

  test('without onError, the report goes to the console', async () => {
    const script = `const cl = await (await import('wasmcl')).createContext({ device: 'cpu' });
      const { kernels } = await cl.build(${JSON.stringify(ROUNDED_UP)});
      await kernels.bug({ global: 1024 }, cl.buffer(Int32Array, 4000));
      await cl.finish();`;
    const { stderr } = await execute(process.execPath, ['--input-type=module', '-e', script]);
    assertReportedOnce(stderr.trim().split('\n'), what);
  });

  test('from C, stores reach shared virtual memory and nothing else', async () => {
    const result = await runProgram(await buildProgram('contain', ['tests/contain/pointers.c']), { device: 'cpu' });
    assert.equal(
      succeeded(result),
      'allocation 1\npast it 0\nunannounced 0\nannounced 1\nargument 1\nhost buffer 1 0\n',
    );
    assert.deepEqual(result.stderr.match(/kernel '\w+' stores [^,]*/g), [
      "kernel 'follow' stores through a pointer into none of its buffers",
      "kernel 'put' stores outside its argument 'out'",
    ]);
  });
});
