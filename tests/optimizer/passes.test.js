// A seeded generator for each pass that moves memory accesses or rewrites loops; loops.test.js has the one for keeping
// memory in loops. JavaScript runs the same text. PASS_SEEDS=first,count runs others.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Dice } from '../random/dice.js';
import { contextOn, DEVICES } from '../support/devices.js';

const [FIRST_SEED, SEED_COUNT] = (process.env.PASS_SEEDS ?? '0,25').split(',').map(Number);
const [ITEMS, CELLS, UNIFORM] = [16, 8, 5];

const mix = (place, value) => `${place} = (${place} * 3 + ${value}) & 0xffff;`;
const condition = (dice) => dice.pick(['i & 1', 'i > 9', 'n > 3', 'n < 3', 'x & 2', 'j & 1', 'j > k']);

/** Statements from `simple`, in branches and loops that are left in every way. */
function structured(dice, simple, counters = ['j', 'k'], depth = 0) {
  const inner = (left = counters) => structured(dice, simple, left, depth + 1);
  const [counter, ...rest] = counters;
  const jump = () => dice.pick(counters.length < 2 ? ['break;', 'continue;', '', ''] : ['']);
  const statement = () =>
    dice.call([
      [5, simple],
      [depth < 3 && 1, () => `if (${condition(dice)}) { ${inner()} ${jump()} }`],
      [depth < 3 && 1, () => `if (${condition(dice)}) { ${inner()} } else { ${inner()} }`],
      [depth < 3 && !!counter && 2, () => `for (${counter} = 0; ${counter} < n; ${counter}++) { ${inner(rest)} }`],
    ]);
  return dice.times(2 + dice.below(2), statement).join(' ');
}

/** Each gives statements on the work-item's cells `m`, their alias `alias`, the array `t`, and integers. */
const GENERATORS = {
  'promoting variables': (dice) => {
    const cell = () => dice.pick(['t[0]', 't[1]', 't[2]', 't[3]', 'x']);
    return structured(dice, () => dice.pick([mix(cell(), cell()), `${cell()} = ${dice.pick(['i', 'j', cell()])};`]));
  },

  'numbering loads': (dice) => {
    const cell = () => dice.pick(['m[0]', 'm[1]', 'm[2]', 'alias[0]', 'alias[1]', 'm[i & 3]', 't[i & 3]', 't[1]']);
    return structured(dice, () => dice.pick([mix('x', cell()), mix('x', cell()), `${cell()} = x + ${cell()} & 255;`]));
  },

  'forwarding copies': (dice) => {
    const simple = () =>
      dice.call([
        [8, () => mix('x', `${dice.pick(['table', 'given.at'])}[${dice.pick(['x & 3', 'i & 3', '2'])}]`)],
        [2, () => `unread[x & 3] = ${dice.pick(['x', 'table[1]'])};`],
        [1, () => `${dice.pick(['table', 'given.at'])}[${dice.pick(['i & 3', '2'])}] = x;`],
      ]);
    return structured(dice, simple);
  },

  hoisting: (dice) => {
    const term = () => dice.pick(['i', 'n', 'j', 'k', '3', '(i * n)', '(n << j)', '((i + 20) % n)']);
    const sum = () => dice.times(2 + dice.below(3), term).join(' + ');
    return structured(dice, () =>
      dice.pick([mix('x', sum()), mix(`m[(${sum()}) & 7]`, 'x'), mix('m[j + (i & 1)]', 'k')]),
    );
  },

  unrolling: (dice) => {
    const header = (k) =>
      dice.pick([
        `${k} = ${dice.below(3)}; ${k} < ${dice.below(7)}; ${k}++`,
        `${k} = ${dice.below(7)}; ${k} >= 0; ${k} -= ${1 + dice.below(3)}`,
        `${k} = 1; ${k} <= ${dice.below(20)}; ${k} <<= 1`,
        `${k} = ${dice.below(30)}; ${k} != 0; ${k} >>= 1`,
        `${k} = 0; ${k} < 4 && ${k} < i; ${k}++`,
      ]);
    const body = (k) =>
      `${mix(`t[${k} & 3]`, 'x')} if (${condition(dice)}) { ${mix('x', k)} ${dice.pick(['break;', 'continue;', ''])} }`;
    return `for (${header('j')}) { ${body('j')} for (${header('k')}) { ${body('k')} } ${mix('x', 'k')} }`;
  },

  'giving loops a latch': (dice) => {
    const loop = (k, inner) => {
      const step = () => `${k} += ${dice.pick([1, 1, 2])};`;
      const work = () => mix(dice.pick(['x', 'm[0]', 'm[1]']), k);
      const again = () => `if (${k} < n && ${condition(dice)}) { ${work()} ${step()} continue; }`;
      return dice.pick([
        `${k} = 0; while (${k} < n) { ${again()} ${inner} ${again()} ${work()} ${step()} }`,
        `for (${k} = 0;;) { ${work()} if (${k} < n) { ${inner} ${step()} continue; } ${work()} break; }`,
        `for (${k} = 0;;) { if (${k} < i) { ${work()} ${again()} } ${inner} ${work()} break; }`,
        `for (${k} = 0;;) { ${again()} ${inner} ${again()} ${work()} break; }`,
      ]);
    };
    return loop('j', dice.chance(60) ? loop('k', '') : '');
  },
};

async function check(cl, statements) {
  const text = `${statements} m[7] += x + 5 * j + 7 * k + 11 * t[0] + 13 * t[1] + 17 * t[2] + 19 * t[3];`;
  const source = `typedef struct { int at[4]; } Given;
    kernel void run(global int *all, global int *same, int n, Given given) {
      int i = get_global_id(0), j = 0, k = 0, x = 1, t[4] = { 2, 3, 4, 5 }, table[4] = { 9, 8, 7, 6 }, unread[4];
      global int *m = all + ${CELLS} * i, *alias = same + ${CELLS} * i + 1;
      ${text}
    }`;
  const expected = Int32Array.from({ length: ITEMS * CELLS }, (_, at) => 5 * at + 1);
  const all = cl.buffer(expected);
  const { kernels } = await cl.build(source, { options: '-w -wasmcl-validate' });
  kernels.run({ global: ITEMS }, all, all, UNIFORM, { at: [20, 21, 22, 23] });
  const actual = await all.read();
  const variables = 'j = 0, k = 0, x = 1, t = [2, 3, 4, 5], table = [9, 8, 7, 6], unread = [], alias = m.subarray(1)';
  const run = new Function('m', 'n', 'i', 'given', `let ${variables}; ${text}`);
  for (let i = 0; i < ITEMS; i++) run(expected.subarray(CELLS * i), UNIFORM, i, { at: [20, 21, 22, 23] });
  assert.deepEqual(actual, expected, statements);
}

// Both devices share these passes, and the first is the quicker.
for (const [name, generate] of Object.entries(GENERATORS)) {
  test(name, async () => {
    const cl = await contextOn(DEVICES[0]);
    for (let seed = FIRST_SEED; seed < FIRST_SEED + SEED_COUNT; seed++) await check(cl, generate(new Dice(seed)));
  });
}
