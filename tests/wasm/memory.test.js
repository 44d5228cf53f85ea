// Loads and stores of every element size and address pattern, with all lanes on and with some off.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertSame, build, describeAtEachWidth, seeded } from './widths.js';

const COUNT = 70;
const SLOTS = 256;
const SIZES = {
  uchar: 1,
  uchar2: 2,
  ushort: 2,
  uchar4: 4,
  uint: 4,
  ushort4: 8,
  uint2: 8,
  ulong: 8,
  uchar16: 16,
  uint4: 16,
  ulong2: 16,
  uint8: 32,
  Odd: 7,
  Mixed: 12,
};
const STRUCTS = `
  typedef struct __attribute__((packed)) { uchar a; uint b; ushort c; } Odd;
  typedef struct { uint a; ushort b; uchar c, d; uint e; } Mixed;`;

const random = seeded(3);
const shuffled = Uint32Array.from({ length: COUNT }, (_, i) => (i * 37 + 11) % SLOTS);
const active = Uint32Array.from({ length: COUNT }, (_, i) => (i >= 32 && i < 48 ? 1 : i < 16 ? 0 : random(2)));
const PATTERNS = [
  ['i + 1', (i) => i + 1],
  ['2 * i', (i) => 2 * i],
  ['100 - i', (i) => 100 - i],
  ['i * three', (i) => 3 * i],
  ['i % (10 * three) + i / (10 * three) * 40', (i) => (i % 30) + Math.floor(i / 30) * 40],
  ['shuffled[i]', (i) => shuffled[i]],
];
const MOVES = PATTERNS.flatMap((pattern) => [false, true].map((isMasked) => ({ pattern, isMasked })));

/** Each move reads by a pattern into one region of `out`, and writes by it into the next. */
function moveSource(type) {
  const moves = MOVES.map(
    ({ pattern: [index], isMasked }, k) => `
    if (${isMasked ? 'active[i]' : 'true'}) {
      out[${2 * k * SLOTS} + i] = in[${index}];
      out[${(2 * k + 1) * SLOTS} + ${index}] = in[i];
    }`,
  );
  return `kernel void move_${type}(global uchar *to, global const uchar *from, global const uint *shuffled,
                                   global const uint *active, uint three) {
    global ${type} *out = (global ${type} *)to;
    global const ${type} *in = (global const ${type} *)from;
    uint i = get_global_id(0);${moves.join('')}
  }`;
}

/** The same through local and private memory, with a barrier between writing and reading. */
function stageSource(type) {
  return `kernel void stage_${type}(global uchar *to, global const uchar *from, global const uint *active, uint three) {
    global ${type} *out = (global ${type} *)to;
    global const ${type} *in = (global const ${type} *)from;
    local ${type} tile[${COUNT}];
    ${type} own[5];
    uint i = get_global_id(0);
    tile[i] = in[i];
    for (uint k = 0; k < three + 2; k++) own[k] = in[i + k];
    if (active[i]) tile[i] = in[i + 100], own[three] = in[i + 101], own[i % three] = in[i + 102];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[${COUNT - 1} - i];
    for (uint k = 0; k < three + 2; k++) out[(k + 1) * ${COUNT} + i] = own[k];
    if (i > 4) out[6 * ${COUNT} + i] = active[i] ? tile[i - 5] : own[(i + 1) % 5];
  }`;
}

function elements(size, count) {
  const from = Uint8Array.from({ length: SLOTS * size }, () => 1 + random(255));
  const expected = new Uint8Array(count * size);
  const copy = (to, index) => expected.set(from.subarray(index * size, (index + 1) * size), to * size);
  return { from, expected, copy };
}

const OTHERS = `
  kernel void wild(global int *out, global const int *in, global const uint *active, uint far, int zero) {
    uint i = get_global_id(0), away = active[i] ? 0 : far;
    if (active[i]) out[i + away] = in[i + away] + 100 / (int)active[i] + in[away] + atomic_inc(out + away + ${COUNT} + i);
    if (active[i] == 2) out[far] = in[far] / zero + in[i + far];
    if (i >= 3) out[2 * ${COUNT} + i] = ((global const int *)((size_t)in - 12))[i];
  }
  void fill(int *to, int count, int first) { for (int k = 0; k < count; k++) to[k] = first + k; }
  kernel void anywhere(global int *out, int count) {
    local int tile[${COUNT}][4];
    int own[4], i = get_global_id(0);
    int *places[] = {own, tile[i], out + 4 * (${COUNT} + i)}, *to = places[i % 3];
    fill(to, count, i);
    out[i] = to[i & 3] + (to_private(to) ? 1000 : 0) + (to_local(to) ? 2000 : 0) + (to_global(to) ? 3000 : 0);
  }
  kernel void puns(global ulong *out, uint one) {
    union { uint words[6]; uchar bytes[24]; ulong longs[3]; } own;
    uint i = get_global_id(0);
    for (uint k = 0; k < 6 * one; k++) own.words[k] = i * 0x01010101 + k;
    own.bytes[i % 24] = 0xee;
    out[i] = own.longs[i % 3] + as_uint(vload4(0, own.bytes + one));
  }
  kernel void atomics(global uint *counters, global uint *tickets, global const uint *active) {
    local uint most;
    uint i = get_global_id(0);
    most = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (active[i]) {
      tickets[i] = atomic_add(counters, 2);
      atomic_sub(counters + 1, i);
      atomic_max(&most, i);
      atomic_max(counters + 2 + i % 2, i);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!i) counters[4] = most;
  }`;

