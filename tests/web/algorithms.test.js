// wasmcl/algorithms, against typed arrays and plain loops.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createContext, StructArray } from 'wasmcl';
import { reduce, scan, sort } from 'wasmcl/algorithms';
import { openCheckoutPage } from '../support/browser.js';
import { describeOnEachDevice, DEVICES } from '../support/devices.js';

const INTEGERS = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array];
const TYPES = [...INTEGERS, BigInt64Array, BigUint64Array, Float32Array, Float64Array];

/** Around each length at which a device takes another path. The longest has several runs on the CPU. */
const LENGTHS = [1, 2, 3, 4, 5, 31, 32, 33, 66, 127, 129, 1057, 2048, 2049, 32_769, 100_003];
const SOME_LENGTHS = [7, 70_001];
const lengthsFor = (type) => (type === Int32Array ? LENGTHS : SOME_LENGTHS);

function randomBits(type, length) {
  let state = length;
  const bytes = new Uint8Array(length * type.BYTES_PER_ELEMENT);
  for (let i = 0; i < bytes.length; i++) bytes[i] = (state = (Math.imul(state, 1664525) + 1013904223) | 0) >>> 24;
  return new type(bytes.buffer);
}

/** Floats whose sums are exact, and any integers. */
const addends = (type, length) =>
  type.name.startsWith('Float') ? type.from(randomBits(Int8Array, length), (x) => x / 4) : randomBits(type, length);

const isBig = (array) => typeof array[0] === 'bigint';

/** A failed deepEqual of long arrays would print them. */
function assertSame(actual, expected, what) {
  assert.equal(actual.length, expected.length);
  const at = expected.findIndex((value, i) => !Object.is(value, actual[i]));
  assert.ok(at < 0, `${what} of ${expected.length}: [${at}] is ${actual[at]}, not ${expected[at]}`);
}

const orderOf = (keys) => Uint32Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b] || a - b);

