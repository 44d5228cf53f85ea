// The analyses, against an interpreter of the IR. ANALYSIS_SEEDS=first,count runs other kernels.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Dice } from '../random/dice.js';
import { folderWith } from '../support/compiler.js';
import { buildNative } from '../support/native.js';
import { execute, succeeded } from '../support/programs.js';

const [FIRST_SEED, SEED_COUNT] = (process.env.ANALYSIS_SEEDS ?? '0,100').split(',').map(Number);
const TYPES = ['int', 'int', 'int', 'uint', 'uint', 'long', 'ulong', 'short', 'uchar'];
const INPUTS = ['n', 'm', 'u', 'size.y', 'gid', 'gid', 'lid', 'get_group_id(1)', 'get_local_size(0)', 'x'];

function randomKernel(dice) {
  let counterCount = 0;
  const number = () => dice.pick([0, 1, 1, 2, 3, 4, 7, 16, 100, 255, -1, -3, '0x7fffffff', '0x80000003u']);
  const value = (names, depth = 2) => {
    const inner = () => value(names, depth - 1);
    return dice.call([
      [3, number],
      [6, () => dice.pick(names)],
      [depth && 5, () => `(${inner()} ${dice.pick('+ + + - - * * / % & | ^ << >>'.split(' '))} ${inner()})`],
      [depth && 1, () => `(${dice.pick(TYPES)})${inner()}`],
      [depth && 1, () => `${dice.pick(['min', 'max'])}((int)${inner()}, (int)${inner()})`],
      [depth && 1, () => `((int2)(${inner()}, ${inner()}) + size).${dice.pick(['x', 'y'])}`],
      [depth && 1, () => ((x) => `(${dice.pick([1, 2, 3])} * ${x} - (${x} & ${inner()}))`)(`(int)${dice.pick(names)}`)],
      [depth && 1, () => `p[${inner()}]`],
    ]);
  };
  const order = () => dice.pick(['<', '<', '<=', '>', '>=', '!=', '==']);
  const comparison = (names) => `${dice.pick(names)}${dice.pick(['', '', ' + 1'])} ${order()} ${value(names, 1)}`;
  const condition = (names) => dice.times(1 + dice.below(2), () => comparison(names)).join(dice.pick([' && ', ' || ']));
  const loop = (outer, depth) => {
    const k = `k${counterCount++}`;
    const [first, limit] = [value(outer, 1), value(outer, 1)];
    const steps = ['++', '++', '--', ' += 2', ' += 4', ' -= 3', ' += n', ' >>= 1', ' <<= 1', ' /= 2'];
    const step = k + dice.pick(steps) + dice.pick(['', '', ', x += 3', ', p += 2', ', x -= m']);
    const test = `${k} ${order()} ${limit}${dice.chance(15) ? ` && ${comparison(outer)}` : ''}`;
    const body = `p[${k}] = x; ${statements([...outer, k, k, k], depth + 1, true)}`;
    const start = `${dice.pick(TYPES)} ${k} = ${first};`;
    return dice.pick([
      `for (${start} ${test}; ${step}) { ${body} }`,
      `__attribute__((opencl_unroll_hint(1))) for (int ${k} = ${number()}; ${k} ${order()} 16; ${step}) { ${body} }`,
      `for (${start} ${test}; ${step}) { ${body} }`,
      `{ ${start} do { ${body} ${step}; } while (${test}); }`,
      `{ ${start} while (${test}) { ${step}; ${body} } }`,
      `{ ${start} for (;;) { if (${test}) { ${step}; ${body} continue; } p[1] = ${k}; break; } }`,
      `{ ${start} while (${k}-- > ${limit}) { ${body} } }`,
    ]);
  };
  const pointer = (names) =>
    dice.pick([
      `a + ${value(names)}`,
      `p + ${value(names)}`,
      `${comparison(names)} ? b : p`,
      `moved(${dice.pick(['a', 'p'])}, ${value(names, 1)})`,
      `(global int *)((size_t)p + 4 * ${dice.pick(names)})`,
      '(kept[0] = p, kept[0])',
    ]);
  const statement = (names, depth, isInLoop) =>
    dice.call([
      [3, () => `p[${value(names, 3)}] = ${value(names)};`],
      [1, () => `x = ${value(names)};`],
      [1, () => `p = ${pointer(names)};`],
      [1, () => `if (${condition(names)}) ${dice.pick(isInLoop ? ['break', 'continue', 'return'] : ['return'])};`],
      [depth < 3 && 2, () => `if (${condition(names)}) { ${statements(names, depth + 1, isInLoop)} }`],
      [depth < 2 && 3, () => loop(names, depth)],
    ]);
  const statements = (...scope) => dice.times(1 + dice.below(3), () => statement(...scope)).join('\n');
  return `__attribute__((noinline)) global int *moved(global int *p, int by) { p[by & 7] = 1; return p + by; }
    kernel void run(global int *a, global int *b, global int *volatile global *kept, int n, int m, uint u, int2 size) {
      int gid = get_global_id(0), lid = get_local_id(0), x = 0;
      global int *p = a;
      ${loop(INPUTS, 0)}
      ${statements(INPUTS, 0, false)}
      *p = x;
    }`;
}

test('arithmetic on ranges covers every result', async () => {
  const output = succeeded(await execute(await buildNative('check-ranges'), ['200000']));
  assert.equal(output, '200000 operations\n');
});

test('loops, ranges, address terms and origins hold when random kernels run', async () => {
  const seeds = Array.from({ length: SEED_COUNT }, (_, index) => FIRST_SEED + index);
  const files = Object.fromEntries(seeds.map((seed) => [`${seed}.cl`, randomKernel(new Dice(seed))]));
  const program = await buildNative('check-kernels');
  const answers = JSON.parse(succeeded(await execute(program, Object.keys(files), { cwd: folderWith(files) })));
  for (const [kind, count] of Object.entries(answers)) assert.ok(count > SEED_COUNT, `only ${count} known ${kind}`);
});
