// Pointers, layouts and narrow accesses that other OpenCL implementations have compiled wrongly.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeOnEachDevice } from '../support/devices.js';

const MANY = 24;
const series = (count, term) => Array.from({ length: count }, (_, k) => term(k));

const SOURCE = `
#define ID uint i = get_global_id(0)
constant int squares[4] = {0, 1, 4, 9};

kernel void either_table(global int *out, constant int *given) {
  ID;
  constant int *table = i & 4 ? squares : given;
  out[i] = table[i & 3];
}

kernel void stepped_pointer(global int *out, int count) {
  ID;
  int own[12], sum = 0;
  for (int *p = own; p != own + count; p++) *p = i + (p - own);
  for (int *p = own + i % 3; p < own + count; p += 2) sum += *p;
  out[i] = sum;
}

kernel void single_bytes(global uchar *out) {
  local uchar tile[64];
  ID;
  tile[get_local_id(0)] = i + 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i % 7) out[i + 1] = tile[get_local_id(0) ^ 1];
}

kernel void single_halves(global ushort *out) { ID; if (i % 5) vstore_half((float)i, i, (global half *)out + 1); }

typedef struct { long wide; int narrow; } LongFirst;
typedef struct { int wide; char narrow; } IntFirst;
kernel void wide_first(global uchar *longs, global uchar *ints) {
  ID;
  global LongFirst *a = (global LongFirst *)longs + i;
  global IntFirst *b = (global IntFirst *)ints + i;
  a->wide = 0x100000000L * i + b->narrow;
  a->narrow = b->wide;
  b->narrow = -1;
}

typedef struct { char first; int aligned __attribute__((aligned(16))); short last; } OverAligned;
kernel void over_aligned(global uchar *bytes) {
  ID;
  global OverAligned *s = (global OverAligned *)bytes + i;
  s->first = sizeof *s;
  s->aligned = i;
  s->last = -2;
}

typedef union { struct { char small; int large; } padded; long whole; } Both;
kernel void padded_union(global long *out, int four) {
  ID;
  Both u;
  u.whole = 0x1122334455667788L;
  u.padded.small = i;
  *(int *)((char *)&u + four) = u.padded.large + 1;
  out[i] = u.whole;
}

kernel void three_elements(global float *out, global const float *in) {
  ID;
  if (i % 2 == 0) vstore3(vload3(i, in + 1) * 2, i, out);
}

kernel void eight_halves(global ushort *out, global const ushort *in) {
  local ushort tile[8 * 8];
  ID;
  vstore_half8(vload_half8(i, (global const half *)in) * 2, i, (local half *)tile);
  barrier(CLK_LOCAL_MEM_FENCE);
  vstore_half8(vload_half8(7 - i, (local const half *)tile), i, (global half *)out);
}

kernel void scalar_then_vector(global float *out, float scalar, float4 vector, char small, int2 pair) {
  vstore4(vector, 0, out);
  vstore4((float4)(scalar, small, pair.x, pair.y), 1, out);
}

kernel void maybe_null(global int *out, global const int *optional) { ID; out[i] = optional ? optional[i] : -1; }

kernel void passed_twice(global int *a, global int *b) {
  ID;
  a[i] = i;
  b[i] += 10;
  a[i] *= 2;
}

kernel void many_buffers(${series(MANY, (k) => `global int *b${k}`).join(', ')}) {
  ID;
  ${series(MANY - 1, (k) => `b${k + 1}[i] += b${k}[i];`).join(' ')}
}

kernel void wild_when_off(global int *out, global const int *in, uint far) {
  ID;
  int divisor = in[i];
  uint at = divisor ? i : far;
  if (divisor) out[at] = 120 / divisor + in[at] + (int)(120L % divisor);
}`;

/** The bits of a half that is an integer from 0 to 2047. */
function halfBits(number) {
  const exponent = 31 - Math.clz32(number);
  return number && ((exponent + 15) << 10) | ((number << (10 - exponent)) & 0x3ff);
}

