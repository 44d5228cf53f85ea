// Nested tests that the optimizer joins, on every combination of their outcomes. JavaScript runs the same text.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeOnEachDevice } from '../support/devices.js';

const STATEMENTS = [
  'if (a) if (b) out[i] = 1;',
  'if (a) {} else if (b) out[i] = 1;',
  'if (a) { if (b) {} else out[i] = 1; }',
  'if (a) {} else if (b) {} else if (i + 1 > 4) out[i] = 1;',
  'if (a) { out[i] = 2; if (b) out[i] += 1; }',
  'if (a) { if (b) out[i] = 1; out[i] += 2; }',
  'if (a) if (b) { out[i] = 1; if (i > 4) return; } out[i] += 2;',
  'for (k = 0; k < i; k++) { if (a) if (k > b) { out[i] += 8; break; } out[i] += 1; }',
  'out[i] = a ? (b ? i : 9) : 9;',
  'out[i] = a ? (b ? 9 : i) : 9;',
];

describeOnEachDevice('nested tests', async (cl) => {
  const source = STATEMENTS.map(
    (text, n) => `kernel void k${n}(global int *out) { int i = get_global_id(0), a = i & 1, b = i & 2, k; ${text} }`,
  );
  const { kernels } = await cl.build(source.join('\n'), { options: '-w -wasmcl-validate' });
  STATEMENTS.forEach((text, n) =>
    test(text, async () => {
      const expected = new Int32Array(8);
      const run = new Function('out', 'i', 'a', 'b', 'k', text);
      expected.forEach((_, i) => run(expected, i, i & 1, i & 2));
      const out = cl.buffer(Int32Array, expected.length);
      kernels[`k${n}`]({ global: expected.length }, out);
      assert.deepEqual(await out.read(), expected);
    }),
  );
});
