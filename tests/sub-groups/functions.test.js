// Each sub-group function on each type, from source and from SPIR-V.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Random } from '../builtins/random.js';
import { HALF, NUMBERS, range, TYPES } from '../builtins/types.js';
import { assemble, kernelModule } from '../spirv/assemble.js';
import { describeOnEachDevice } from '../support/devices.js';
import { PRODUCERS } from '../support/spirv.js';
import { fromSource, through } from './builds.js';
import { groupsOf } from './programs.js';

const truth = (type, holds) => (type.isFloat ? Number : BigInt)(holds);

const OPERATIONS = {
  add: (type) => [(a, b) => a + b, type.fromElement(0)],
  min: (type) => [(a, b) => (b < a ? b : a), type.max ?? Infinity],
  max: (type) => [(a, b) => (b > a ? b : a), type.min ?? -Infinity],
};

/** Each call on x, and what it gives in a `lane` of a sub-group with those `values`: undefined if nothing certain. */
const callsOn = (type, size) => [
  ...Object.entries(OPERATIONS).flatMap(([name, operation]) => [
    [`sub_group_reduce_${name}(x)`, (values) => values.reduce(...operation(type))],
    [`sub_group_scan_inclusive_${name}(x)`, (values, lane) => values.slice(0, lane + 1).reduce(...operation(type))],
    [`sub_group_scan_exclusive_${name}(x)`, (values, lane) => values.slice(0, lane).reduce(...operation(type))],
  ]),
  ['sub_group_broadcast(x, 2)', (values) => values[2]],
  [`sub_group_broadcast((${type.name}3)(0, x, 1), 1).y`, (values) => values[1]],
  ['sub_group_shuffle(x, get_sub_group_local_id() / 3)', (values, lane) => values[Math.floor(lane / 3)]],
  ['sub_group_shuffle_xor(x, 5)', (values, lane) => values[lane ^ 5]],
  ['sub_group_shuffle_up(x, 2)', (values, lane) => values[lane - 2]],
  ['sub_group_shuffle_down(x, 3)', (values, lane) => values[lane + 3]],
  ['sub_group_rotate(x, -3)', (values, lane) => values[(lane + size - 3) % size]],
  ['sub_group_clustered_rotate(x, 1, 4)', (values, lane) => values[lane - (lane % 4) + ((lane + 1) % 4)]],
  [
    'sub_group_all(x > 9) != 0',
    (values) =>
      truth(
        type,
        values.every((x) => x > 9),
      ),
  ],
  [
    'sub_group_any(x < 9) != 0',
    (values) =>
      truth(
        type,
        values.some((x) => x < 9),
      ),
  ],
];

async function checkFunctions(cl, build, type, size) {
  const calls = callsOn(type, size);
  const { k } = await build(
    cl,
    `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    __attribute__((intel_reqd_sub_group_size(${size})))
    kernel void k(global const ${type.name} *in, global ${type.name} *out) {
      ${type.name} x = in[get_global_id(0)];
      out += get_global_id(0) * ${calls.length};
      ${calls.map(([call], i) => `out[${i}] = ${call};`).join('\n')}
      sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    }`,
  );
  const random = new Random(size);
  const items = 2 * size + 5;
  const input = range(items).map(() => (type.isFloat ? random.integer(-50, 50) : type.sample(random)));
  const out = cl.buffer(type.Array, items * calls.length);
  await k({ global: items, local: items }, cl.buffer(type.Array.from(input, type.toElement)), out);
  const actual = await out.read();
  for (const item of range(items)) {
    const lane = item % size;
    for (const [i, [call, expect]] of calls.entries()) {
      const expected = expect(input.slice(item - lane, item - lane + size), lane);
      if (expected === undefined) continue;
      assert.equal(type.fromElement(actual[item * calls.length + i]), type.wrap(expected), `${call} in item ${item}`);
    }
  }
}

async function checkIds(cl, build, attribute, size) {
  const queries = [
    'sub_group_id',
    'sub_group_local_id',
    'sub_group_size',
    'max_sub_group_size',
    'num_sub_groups',
    'enqueued_num_sub_groups',
  ];
  const { k } = await build(
    cl,
    `${attribute} kernel void k(global uint *out) {
      ${queries.map((query, i) => `out[get_global_linear_id() * 6 + ${i}] = get_${query}();`).join('\n')}
    }`,
  );
  const shape = { global: [20, 9, 1], local: [13, 5, 1] };
  const expected = [];
  for (const places of groupsOf(shape)) {
    for (const [id, place] of places.entries()) {
      const count = Math.min(size, places.length - id + (id % size));
      expected[place] = [
        Math.floor(id / size),
        id % size,
        count,
        size,
        Math.ceil(places.length / size),
        Math.ceil(65 / size),
      ];
    }
  }
  const out = cl.buffer(Uint32Array, 6 * expected.length);
  await k(shape, out);
  assert.deepEqual([...(await out.read())], expected.flat());
}

describeOnEachDevice('sub-group functions', (cl, device) => {
  for (const type of [...NUMBERS, HALF]) it(`take ${type.name}`, () => checkFunctions(cl, fromSource, type, 16));
  for (const size of [4, 32]) it(`work among ${size}`, () => checkFunctions(cl, fromSource, TYPES.long, size));
  it('give the ids', () => checkIds(cl, fromSource, '', device === 'cpu' ? 16 : 32));

  for (const producer of PRODUCERS) {
    it(`come from ${producer}`, async () => {
      for (const type of [TYPES.short, TYPES.float]) await checkFunctions(cl, through(producer), type, 8);
      await checkIds(cl, through(producer), '__attribute__((intel_reqd_sub_group_size(4)))', 4);
    });
  }

  it("give way to a program's own", async () => {
    const { k } = await fromSource(
      cl,
      `#define get_sub_group_id() 100
      int get_sub_group_size(void) { return 20; }
      float sub_group_reduce_add(float x) { return x + 1; }
      enum { memory_scope_sub_group = 3000 };
      kernel void k(global int *out) {
        int sub_group_barrier = 2;
        *out = get_sub_group_id() + get_sub_group_size() + sub_group_reduce_add(sub_group_barrier) + memory_scope_sub_group;
      }`,
    );
    const out = cl.buffer(Int32Array, 1);
    await k({ global: 1 }, out);
    assert.deepEqual([...(await out.read())], [3123]);
  });

  it('come in the number that SPIR-V requires', async () => {
    const text = kernelModule({
      requirements: 'OpCapability SubgroupDispatch',
      decorations: `OpExecutionMode %k SubgroupsPerWorkgroup 3
        OpDecorate %count BuiltIn NumSubgroups`,
      declarations: `%input = OpTypePointer Input %uint
        %count = OpVariable %input Input`,
      body: `%found = OpLoad %uint %count
        OpStore %put0 %found`,
    });
    const { k } = (await cl.build(await assemble(text))).kernels;
    const out = cl.buffer(Uint32Array, 8);
    await k({ global: 192 }, out);
    assert.equal((await out.read())[0], 3);
    assert.throws(() => k({ global: 192, local: 64 }, out), /'k' requires work-groups of 3 sub-groups/);
  });

  it('refuse a size that does not exist', () =>
    assert.rejects(
      fromSource(cl, '__attribute__((intel_reqd_sub_group_size(24))) kernel void k() {}'),
      /'k' requires sub-groups of 24/,
    ));
});
