// What a large launch does to a kernel, against the CPU device: several work-items in an invocation, unrolled loops,
// known pitches and merged loads. The ranges are small, so the GPU's context needs WASMCL_GPU_LARGE_LAUNCH=1.
import { Dice } from '../random/dice.js';
import { expectEqual, randomWords } from './support.js';

const FREE_RANGES = [
  { global: [4096] },
  { global: [9001] },
  { global: [2048], local: [64], offset: [12] },
  { global: [128, 32] },
  { global: [37, 261], offset: [3, 5] },
  { global: [1031, 3], local: [32, 2] },
  { global: [32, 32, 3] },
];
const GROUPED_RANGES = [
  { global: [1024], local: [256] },
  { global: [512], local: [128], offset: [8] },
  { global: [32, 48], local: [16, 16] },
  { global: [64, 16, 2], local: [32, 4, 2], offset: [0, 3, 0] },
  { global: [1000], local: [256] },
];
const WORDS = 1 << 15;

const load = (dice, counter = dice.below(6)) =>
  dice.pick([
    `in[i + ${counter}]`,
    `in[y * pitch + x + ${counter}]`,
    `in[(y + 1) * pitch + ${counter}]`,
    `in[y * get_global_size(0) + ${counter}]`,
    `table[${counter}]`,
    `table[4 * (x & 63) + ${counter}]`,
  ]);

const condition = (dice) =>
  dice.pick(['x < pitch', 'x > 0 && y < 29', 'x + y == 7', 'x != 5', 'x & 1', 'v % 3', 'count > 4', 'in[3] & 1']);

function loop(dice, depth, meets) {
  const k = `k${depth}`;
  const head = dice.pick([
    `int ${k} = 0; ${k} < count; ${k}++`,
    `uint ${k} = 1; ${k} <= count; ${k} += 2`,
    `int ${k} = count; ${k} > 2; ${k}--`,
    `int ${k} = 0; ${k} != count; ${k}++`,
    `int ${k} = 0; ${k} < 70; ${k}++`,
    ...(meets
      ? []
      : [`int ${k} = x & 3; ${k} < (v & 15) && ${k} < 9; ${k}++`, `int ${k} = x % 5; ${k} < count; ${k}++`]),
  ]);
  const leaves = dice.chance(15) ? `if (${k} > ${meets ? 'pitch' : '(w & 31)'}) break;` : '';
  return `for (${head}) { v = v * 3 + ${load(dice, k)}; ${leaves} ${statement(dice, depth + 1, meets)} }`;
}

/** With `meets`, all work-items of a group get here together. */
function statement(dice, depth, meets) {
  const exchange = 'tile[lid] = v; barrier(CLK_LOCAL_MEM_FENCE); w += tile[lid / 3]; barrier(CLK_LOCAL_MEM_FENCE);';
  const simple = [() => `v ^= ${load(dice)} + w;`, () => `w += (char)v + (short)(v >> 8) + u++;`];
  const nested = [
    () => loop(dice, depth, meets),
    () => `if (${condition(dice)}) { ${statement(dice, depth + 1)} } else w ^= ${load(dice)};`,
    () => `if (count & 2) { ${statement(dice, depth + 1, meets)} }`,
  ];
  const effects = depth ? [] : [() => 'out[i] += v;', () => (meets ? exchange : `if (${condition(dice)}) return;`)];
  return dice.pick([...simple, ...(depth < 2 ? nested : []), ...effects, ...(meets ? [() => exchange] : [])])();
}

function randomCase(dice) {
  const seesGroups = dice.chance(40);
  const range = dice.pick(seesGroups ? GROUPED_RANGES : FREE_RANGES);
  const meets = seesGroups && dice.chance(70);
  const type = () => dice.pick(['uint', 'uint', 'uchar', 'char', 'short']);
  const source = `#define ID(d) (int)(get_global_id(d) - get_global_offset(d))
  kernel void k(global ${type()} *out, global const ${type()} *in, constant ${type()} *table, int pitch, int count) {
    ${meets ? 'local uint tile[256];' : ''}
    int x = ID(0), y = ID(1), i = (ID(2) * get_global_size(1) + y) * get_global_size(0) + x;
    uint lid = ${seesGroups ? '(get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)' : 0};
    uint v = in[i], w = lid + ${seesGroups ? 'get_group_id(0) + 3 * get_group_id(1)' : 0}, u = count;
    ${!meets && dice.chance(60) ? `if (${dice.pick(['i >= 777', 'x < 1 || x >= pitch', 'y == 2'])}) return;` : ''}
    ${dice.times(1 + dice.below(3), () => statement(dice, 0, meets)).join('\n')}
    out[i] += v + w + u;
  }`;
  return { source, range, launches: dice.times(2, () => [dice.pick([16, 20, 32, 37]), dice.pick([0, 3, 19, 32])]) };
}

async function run(cl, { source, range, launches }) {
  const { kernels } = await cl.build(source, { options: '-cl-std=CL3.0 -wasmcl-validate' });
  const buffers = [1, 2, 3].map((seed) => cl.buffer(randomWords(WORDS, seed).buffer));
  for (const values of launches) await kernels.k(range, ...buffers, ...values);
  return buffers[0].read();
}

export const itemChecks = (seeds) =>
  Array.from({ length: seeds }, (_, seed) => ({
    name: `several items ${seed + 1}`,
    async run({ gpu, cpu }) {
      const chosen = randomCase(new Dice(seed + 1));
      expectEqual(await run(gpu, chosen), await run(cpu, chosen), (at) => `${chosen.source}\nbyte ${at}`);
    },
  }));
