// Random kernels that store in every way, at indices that may be anything, and what each must leave in its buffer `a`.
import { Dice } from '../random/dice.js';

export const [LENGTH, GROUP] = [96, 16];

const PRELUDE = `typedef struct { int x[3]; } Small;
typedef struct { int x[40]; } Large;
#define APART __attribute__((noinline))
APART void put(global int *p, int i) { p[i] = 1; }
APART global int *moved(global int *p, int i) { return p + i; }
APART void put_local(local int *p, int i) { p[i] = 2; }
APART void put_private(private int *p, int i) { p[i] = 3; p[1] = i; }
APART void put_generic(int *p, int i) { p[i] = 1; }
APART void put_deeper(private int *p, int i) { int own[4] = { 0 }; put_private(own, i); put_private(p + own[i & 3] % 2, i); }
typedef struct { private int *p; } Holder;
APART void put_held(private Holder *holder, int i) { holder->p[i] = 4; }`;

/** Each sets `length` elements of `a` to 1, from index `i` on. */
const WAYS = [
  [1, 'a[i] = 1;'],
  [1, 'a[i] = 1;'],
  [1, 'atomic_xchg(a + i, 1);'],
  [1, 'atomic_cmpxchg(a + i, 0, 1);'],
  [1, 'frexp(one, a + i);'],
  [1, 'put(a, i);'],
  [1, 'put_generic(a, i);'],
  [1, '*moved(a, i) = 1;'],
  [1, '*(global int *)((size_t)a + 4 * i) = 1;'],
  [1, '{ global int *volatile kept = a; kept[i] = 1; }'],
  [1, '(one > 0 ? a : none)[i] = 1;'],
  [1, '{ global int *p = a; for (int t = 0; t < one; t++) p += i; *p = 1; }'],
  [1, '((global uchar *)a)[4 * i] = 1;'],
  [3, 'a[i] = 1; a[i + 1] = 1; a[i + 2] = 1;'],
  [3, '*(global Small *)(a + i) = (Small){ { 1, 1, 1 } };'],
  [4, 'vstore4((int4)1, 0, a + i);'],
  [40, '*(global Large *)(a + i) = *(constant Large *)ones;'],
];

/** These never touch `a`. On the way from `own` to the canary, private addresses may be scaled by the width. */
const OTHERS = [
  'b[i] = 7;',
  'none[i] = 7;',
  'atomic_add(none + i, 1);',
  'tile[i] = 7;',
  'shared[i] = 7;',
  'atomic_inc(shared + i);',
  'put_local(i & 1 ? tile : shared, i);',
  '*(local int *)((size_t)tile + 4 * i) = 7;',
  'tile[(int)(canary - (size_t)tile) / 4] = 7;',
  'own[i] = 7;',
  'own[i] = 7; own[i + 1] = 8;',
  ...[1, 4, 8, 16].map((width) => `own[(int)(canary / ${width} - (size_t)own) / 4] = 7;`),
  'put_private(own, i);',
  'put_private(spare + 1, i);',
  'put_deeper(own, i);',
  '{ Holder holder = { i & 1 ? own : spare }; put_held(&holder, i); }',
  '*(private Large *)own = *(constant Large *)ones;',
  '*(global int *)canary = 7;',
  '*(int *)canary = 7;',
  '*(local int *)canary = 7;',
  '*(private int *)canary = 7;',
  '*(global int *)(size_t)(1024 + 4 * (i & 4095)) = 7;',
  'write_imagei(image, (int2)(i, i >> 3), (int4)7);',
];

/** Text that means the same in OpenCL C and in JavaScript, as long as it is cut to 32 bits. */
function randomIndex(dice, names) {
  const name = () => dice.pick(names);
  const number = () => dice.pick([1, 2, 3, 8, 31, 33, 90, 100, 1000]);
  return dice.pick([
    name(),
    name(),
    `${name()} + ${dice.pick([name(), number()])}`,
    `${name()} - ${dice.pick([name(), number()])}`,
    `${name()} * ${number()}`,
    `${name()} * ${number()} + ${name()}`,
    `(${name()} & ${dice.pick([63, 127, 'n'])})`,
    `(${name()} >> 1) ^ ${name()}`,
    `2 * gid - (gid & (n - 1)) + ${dice.pick([0, 'n'])}`,
    `far + ${name()}`,
  ]);
}

function randomStatement(dice, names, depth) {
  const inner = (more = []) => randomStatement(dice, [...names, ...more], depth + 1);
  const around = (head, { c, js }) => ({ c: `${head.replace('let ', 'int ')} { ${c} }`, js: `${head} { ${js} }` });
  const at = (index, c, js) => ({ c: `{ int i = ${index}; ${c} }`, js: `{ const i = (${index}) | 0; ${js} }` });
  const k = `k${depth}`;
  return dice.call([
    [4, () => ((way) => at(randomIndex(dice, names), way[1], `mark(i, ${way[0]});`))(dice.pick(WAYS))],
    [3, () => at(randomIndex(dice, names), dice.pick(OTHERS), '')],
    [
      depth < 2 && 2,
      () => around(`if (${dice.pick(names)} ${dice.pick(['<', '>='])} ${dice.pick(['n', 20])})`, inner()),
    ],
    [depth < 2 && 1, () => around(`for (let ${k} = ${dice.pick([0, 'lid'])}; ${k} < n; ${k} += 7)`, inner([k, k, k]))],
  ]);
}

/**
 * `expected(launch)` gives for each element of `a` the values that it may have. A store that lies partly outside may
 * be dropped as a whole.
 */
export function wildKernel(seed) {
  const dice = new Dice(seed);
  const statements = dice.times(1 + dice.below(4), () => randomStatement(dice, ['gid', 'gid', 'lid', 'n', 'w'], 0));
  if (dice.chance(25)) {
    const copy = 'event_t copied = async_work_group_copy(a + far, tile, 8, 0); wait_group_events(1, &copied);';
    const barrier = 'barrier(CLK_LOCAL_MEM_FENCE);';
    statements.splice(dice.below(2), 0, {
      c: `${barrier} tile[lid] = 1; ${barrier} ${copy} ${barrier}`,
      js: 'mark(far, 8);',
    });
  }
  const source = `${PRELUDE}
kernel void wild(global int *a, global int *b, global int *none, local int *shared, constant int *indices,
                 constant int *ones, write_only image2d_t image, int n, int far, uint canary, float one) {
  local int tile[${GROUP}];
  int gid = get_global_id(0), lid = get_local_id(0), w = indices[gid], own[8] = { 0 }, spare[5] = { 0 };
  ${statements.map(({ c }) => c).join('\n  ')}
  b[lid] = own[w & 7] + spare[w & 3] + tile[0] + shared[0];
}`;
  const run = new Function('mark', 'gid', 'lid', 'n', 'w', 'far', statements.map(({ js }) => js).join('\n'));
  const expected = ({ items, indices, n, far }) => {
    const values = Array.from({ length: LENGTH }, () => [0]);
    const mark = (first, length) => {
      const places = Array.from({ length }, (_, k) => (first + k) & 0x3fffffff).filter((place) => place < LENGTH);
      for (const place of places) values[place] = places.length === length || !values[place].includes(0) ? [1] : [0, 1];
    };
    for (let gid = 0; gid < items; gid++) run(mark, gid, gid % GROUP, n, indices[gid], far);
    return values;
  };
  return {
    source,
    expected,
    dice,
    options: `-w -cl-std=CL3.0 -wasmcl-validate${dice.chance(15) ? ' -cl-opt-disable' : ''}`,
  };
}
