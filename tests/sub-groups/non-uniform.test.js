// The functions that only some work-items of a sub-group need call, on each type, from source and from SPIR-V.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Random } from '../builtins/random.js';
import { HALF, NUMBERS, range, TYPES } from '../builtins/types.js';
import { PRODUCERS } from '../support/spirv.js';
import { fromSource, through } from './builds.js';
import { describeInEachForm } from './forms.js';

const valuesOf = (items) => items.map(({ x }) => x);

/** The reductions and scans of one operation. `operand` is what they take, as text and from an item's x. */
function callsOf(name, combine, identity, [operand, of] = ['x', (x) => x]) {
  const total = (items) => valuesOf(items).map(of).reduce(combine, identity);
  const among =
    (test) =>
    ({ active, lane }) =>
      total(active.filter((other) => test(other.lane, lane)));
  return [
    [`sub_group_non_uniform_reduce_${name}(${operand})`, among(() => true)],
    [`sub_group_non_uniform_scan_inclusive_${name}(${operand})`, among((other, own) => other <= own)],
    [`sub_group_non_uniform_scan_exclusive_${name}(${operand})`, among((other, own) => other < own)],
    [`sub_group_clustered_reduce_${name}(${operand}, 2)`, among((other, own) => other >> 1 === own >> 1)],
  ];
}

const OPERATIONS = {
  add: (type) => [(a, b) => a + b, type.fromElement(0)],
  mul: (type) => [(a, b) => a * b, type.isFloat ? 1 : 1n],
  min: (type) => [(a, b) => (b < a ? b : a), type.max ?? Infinity],
  max: (type) => [(a, b) => (b > a ? b : a), type.min ?? -Infinity],
};
const BITWISE = {
  and: () => [(a, b) => a & b, -1n],
  or: () => [(a, b) => a | b, 0n],
  xor: () => [(a, b) => a ^ b, 0n],
};

/** Each call, and what it gives in an item: { x, lane, active }, where `active` are the items that call it too. */
function arithmetic(type, only) {
  const operations = Object.entries({ ...OPERATIONS, ...(!type.isFloat && BITWISE) });
  const truth = type.isFloat ? Number : BigInt;
  return [
    ...operations
      .filter((_, i) => only === undefined || i === only % operations.length)
      .flatMap(([name, operation]) => callsOf(name, ...operation(type))),
    ['sub_group_broadcast_first(x)', ({ active }) => active[0].x],
    ['sub_group_non_uniform_all_equal(x) != 0', ({ active, x }) => truth(valuesOf(active).every((y) => y === x))],
  ];
}

function ballots(size) {
  const maskOf = (lanes) => lanes.reduce((mask, lane) => mask | (1n << BigInt(lane)), 0n);
  const odd = ({ active }) => active.filter(({ x }) => x & 1n).map(({ lane }) => lane);
  const word = (call, mask) => [
    `(uint[]){ ${[...'xyzw'].map((part) => `${call}.${part}`)} }[x / 2 % 4]`,
    (item) => mask(item) >> (32n * ((item.x / 2n) % 4n)),
  ];
  const relations = {
    eq: (a, b) => a === b,
    ge: (a, b) => a >= b,
    gt: (a, b) => a > b,
    le: (a, b) => a <= b,
    lt: (a, b) => a < b,
  };
  return [
    word('votes', (item) => maskOf(odd(item))),
    ...Object.entries(relations).map(([name, holds]) =>
      word(`get_sub_group_${name}_mask()`, ({ lane }) => maskOf(range(size).filter((other) => holds(other, lane)))),
    ),
    ['sub_group_inverse_ballot(votes) != 0', ({ x }) => x & 1n],
    ['sub_group_ballot_bit_extract(votes, lane ^ 1) != 0', (item) => odd(item).includes(item.lane ^ 1)],
    ['sub_group_ballot_bit_count(votes)', (item) => odd(item).length],
    ['sub_group_ballot_bit_count(~votes)', (item) => size - odd(item).length],
    ['sub_group_ballot_inclusive_scan(votes)', (item) => odd(item).filter((lane) => lane <= item.lane).length],
    ['sub_group_ballot_exclusive_scan(votes)', (item) => odd(item).filter((lane) => lane < item.lane).length],
    ['sub_group_ballot_find_lsb(votes)', (item) => odd(item)[0]],
    ['sub_group_ballot_find_msb(votes)', (item) => odd(item).at(-1)],
    ['sub_group_elect() != 0', ({ active, lane }) => active[0].lane === lane],
    ['sub_group_non_uniform_any(x % 5 == 0) != 0', ({ active }) => active.some(({ x }) => x % 5n === 0n)],
    ['sub_group_non_uniform_all(x % 5) != 0', ({ active }) => active.every(({ x }) => x % 5n)],
    ['sub_group_non_uniform_broadcast((uint2)(1, x), 1).y', ({ active }) => active.find(({ lane }) => lane === 1)?.x],
  ].map(([call, expect]) => [call, (item) => (expect(item) === undefined ? undefined : BigInt(expect(item)))]);
}