describeOnEachDevice('algorithms', (cl, device) => {
  for (const type of TYPES) {
    test(`reduce, scan and sort: ${type.name}`, async () => {
      for (const length of lengthsFor(type)) {
        const data = addends(type, length);
        const zero = isBig(data) ? 0n : 0;
        const buffer = cl.buffer(data);
        const sorted = data.toSorted();
        assert.deepEqual(await Promise.all(['sum', 'min', 'max'].map((op) => reduce(buffer, { op }))), [
          data.reduce((a, b) => a + b, zero),
          sorted[0],
          sorted.at(-1),
        ]);

        const sums = data.slice();
        for (let i = 1; i < length; i++) sums[i] += sums[i - 1];
        await scan(buffer);
        assertSame(await buffer.read(), sums, 'scan');
        if (type === Int32Array || type === Float32Array) {
          buffer.write(data);
          await scan(buffer, { exclusive: true });
          assertSame(await buffer.read(), sums.copyWithin(1, 0).fill(0, 0, 1), 'exclusive scan');
        }

        const keys = randomBits(type, length);
        buffer.write(keys);
        await sort(buffer);
        assertSame(await buffer.read(), keys.sort(), 'sort');
      }
    });
  }

  test('zeros, infinities, NaN and subnormal numbers are ordered as JavaScript orders them', async () => {
    for (const type of [Float32Array, Float64Array]) {
      const tiny = type === Float32Array ? 2 ** -149 : 2 ** -1074;
      const keys = type.of(NaN, 0, -0, Infinity, tiny, -tiny, -Infinity, 0, -0, 1, NaN);
      new Uint8Array(keys.buffer)[keys.byteLength - 1] |= 0x80;
      const buffer = cl.buffer(keys);
      await sort(buffer);
      assertSame(await buffer.read(), keys.toSorted(), 'sort');
      for (const numbers of [keys, keys.slice(1, 3), keys.slice(4, 6), keys.slice(1, -1)]) {
        for (const op of ['min', 'max']) assert.equal(await reduce(cl.buffer(numbers), { op }), Math[op](...numbers));
      }
    }
    const withInfinity = cl.buffer(Float32Array.of(1, Infinity, 2));
    await scan(withInfinity, { exclusive: true });
    assert.deepEqual([...(await withInfinity.read())], [0, 1, Infinity]);
  });

  test('a long sum of floats stays accurate', async () => {
    const tenths = cl.buffer(new Float32Array(1_000_000).fill(0.1));
    const exact = 1_000_000 * Math.fround(0.1);
    assert.ok(Math.abs((await reduce(tenths)) / exact - 1) < 1e-6);
    await scan(tenths);
    assert.ok(Math.abs((await tenths.read()).at(-1) / exact - 1) < 1e-6);
  });

  test('values of any size move with their keys, and equal keys keep their order', async () => {
    const { types } = await cl.build('struct Odd { uchar a[3]; }; struct Large { float3 at; long id; };');
    const cases = [
      [Int8Array, Uint16Array, 5000],
      [Int16Array, Float32Array, 70_001],
      [Int8Array, Uint8Array, 300],
      [Int16Array, Float64Array, 300],
      [Int8Array, types.Odd, 4099],
      [Int16Array, types.Large, 4099],
    ];
    for (const [keyType, valueType, length] of cases) {
      const keys = randomBits(keyType, length).map((key) => key & 0x8183);
      const size = valueType.size ?? valueType.BYTES_PER_ELEMENT;
      const bytes = randomBits(Uint8Array, size * length + 1).slice(1);
      const [buffer, values] = [cl.buffer(keys), cl.buffer(valueType, bytes.buffer)];
      await sort(buffer, { values });
      const order = orderOf(keys);
      assertSame(await buffer.read(), keys.toSorted(), 'keys');
      const moved = bytes.map((_, i) => bytes[order[Math.floor(i / size)] * size + (i % size)]);
      assertSame(await values.as(Uint8Array).read(), moved, `values of ${size} bytes`);
    }
  });

  test('a sub-buffer leaves its neighbours alone', async () => {
    const bytes = randomBits(Uint8Array, 300);
    const whole = cl.buffer(bytes);
    await sort(whole.subarray(0, 101), { values: whole.subarray(128, 229) });
    await scan(whole.subarray(0, 101));
    const expected = bytes.slice();
    orderOf(bytes.subarray(0, 101)).forEach((from, to) => {
      expected[to] = bytes[from] + (to ? expected[to - 1] : 0);
      expected[128 + to] = bytes[128 + from];
    });
    assertSame(await whole.read(), expected, 'the whole');
  });

  test('calls keep their place in the queue without being awaited, while their programs are built too', async (t) => {
    const own = await createContext({ device });
    t.after(() => own.release());
    for (const queue of [own.createQueue(), own.queue]) {
      const [keys, copy] = [own.buffer(Uint32Array, 3), own.buffer(Uint32Array, 3)];
      keys.write(Uint32Array.of(5, 1, 3), { queue });
      const results = [sort(keys), scan(keys), reduce(keys), keys.copyTo(copy), keys.fill(0), copy.read()];
      keys.release();
      const [, , total, , , sums] = await Promise.all(results);
      assert.deepEqual([total, sums], [14, Uint32Array.of(1, 4, 9)]);
    }
  });

  test('a cancelled call rejects, once', async (t) => {
    const own = await createContext({ device });
    t.after(() => own.release());
    const keys = own.buffer(Uint16Array.of(2, 1));
    const controller = new AbortController();
    const sorting = sort(keys, { signal: controller.signal });
    controller.abort();
    await assert.rejects(sorting, { name: 'AbortError' });
    await assert.rejects(sort(keys, { signal: controller.signal }), { name: 'AbortError' });
    assert.deepEqual(await keys.read(), Uint16Array.of(2, 1));
  });

  test('wrong arguments are named', async () => {
    const keys = cl.buffer(Int32Array, 4);
    const { types } = await cl.build('struct S { int x; };');
    await assert.rejects(
      sort(new Int32Array(4)),
      /the keys has to be a buffer from cl.buffer\(\), but is an Int32Array/,
    );
    await assert.rejects(scan(cl.buffer(new StructArray(types.S, 1))), /scan takes a buffer of numbers, not one of S/);
    await assert.rejects(reduce(keys, { op: 'mean' }), /op has to be one of "sum", "min", "max"/);
    await assert.rejects(scan(keys, { inclusive: true }), /scan has no option "inclusive"/);
    await assert.rejects(sort(keys, { values: cl.buffer(Int32Array, 3) }), /4 keys, but 3 values/);
    await assert.rejects(sort(keys, { values: keys.as(Float32Array) }), /share memory/);
    let recorded;
    assert.deepEqual(cl.record(() => void (recorded = scan(keys))).launches, []);
    await assert.rejects(recorded, /cannot be recorded/);
    keys.release();
    await assert.rejects(reduce(keys), /has been released/);
  });
});

for (const device of DEVICES) {
  test(`halves, in a browser that has Float16Array (${device})`, async () => {
    const page = await openCheckoutPage();
    const results = await page.evaluate(async (device) => {
      const cl = await (await import('wasmcl')).createContext({ device });
      const { reduce, scan, sort } = await import('/dist/algorithms.js');
      const halves = cl.buffer(Float16Array.of(2048, -0.5, 1, 1, -3));
      const totals = [await reduce(halves), await reduce(halves, { op: 'min' })];
      await sort(halves);
      const sorted = await halves.read();
      await scan(halves);
      return [totals, sorted, await halves.read()].map(String);
    }, device);
    assert.deepEqual(results, ['2046.5,-3', '-3,-0.5,1,1,2048', '-3,-3.5,-2.5,-1.5,2046']);
    await page.close();
  });
}