describeOnEachDevice('memory', async (cl) => {
  const { kernels } = await cl.build(SOURCE);

  async function run(name, range, initial, ...args) {
    const out = cl.buffer(initial);
    kernels[name](range, out, ...args);
    return [...(await out.read())];
  }
  const ints = (count, term) => cl.buffer(Int32Array.from(series(count, term)));

  test('a choice between a constant table and a constant argument (clspv 211)', async () => {
    const actual = await run(
      'either_table',
      { global: 8 },
      new Int32Array(8),
      ints(4, (k) => 10 + k),
    );
    assert.deepEqual(actual, [10, 11, 12, 13, 0, 1, 4, 9]);
  });

  test('a pointer stepped through a private array (clspv 744)', async () => {
    const sum = (i) => series(11, (k) => (k >= i % 3 && (k - (i % 3)) % 2 === 0 ? i + k : 0)).reduce((a, b) => a + b);
    assert.deepEqual(await run('stepped_pointer', { global: 40 }, new Int32Array(40), 11), series(40, sum));
  });

  test('neighbouring work-items store single bytes (clvk 716)', async () => {
    const actual = await run('single_bytes', { global: 192, local: 64 }, new Uint8Array(195).fill(255));
    assert.deepEqual(
      actual,
      series(195, (k) => (k && k <= 192 && (k - 1) % 7 ? ((k - 1) ^ 1) + 1 : 255)),
    );
  });

  test('neighbouring work-items store halves at odd places (clspv 6)', async () => {
    const actual = await run('single_halves', { global: 100 }, new Uint16Array(102).fill(7));
    assert.deepEqual(
      actual,
      series(102, (k) => (k && k <= 100 && (k - 1) % 5 ? halfBits(k - 1) : 7)),
    );
  });

  test('structs whose first field is the widest (clspv 1166)', async () => {
    const pairs = cl.buffer(new Uint8Array(Int32Array.from(series(40, (k) => k + 0x500)).buffer));
    const longs = Uint8Array.from(await run('wide_first', { global: 20 }, new Uint8Array(320).fill(1), pairs));
    const expected = series(20, (i) => [2 * i + 1, i, 2 * i + 0x500, 0x01010101]).flat();
    assert.deepEqual([...new Int32Array(longs.buffer)], expected);
    assert.deepEqual(
      [...new Int32Array((await pairs.read()).buffer)],
      series(40, (k) => (k % 2 ? 0x5ff : k + 0x500)),
    );
  });

  test('an over-aligned member (clspv 221)', async () => {
    const bytes = Uint8Array.from(await run('over_aligned', { global: 9 }, new Uint8Array(9 * 32)));
    assert.deepEqual([...new Int32Array(bytes.buffer)], series(9, (i) => [32, 0, 0, 0, i, 0xfffe, 0, 0]).flat());
  });

  test('a union reached by byte arithmetic (clspv 1637)', async () => {
    const actual = await run('padded_union', { global: 20 }, new BigInt64Array(20), 4);
    assert.deepEqual(
      actual,
      series(20, (i) => 0x1122334555667700n + BigInt(i)),
    );
  });

  test('three-element loads and stores (clspv 57)', async () => {
    const input = cl.buffer(Float32Array.from(series(61, (k) => k)));
    const actual = await run('three_elements', { global: 20 }, new Float32Array(60).fill(-1), input);
    assert.deepEqual(
      actual,
      series(60, (k) => (Math.floor(k / 3) % 2 ? -1 : 2 * (k + 1))),
    );
  });

  test('eight halves at a time, in global and local memory (clspv 1122)', async () => {
    const input = cl.buffer(Uint16Array.from(series(64, halfBits)));
    const actual = await run('eight_halves', { global: 8, local: 8 }, new Uint16Array(64), input);
    assert.deepEqual(
      actual,
      series(64, (k) => halfBits(2 * (k ^ 56))),
    );
  });

  test('a vector argument after a scalar (clspv 27)', async () => {
    const actual = await run('scalar_then_vector', { global: 1 }, new Float32Array(8), 5, [1, 2, 3, 4], -6, [7, 8]);
    assert.deepEqual(actual, [1, 2, 3, 4, 5, -6, 7, 8]);
  });

  test('a null buffer (clvk 600)', async () => {
    assert.deepEqual(await run('maybe_null', { global: 3 }, new Int32Array(3), null), [-1, -1, -1]);
    assert.deepEqual(
      await run(
        'maybe_null',
        { global: 3 },
        new Int32Array(3),
        ints(3, (k) => k),
      ),
      [0, 1, 2],
    );
  });

  test('one buffer as two arguments, after two different ones', async () => {
    const [a, b] = [ints(50, () => 0), ints(50, () => 0)];
    kernels.passed_twice({ global: 50 }, a, b);
    assert.deepEqual(
      [...(await a.read())],
      series(50, (i) => 2 * i),
    );
    kernels.passed_twice({ global: 50 }, a, a);
    assert.deepEqual(
      [...(await a.read())],
      series(50, (i) => 2 * (i + 10)),
    );
  });

  test('more buffers than WebGPU has bindings', async () => {
    const buffers = series(MANY, () => ints(10, (i) => i));
    kernels.many_buffers({ global: 10 }, ...buffers);
    for (const [k, buffer] of buffers.entries())
      assert.deepEqual(
        [...(await buffer.read())],
        series(10, (i) => (k + 1) * i),
      );
  });

  test('a division by zero and a wild address in work-items that skip them', async () => {
    const actual = await run(
      'wild_when_off',
      { global: 40 },
      new Int32Array(40),
      ints(40, (i) => i % 8),
      0x3b000000,
    );
    assert.deepEqual(
      actual,
      series(40, (i) => i % 8 && Math.trunc(120 / (i % 8)) + (i % 8) + (120 % (i % 8))),
    );
  });
});