describeAtEachWidth('memory', async (cl) => {
  const types = Object.keys(SIZES);
  const kernels = await build(cl, STRUCTS + types.map(moveSource).join('') + types.map(stageSource).join('') + OTHERS);
  const range = { global: COUNT, local: COUNT };
  const items = [...active.keys()];

  for (const [type, size] of Object.entries(SIZES)) {
    test(`global ${type}`, async () => {
      const { from, expected, copy } = elements(size, 2 * MOVES.length * SLOTS);
      MOVES.forEach(({ pattern: [, index], isMasked }, k) => {
        for (const i of items.filter((item) => active[item] || !isMasked)) {
          copy(2 * k * SLOTS + i, index(i));
          copy((2 * k + 1) * SLOTS + index(i), i);
        }
      });
      const out = cl.buffer(Uint8Array, expected.length);
      kernels[`move_${type}`](range, out, cl.buffer(from), cl.buffer(shuffled), cl.buffer(active), 3);
      assertSame(
        await out.read(),
        expected,
        (byte) => `byte ${byte % (SLOTS * size)} of region ${Math.floor(byte / size / SLOTS)}`,
      );
    });

    test(`local and private ${type}`, async () => {
      const { from, expected, copy } = elements(size, 7 * COUNT);
      const tile = (i) => (active[i] ? i + 100 : i);
      const own = (i, k) => (active[i] && k === i % 3 ? i + 102 : active[i] && k === 3 ? i + 101 : i + k);
      for (const i of items) {
        copy(i, tile(COUNT - 1 - i));
        for (let k = 0; k < 5; k++) copy((k + 1) * COUNT + i, own(i, k));
        if (i > 4) copy(6 * COUNT + i, active[i] ? tile(i - 5) : own(i, (i + 1) % 5));
      }
      const out = cl.buffer(Uint8Array, expected.length);
      kernels[`stage_${type}`](range, out, cl.buffer(from), cl.buffer(active), 3);
      assertSame(await out.read(), expected);
    });
  }

  test('inactive lanes neither trap nor store', async () => {
    const input = Int32Array.from(items, (i) => 3 * i + 1);
    const expected = new Int32Array(3 * COUNT);
    for (const i of items) {
      if (active[i]) [expected[i], expected[COUNT + i]] = [input[i] + 100 + input[0], 1];
      if (i >= 3) expected[2 * COUNT + i] = input[i - 3];
    }
    const out = cl.buffer(Int32Array, expected.length);
    kernels.wild(range, out, cl.buffer(input), cl.buffer(active), 0x3b000000, 0);
    assertSame(await out.read(), expected);
  });

  test('generic pointers into each address space', async () => {
    const out = cl.buffer(Int32Array, 8 * COUNT);
    kernels.anywhere(range, out, 4);
    assertSame(
      (await out.read()).subarray(0, COUNT),
      items.map((i) => i + (i & 3) + 1000 * (1 + (i % 3))),
    );
  });

  test('private memory read as another type', async () => {
    const expected = items.map((i) => {
      const { buffer } = Uint32Array.from({ length: 6 }, (_, k) => i * 0x01010101 + k);
      const view = new DataView(buffer);
      view.setUint8(i % 24, 0xee);
      return BigInt.asUintN(64, view.getBigUint64(8 * (i % 3), true) + BigInt(view.getUint32(1, true)));
    });
    const out = cl.buffer(BigUint64Array, COUNT);
    kernels.puns(range, out, 1);
    assertSame(await out.read(), expected);
  });

  test('atomics count each active work-item once', async () => {
    const on = items.filter((i) => active[i]);
    const [counters, tickets] = [cl.buffer(Uint32Array, 5), cl.buffer(Uint32Array, COUNT)];
    kernels.atomics(range, counters, tickets, cl.buffer(active));
    const most = (parity) => Math.max(...on.filter((i) => i % 2 === parity));
    const sum = on.reduce((total, i) => total + i);
    assert.deepEqual([...(await counters.read())], [2 * on.length, -sum >>> 0, most(0), most(1), on.at(-1)]);
    const taken = await tickets.read();
    assert.deepEqual(
      on.map((i) => taken[i]).sort((a, b) => a - b),
      on.map((_, k) => 2 * k),
    );
  });
});
