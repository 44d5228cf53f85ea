// Random loops around sums in memory, left in every way. JavaScript runs the same text.
// LOOP_SEEDS=first,count runs others.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Dice } from '../random/dice.js';
import { describeOnEachDevice } from '../support/devices.js';

const [FIRST_SEED, SEED_COUNT] = (process.env.LOOP_SEEDS ?? '0,100').split(',').map(Number);
const [ITEMS, CELLS, UNIFORM] = [16, 3, 5];

/** Each gives the text of a loop around `body(next)`, where `next` is a statement that starts the next iteration. */
const LOOPS = [
  (k, end, body) => `for (${k} = 0; ${k} < ${end}; ${k}++) { ${body('continue;')} }`,
  (k, end, body) => `for (${k} = ${end}; ${k} > 0; ${k}--) { ${body('continue;')} }`,
  (k, end, body) => `for (${k} = -1; ${k} <= ${end}; ${k} += 2) { ${body('continue;')} }`,
  (k, end, body) => `for (${k} = ${end}; ${k} >= -1; ${k} -= 3) { ${body('continue;')} }`,
  (k, end, body) => `for (${k} = ${end}; ${k} != 6; ${k}++) { ${body('continue;')} }`,
  (k, end, body) => `${k} = 0; while (${k}++ < ${end}) { ${body('continue;')} }`,
  (k, end, body) => `${k} = 0; do { ${body('continue;')} } while (++${k} < ${end});`,
  (k, end, body) => `for (${k} = ${end} - 1; ${k} <= ${end} + 1; ${k}++) { ${body('continue;')} }`,
  (k, end, body) => `for (${k} = 3 * ${end}; ${k} < 3 * (${end} + 1); ${k} += 2) { ${body('continue;')} }`,
  (k, end, body) => `${k} = ${end} + 4; do { ${body('continue;')} } while ((${k} -= 2) > ${end});`,
  (k, end, body) => {
    const step = `if (++${k} >= ${end}) break;`;
    return `for (${k} = 0;;) { ${body(`${step} continue;`)} ${step} }`;
  },
];

function randomLoop(dice, counters) {
  const cell = () =>
    dice.pick(
      dice.chance(85) ? ['m[0]', 'm[0]', 'm[1]', 'm[2]', 't[i & 1]'] : ['m[j & 1]', 'm[i & 1]', 't[k & 1]', 't[0]'],
    );
  const value = () => dice.pick(['j', 'k', 'n', 'i', 'x', '7', cell()]);
  const condition = () => dice.pick(['j == 0', 'j > 1', 'k & 1', 'i & 1', 'i & 2', 'j < n - 4', `${cell()} & 2`]);
  const update = (place) => `${place} = (${place} * 3 + ${value()}) & 0xffff;`;
  const jump = (next) => dice.pick(['break;', 'break;', 'break;', next, next, 'return;', '', '']);
  const arm = (next, depth) => `{ ${statements(dice.below(2), next, depth + 1)} ${jump(next)} }`;
  const statement = (next, depth) =>
    dice.call([
      [4, () => update(cell())],
      [1, () => update('x')],
      [depth < 2 && 4, () => `if (${condition()}) ${arm(next, depth)}`],
      [depth < 2, () => `if (${condition()}) ${arm(next, depth)} else ${arm(next, depth)}`],
      [counters.length > 1, () => randomLoop(dice, counters.slice(1))],
    ]);
  const statements = (count, next, depth) => dice.times(count, () => statement(next, depth)).join(' ');
  const end = dice.pick(['n', 'n', '(i >> 2)', '3', '(n - 5)', `(${cell()} & 3)`]);
  return dice.pick(LOOPS)(counters[0], end, (next) => statements(2 + dice.below(2), next, 0));
}

const FIXED = [
  'for (j = i - 2; j < i + 2; j++) m[0] += j * n;',
  'for (j = i + 3; j >= i - 4; j -= 3) for (k = j; k < j + 2; k++) m[k & 1] += j;',
  'for (j = i + 2; j < i - 2; j++) m[0] += j;',
  'for (j = i; j <= i; j += 5) m[0] += j;',
  'do { if (i & 1) { m[0] += 7; break; } m[0] += n; } while (++j < n);',
  'do { if (i & 1) { x = m[0]; break; } x += m[0]; } while (++j < n);',
  'do { if (j < i) { m[1] += 1; if (i & 1) break; } m[0] += n; } while (++j < n);',
  'do { if (m[0] & 2) { m[1] = 0; break; } k = 0; do m[0] += i; while (++k < n); m[1] += k; } while (++j < n);',
];

describeOnEachDevice('loops over memory', (cl) => {
  async function check(loop) {
    const text = `${loop} m[2] += x + 5 * j + 7 * k + 11 * t[0] + 13 * t[1];`;
    const source = `kernel void run(global int *all, int n) {
      int i = get_global_id(0), j = 0, k = 0, x = 1, t[2] = { 2, 3 };
      global int *m = all + ${CELLS} * i;
      ${text}
    }`;
    const expected = Int32Array.from({ length: ITEMS * CELLS }, (_, at) => 5 * at + 1);
    const all = cl.buffer(expected);
    const { kernels } = await cl.build(source, { options: '-w -wasmcl-validate' });
    kernels.run({ global: ITEMS }, all, UNIFORM);
    const actual = await all.read();
    const run = new Function('m', 'n', 'i', `let j = 0, k = 0, x = 1, t = [2, 3]; ${text}`);
    for (let i = 0; i < ITEMS; i++) run(expected.subarray(CELLS * i), UNIFORM, i);
    assert.deepEqual(actual, expected, loop);
  }

  for (const loop of FIXED) test(loop, () => check(loop));

  test('a window that wraps around is not entered', async () => {
    const source = `kernel void run(global int *counts) {
      uint i = get_global_id(0), near_end = i - 8, near_middle = near_end + 0x80000000;
      for (uint k = near_end; k < near_end + 4; k++) counts[i] += 1;
      for (int k = near_middle; k < (int)(near_middle + 4); k++) counts[i] += 10;
    }`;
    const counts = cl.buffer(new Int32Array(ITEMS));
    (await cl.build(source)).kernels.run({ global: ITEMS }, counts);
    assert.deepEqual(
      await counts.read(),
      Int32Array.from({ length: ITEMS }, (_, i) => (i >= 4 && i < 8 ? 0 : 44)),
    );
  });

  test('random ones', async () => {
    for (let seed = FIRST_SEED; seed < FIRST_SEED + SEED_COUNT; seed++)
      await check(randomLoop(new Dice(seed), ['j', 'k']));
  });
});
