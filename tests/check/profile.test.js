// The profiling build, against counts that JavaScript works out.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { contextOn } from '../support/devices.js';

const cl = await contextOn('cpu');
const ITEMS = 4096;
const ids = Array.from({ length: ITEMS }, (_, i) => i);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Launches kernel `k`, and gives the counts of each line that has a comment, by that comment. */
async function profile(source, { launches = 1, headers } = {}) {
  const program = await cl.build(source, { profile: true, headers, options: '-wasmcl-validate' });
  const [out, input] = [cl.buffer(Int32Array, ITEMS), cl.buffer(Int32Array.from(ids, (i) => (i * 37) % ITEMS))];
  for (let i = 0; i < launches; i++) await program.kernels.k({ global: ITEMS, local: 64 }, out, input);
  const label = ({ file, line }) => /\/\/ (\w+)/.exec((headers?.[file] ?? source).split('\n')[line - 1])?.[1];
  return { ...Object.fromEntries(program.profile().map((counts) => [label(counts), counts])), out: await out.read() };
}

const kernelOf = (body) => `kernel void k(global int *out, global const int *in) {
  int i = get_global_id(0);
  ${body}
}`;

test('executions add up over workers, iterations and launches', async () => {
  const body = `for (int n = 0; n < i % 5; n++)
    out[i] += in[n]; // inner
    out[i] += 1; // after`;
  const { inner, after } = await profile(kernelOf(body), { launches: 3 });
  assert.equal(inner.executions, 3 * sum(ids.map((i) => i % 5)));
  assert.deepEqual([after.executions, after.laneUse], [3 * ITEMS, 1]);
});

test('lane use falls where neighbours part, and not where whole steps do', async () => {
  const body = `if (in[i] & 1)
      out[i] += 1; // odd
    if (i & 32)
      out[i] += 2; // blocks`;
  const { odd, blocks } = await profile(kernelOf(body));
  assert.deepEqual([odd.executions, odd.laneUse], [ITEMS / 2, 0.5]);
  assert.deepEqual([blocks.executions, blocks.laneUse], [ITEMS / 2, 1]);
});

test('only accesses that go lane by lane are gathers', async () => {
  const body = `int place = in[i]; // contiguous
    int value = in[place]; // indexed
    out[i] = value + in[7]; // uniform`;
  const { contiguous, indexed, uniform } = await profile(kernelOf(body));
  assert.deepEqual([contiguous.gathers, indexed.gathers > 0, uniform.gathers], [0, true, 0]);
});

test('a function in a header counts all its calls, and barriers change no count or result', async () => {
  const headers = { 'add.h': 'void add(local int *p, int x) {\n  *p += x; // callee\n}' };
  const body = `local int tile[64];
    int l = get_local_id(0);
    tile[l] = 0;
    add(tile + l, l);
    for (int stride = 32; stride; stride /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (l < stride)
        add(tile + l, tile[l + stride]); // reducing
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[0];`;
  const { callee, reducing, out } = await profile(`#include "add.h"\n${kernelOf(body)}`, { headers });
  assert.equal(reducing.executions, (ITEMS / 64) * 63);
  assert.deepEqual([callee.file, callee.executions], ['add.h', ITEMS + reducing.executions]);
  assert.deepEqual(out, new Int32Array(ITEMS).fill(sum(ids.slice(0, 64))));
});
