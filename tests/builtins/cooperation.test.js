// The built-ins through which work-items work together: collectives, async copies and atomics.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { describeOnEachDevice } from '../support/devices.js';
import { Random } from './random.js';
import { range, spell, TYPES } from './types.js';

const OPTIONS = { options: '-cl-std=CL3.0' };
const arrayOf = (type, numbers) => type.Array.from(numbers, (x) => type.toElement(type.isFloat ? x : BigInt(x)));
const product = (sizes) => sizes.reduce((a, b) => a * b);

async function checkCollectives(cl, type, operation, shapes) {
  const { kernels } = await cl.build(
    `kernel void collect(global const ${type.name} *in, global ${type.name} *out) {
      size_t i = get_group_id(0) * get_local_size(0) * get_local_size(1) * get_local_size(2) + get_local_linear_id();
      out[3 * i] = work_group_reduce_${operation}(in[i]);
      out[3 * i + 1] = work_group_scan_inclusive_${operation}(in[i]);
      out[3 * i + 2] = work_group_scan_exclusive_${operation}(in[i]);
    }`,
    OPTIONS,
  );
  const [combine, identity] = {
    add: [(a, b) => a + b, type.fromElement(0)],
    min: [(a, b) => (b < a ? b : a), type.max ?? Infinity],
    max: [(a, b) => (b > a ? b : a), type.min ?? -Infinity],
  }[operation];
  const random = new Random(1);
  for (const local of shapes) {
    const draw = () => (type.isFloat ? random.integer(-999, 999) : type.sample(random));
    const groups = range(2).map(() => range(product(local)).map(draw));
    const out = cl.buffer(type.Array, 6 * product(local));
    await kernels.collect({ global: local.with(0, 2 * local[0]), local }, cl.buffer(arrayOf(type, groups.flat())), out);
    const expected = groups.flatMap((values) => {
      const upTo = (end) => values.slice(0, end).reduce(combine, identity);
      return values.flatMap((_, i) => [upTo(values.length), upTo(i + 1), upTo(i)]);
    });
    assert.deepEqual(await out.read(), arrayOf(type, expected), `${operation} on ${type.name} in groups of ${local}`);
  }
}

async function checkAsyncCopies(cl, type, lanes) {
  const name = spell(type, lanes);
  const { kernels } = await cl.build(`
    kernel void copy(global const ${name} *in, global ${name} *out) {
      local ${name} shared[20];
      event_t events[2];
      events[0] = async_work_group_copy(shared, in, 13, 0);
      events[1] = async_work_group_strided_copy(shared + 13, in + 1, 7, 3, 0);
      wait_group_events(2, events);
      prefetch(in, 4);
      event_t event = async_work_group_strided_copy(out, shared + 10, 10, 2, 0);
      event = async_work_group_copy(out + 20, shared, 10, event);
      wait_group_events(1, &event);
    }`);
  const room = lanes === 3 ? 4 : lanes;
  const spread = (vectors) =>
    arrayOf(
      type,
      vectors.flatMap((x) => range(room).map((lane) => x && x + lane)),
    );
  const shared = [...range(13), ...range(7).map((i) => 1 + 3 * i)];
  const out = cl.buffer(type.Array, 30 * room);
  await kernels.copy({ global: [3, 2], local: [3, 2] }, cl.buffer(spread(range(20))), out);
  assert.deepEqual(await out.read(), spread([...shared.slice(10).flatMap((x) => [x, 0]), ...shared.slice(0, 10)]));
}

/** Each step gives a call on the cell p, what it returns, and what it leaves there. */
const OLD_STEPS = (prefix, type) => [
  [`${prefix}_xchg(p, (T)12)`, 0, 12],
  [`${prefix}_add(p, (T)5)`, 12, 17],
  [`${prefix}_sub(p, (T)3)`, 17, 14],
  [`${prefix}_inc(p)`, 14, 15],
  [`${prefix}_and(p, (T)6)`, 15, 6],
  [`${prefix}_or(p, (T)3)`, 6, 7],
  [`${prefix}_xor(p, (T)9)`, 7, 14],
  [`${prefix}_dec(p)`, 14, 13],
  [`${prefix}_cmpxchg(p, (T)1, (T)2)`, 13, 13],
  [`${prefix}_cmpxchg(p, (T)13, (T)2)`, 13, 2],
  [`${prefix}_max(p, (T)-1)`, 2, type.isSigned ? 2 : -1],
  [`${prefix}_min(p, (T)-3)`, type.isSigned ? 2 : -1, -3],
];
const EXPLICIT = 'memory_order_relaxed, memory_scope_work_group';
const NEW_STEPS = (type) => [
  ['(atomic_init(q, 4), 0)', 0, 4],
  [`(atomic_store_explicit(q, 6, ${EXPLICIT}), 0)`, 0, 6],
  [`atomic_load_explicit(q, ${EXPLICIT})`, 6, 6],
  [`atomic_exchange_explicit(q, 9, ${EXPLICIT})`, 6, 9],
  [`atomic_compare_exchange_strong_explicit(q, &seen, 1, memory_order_relaxed, ${EXPLICIT})`, 0, 9],
  ['seen', 9, 9],
  [`atomic_compare_exchange_strong_explicit(q, &seen, 12, memory_order_relaxed, ${EXPLICIT})`, 1, 12],
  ...(type.isFloat
    ? []
    : [
        [`atomic_fetch_add_explicit(q, 3, ${EXPLICIT})`, 12, 15],
        ['atomic_fetch_sub_explicit(q, 1, memory_order_relaxed)', 15, 14],
        [`atomic_fetch_and_explicit(q, 7, ${EXPLICIT})`, 14, 6],
        [`atomic_fetch_or_explicit(q, 3, ${EXPLICIT})`, 6, 7],
        [`atomic_fetch_xor_explicit(q, 12, ${EXPLICIT})`, 7, 11],
        [`atomic_fetch_min_explicit(q, 5, ${EXPLICIT})`, 11, 5],
        [`atomic_fetch_max_explicit(q, -2, ${EXPLICIT})`, 5, type.isSigned ? 5 : -2],
      ]),
];