const LOGICAL = Object.entries(BITWISE)
  .flatMap(([name, operation]) =>
    callsOf(`logical_${name}`, operation()[0], operation()[1] & 1n, ['x & 2', (x) => (x >> 1n) & 1n]),
  )
  .map(([call, expect]) => [`${call} != 0`, expect]);

/** Two thirds of the items take turns in a loop, and the others return. */
async function check(cl, build, type, size, calls) {
  const { k } = await build(
    cl,
    `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    __attribute__((intel_reqd_sub_group_size(${size})))
    kernel void k(global const ${type.name} *in, global const int *turns, global ${type.name} *out, int two) {
      ${type.name} x = in[get_global_id(0)];
      uint lane = get_sub_group_local_id();
      out += get_global_id(0) * ${calls.length};
      if (turns[get_global_id(0)] == two) return;
      for (int turn = 0; turn < two; turn++) {
        if (turns[get_global_id(0)] != turn) continue;
        uint4 votes = sub_group_ballot((int)x & 1);
        ${calls.map(([call], i) => `out[${i}] = ${call};`).join('\n')}
      }
    }`,
  );
  const random = new Random(size + type.bits);
  const count = Math.max(size, 32) + 11;
  // Sums and products of these are exact in any order.
  const sample = () => (type.isFloat ? random.pick([1, 1, -1, -1, 2, -0.5]) : type.sample(random));
  const items = range(count).map((id) => ({ id, lane: id % size, x: sample(), turn: random.integer(0, 2) }));
  const out = cl.buffer(type.Array, count * calls.length);
  const turns = cl.buffer(Int32Array.from(items, ({ turn }) => turn));
  await k({ global: count, local: count }, cl.buffer(type.Array.from(valuesOf(items), type.toElement)), turns, out, 2);
  const actual = await out.read();
  for (const item of items.filter(({ turn }) => turn < 2)) {
    item.active = items.filter(({ id, lane, turn }) => id - lane === item.id - item.lane && turn === item.turn);
    for (const [i, [call, expect]] of calls.entries()) {
      const [result, expected] = [type.fromElement(actual[item.id * calls.length + i]), expect(item)];
      if (expected === undefined) continue;
      assert.ok(result === type.wrap(expected), `${call} in item ${item.id} is ${result}, not ${type.wrap(expected)}`);
    }
  }
}

// On SwiftShader, 2 is half a subgroup, 4 a whole one, and more go through memory.
const SIZES = { cpu: [16, 32, 128], gpu: [4, 2], 'portable gpu': [64] };

describeInEachForm('non-uniform sub-group functions', (cl, form) => {
  const [size] = SIZES[form];
  // SwiftShader compiles slowly, so on the GPU the types share the operations out.
  const share = (i) => (form === 'cpu' ? undefined : i);
  for (const [i, type] of [...NUMBERS, HALF].entries()) {
    if (form === 'portable gpu' && i % 3) continue;
    it(`take ${type.name}`, () => check(cl, fromSource, type, form === 'cpu' ? size : 4, arithmetic(type, share(i))));
  }
  for (const size of SIZES[form]) {
    const calls = [...ballots(size), ...(size <= 16 ? LOGICAL : []), ...arithmetic(TYPES.uint, 0)];
    it(`work among ${size}`, () => check(cl, fromSource, TYPES.uint, size, calls));
  }
  it('stay in the iteration from which their work-items leave', async () => {
    const { k } = await fromSource(
      cl,
      `__attribute__((intel_reqd_sub_group_size(${size}))) kernel void k(global uint *keys) {
        uint key = keys[get_global_id(0)], equals;
        for (;;) {
          if (key == sub_group_broadcast_first(key)) {
            equals = sub_group_non_uniform_reduce_add(1);
            break;
          }
        }
        keys[get_global_id(0)] = 1000 * sub_group_non_uniform_reduce_add(1) + equals;
      }`,
    );
    const keys = new Random(1).bits(Uint32Array, 128).map((word) => word % 3);
    const buffer = cl.buffer(keys);
    await k({ global: 128, local: 64 }, buffer);
    const mates = (id) => keys.subarray(id - (id % size), id - (id % size) + size);
    const expected = keys.map((key, id) => 1000 * size + mates(id).filter((other) => other === key).length);
    assert.deepEqual(await buffer.read(), expected);
  });
  for (const [i, producer] of (form === 'portable gpu' ? [] : PRODUCERS).entries()) {
    it(`come from ${producer}`, async () => {
      for (const type of form === 'cpu' ? [TYPES.short, TYPES.float] : [])
        await check(cl, through(producer), type, size, arithmetic(type));
      await check(cl, through(producer), TYPES.uint, size, [
        ...ballots(size),
        ...LOGICAL,
        ...arithmetic(TYPES.uint, share(i)),
      ]);
    });
  }
});
