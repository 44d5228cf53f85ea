// The rules that replace arithmetic, against BigInt and Math.fround.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Dice } from '../random/dice.js';
import { describeOnEachDevice } from '../support/devices.js';

const INTEGERS = { int: Int32Array, uint: Uint32Array, long: BigInt64Array, ulong: BigUint64Array };

describeOnEachDevice('folded arithmetic', (cl) => {
  /** A row for each expression in `x`, with a column for each input. */
  async function tabulate(type, inputs, expressions) {
    const rows = expressions.map((expression, row) => `out[${row * inputs.length} + i] = ${expression};`);
    const source = `kernel void k(global const ${type} *in, global ${type} *out) {
      int i = get_global_id(0); ${type} x = in[i];\n${rows.join('\n')}}`;
    const { kernels } = await cl.build(source, { options: '-w -wasmcl-validate' });
    const out = cl.buffer(inputs.constructor, inputs.length * expressions.length);
    kernels.k({ global: inputs.length }, cl.buffer(inputs), out);
    const results = await out.read();
    return expressions.map((_, row) => Array.from(results.subarray(row * inputs.length, (row + 1) * inputs.length)));
  }

  for (const [type, Array_] of Object.entries(INTEGERS)) {
    test(`dividing ${type} by constants and powers of two`, async () => {
      const bits = Array_.BYTES_PER_ELEMENT * 8;
      const wrap = (number) => (type.startsWith('u') ? BigInt.asUintN : BigInt.asIntN)(bits, number);
      const stored = bits === 64 ? BigInt : Number;
      const dice = new Dice(bits);
      const top = 1n << BigInt(bits - 1);
      const divisors = [1n, 2n, 3n, 7n, 10n, 641n, 1024n, -2n, -7n, top - 1n, top, top + 1n, dice.bits()].map(wrap);
      const edges = [0n, top, ...divisors, ...divisors.map((divisor) => ((top - 1n) / divisor) * divisor)];
      const inputs = [
        ...edges.flatMap((edge) => [edge - 1n, edge, edge + 1n]),
        ...dice.times(40, () => dice.bits()),
      ].map(wrap);
      const cases = divisors.flatMap((divisor) => {
        const literal = `(${type})${BigInt.asUintN(bits, divisor)}ul`;
        return [
          [`x / ${literal}`, (x) => x / divisor],
          [`x % ${literal}`, (x) => x % divisor],
          [`(x & (${type})${top - 1n}ul) / ${literal}`, (x) => (x & (top - 1n)) / divisor],
        ];
      });
      const power = (x) => wrap(1n << (x & 15n));
      cases.push(
        [`x / ((${type})1 << (x & 15))`, (x) => x / power(x)],
        [`x % ((${type})1 << (x & 15))`, (x) => x % power(x)],
      );
      const rows = await tabulate(
        type,
        Array_.from(inputs, stored),
        cases.map(([text]) => text),
      );
      cases.forEach(([text, exact], row) =>
        assert.deepEqual(
          rows[row],
          inputs.map((x) => stored(wrap(exact(x)))),
          text,
        ),
      );
    });
  }

  test('the low word of sums and products of longs', async () => {
    const inputs = Int32Array.of(0, 1, -1, 77, 2 ** 31 - 1, -(2 ** 31), 123456789);
    const wide = (x) => (x << 35n) ^ (x >> 1n);
    const cases = [
      ['x * WIDE + 5', (x) => x * wide(x) + 5n],
      ['WIDE - (long)(uint)x * 0x100000003L', (x) => wide(x) - BigInt.asUintN(32, x) * 0x100000003n],
      ['(x * WIDE + x) >> 32', (x) => (x * wide(x) + x) >> 32n],
    ];
    const texts = cases.map(([text]) => `(int)(${text.replace('WIDE', '((long)x << 35 ^ (long)x >> 1)')})`);
    assert.deepEqual(
      await tabulate('int', inputs, texts),
      cases.map(([, exact]) => Array.from(inputs, (x) => Number(BigInt.asIntN(32, exact(BigInt(x)))))),
    );
  });

  test('floats that meet double literals', async () => {
    const neighbours = (number) => {
      const [bits] = new Int32Array(Float32Array.of(number).buffer);
      return Array.from(new Float32Array(Int32Array.of(bits - 1, bits, bits + 1).buffer));
    };
    const inputs = Float32Array.from([0.1, -0.1, 0.7, 0.5, 3, 1e30, 16777216].flatMap(neighbours));
    const comparisons = ['0.1', '-0.1', '0.7', '0.5', '1e300'].flatMap((bound) =>
      ['<', '<=', '>', '>=', '==', '!='].map((operator) => `x ${operator} ${bound}`),
    );
    const expressions = [
      ...comparisons,
      'x * 0.5',
      'x * 0.1',
      'x + 1.0',
      'x - 0.7',
      '-x / 4.0',
      'x / 3.0',
      'x > 0 ? x : 0.1',
    ];
    const rows = await tabulate('float', inputs, expressions);
    expressions.forEach((text, row) => {
      const inDoubles = new Function('x', `return ${text}`);
      assert.deepEqual(
        rows[row],
        Array.from(inputs, (x) => Math.fround(inDoubles(x))),
        text,
      );
    });
  });
});