async function checkAtomicSteps(cl, type, space, steps) {
  const { kernels } = await cl.build(
    `typedef ${type.name} T;
    kernel void run(${space} T *p, global T *out) {
      ${space} atomic_${type.name} *q = (${space} atomic_${type.name} *)p;
      T seen = *p = 0;
      ${steps.map(([call]) => `*out++ = ${call}; *out++ = *p;`).join('\n')}
    }`,
    OPTIONS,
  );
  const out = cl.buffer(type.Array, 2 * steps.length);
  await kernels.run({ global: 1 }, cl[space === 'local' ? 'local' : 'buffer'](type.Array, 1), out);
  assert.deepEqual(
    await out.read(),
    arrayOf(
      type,
      steps.flatMap((step) => step.slice(1)),
    ),
    `${space} ${type.name}`,
  );
}

describeOnEachDevice('cooperation', (cl, device) => {
  it('reduces and scans groups of any size', async () => {
    const largest = Math.min(cl.device.maxWorkGroupSize, 600);
    await checkCollectives(cl, TYPES.int, 'add', [[1], [17], [5, 3, 2], [largest]]);
    const others = { uint: 'min', long: 'max', ulong: 'add', float: 'max', double: 'min' };
    for (const [name, operation] of Object.entries(others)) await checkCollectives(cl, TYPES[name], operation, [[37]]);
  });

  it('broadcasts and votes', async () => {
    const { kernels } = await cl.build(
      `kernel void share(global int8 *out) {
        int i = get_local_linear_id();
        out[i] = (int8)(work_group_broadcast(i, 3), work_group_broadcast(i, 2, 1), work_group_broadcast(2.0f * i, 1, 2, 1),
                        work_group_any(i == 7) != 0, work_group_any(i < 0), work_group_all(i - 99) != 0, work_group_all(i), i);
      }`,
      OPTIONS,
    );
    const out = cl.buffer(Int32Array, 8 * 24);
    await kernels.share({ global: [4, 3, 2], local: [4, 3, 2] }, out);
    assert.deepEqual(
      [...(await out.read())],
      range(24).flatMap((i) => [3, 6, 42, 1, 0, 1, 0, i]),
    );
  });

  it('copies between global and local memory', async () => {
    for (const [name, lanes] of Object.entries({ char: 1, short: 3, float: 4, ulong: 16 })) {
      await checkAsyncCopies(cl, TYPES[name], lanes);
    }
  });

  for (const space of ['global', 'local']) {
    it(`does each atomic operation on ${space} memory`, async () => {
      const wide = device === 'cpu' ? [TYPES.long, TYPES.ulong, TYPES.double] : [];
      for (const type of [TYPES.int, TYPES.uint, TYPES.float, ...wide]) {
        const prefixes = type.bits === 32 ? ['atomic', 'atom'] : ['atom'];
        const old = type.isFloat ? [] : prefixes.flatMap((prefix) => [['*p = 0', 0, 0], ...OLD_STEPS(prefix, type)]);
        await checkAtomicSteps(cl, type, space, [...old, ...NEW_STEPS(type)]);
      }
    });
  }

  it('hands out each ticket once, and sets a flag once', async () => {
    const { kernels } = await cl.build(
      `kernel void draw(global uint *cells, global uint *tickets) {
        tickets[atomic_inc(cells)]++;
        global atomic_flag *flag = (global atomic_flag *)(cells + 1);
        if (!atomic_flag_test_and_set_explicit(flag, memory_order_relaxed)) atomic_inc(cells + 2);
      }`,
      OPTIONS,
    );
    const [cells, tickets] = [cl.buffer(Uint32Array, 3), cl.buffer(Uint32Array, 50_000)];
    await kernels.draw({ global: 50_000 }, cells, tickets);
    assert.deepEqual([...(await cells.read())], [50_000, 1, 1]);
    assert.ok((await tickets.read()).every((count) => count === 1));
  });
});
