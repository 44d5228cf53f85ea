// Seeded generators for the passes that move accesses, rewrite loops and place barriers. Each gives the body of a
// kernel with the signature of those in memory.cl, whose results OpenCL defines exactly.
import { Dice } from '../../random/dice.js';

const SCALARS = { uchar: 1, char: 1, ushort: 2, short: 2, uint: 4, float: 4, ulong: 8 };
const lines = (dice, count, make) => dice.times(count, make).join('\n');

/** Each item has windows of bytes, which may share words with its neighbours', and accesses them as any type. */
function accesses(dice) {
  const align = dice.pick([1, 2, 4, 8, 16]);
  const size = 32 + align * dice.below(16 / align);
  const fitting = Object.keys(SCALARS).filter((type) => SCALARS[type] <= align);
  const types = dice.times(1 + dice.below(3), () => [dice.pick(fitting), dice.pick([1, 1, 2, 3, 4])]);
  const access = () => {
    const [type, lanes] = dice.pick(types);
    const room = Math.floor(size / SCALARS[type]) - lanes + 1;
    const index = dice.pick([dice.below(room), `x % ${room}`, `x % ${Math.ceil(room / 4)} * 4`, `i % ${room}`]);
    const [space, base] = dice.pick([
      ['global', 'mine'],
      ['global', '(x & 8 ? mine : other)'],
      ['local', `(shared + lid * ${size})`],
      ['private', 'own'],
    ]);
    const at = `(${space} ${type} *)${base} + (${index})`;
    // A float stays a normal number, as a GPU need not keep others' bits.
    const value = `(${type})(${type === 'float' ? 'x % 1000 + 1' : 'x * 0x100000001ul >> 5'})`;
    if (lanes === 1 && dice.chance(50)) return `*(${at}) = ${value};`;
    if (lanes > 1 && dice.chance(50)) return `vstore${lanes}((${type}${lanes})(${value}), 0, ${at});`;
    const load = lanes === 1 ? `*(${at})` : `vload${lanes}(0, ${at}).s${dice.below(lanes)}`;
    return type === 'float' ? `x += as_uint(${load}) >> 31;` : `x = x * 3 + (uint)(${load} % 65521);`;
  };
  const statement = () =>
    dice.pick([access(), access(), `if (x & 2) ${access()}`, `for (uint i = 0; i < 1 + b[id] % 3; i++) ${access()}`]);
  return `local uchar shared[64 * ${size}] __attribute__((aligned(16)));
    uchar own[${size}] __attribute__((aligned(16))) = {0};
    global uchar *mine = (global uchar *)a + id * ${size}, *other = (global uchar *)(out + 256) + id * ${size};
    x = b[id];
    for (uint i = 0; i < ${size}; i++) shared[lid * ${size} + i] = x + i;
    uint i = 1;
    ${lines(dice, 12, statement)}
    x += own[x % ${size}] + shared[lid * ${size} + x % ${size}];`;
}

function loop(dice, depth) {
  const [type, around] = dice.pick([
    ['int', 0],
    ['uint', 64],
    ['uint', 0x80000000],
    ['int', 'INT_MAX - 32'],
    ['short', 0],
    ['long', 0x100000000],
  ]);
  const [i, limit, rises, stride] = [`i${depth}`, `limit${depth}`, dice.chance(60), dice.pick([1, 1, 2, 3, 4, 5])];
  const near = (buffer) =>
    `(${type})(${around}) + ${dice.chance(30) ? dice.below(17) : `(int)(${buffer}[id] % 17)`} - 8`;
  const step = `${i} ${rises ? '+' : '-'}= ${dice.chance(85) ? stride : `${stride} * get_work_dim()`}`;
  const test = (counter) =>
    `${counter} ${rises ? '<' : '>'}${dice.pick(['', '='])} ${limit}${dice.chance(25) ? ' && x % 13' : ''}`;
  const jump = dice.pick([
    '',
    '',
    'if (x % 11 == 0) break;',
    'if (x % 3 == 0) continue;',
    'if (x % 97 == 0) goto end;',
  ]);
  const body = `{ x = x * 5 + (uint)${i}; ${jump} ${depth && dice.chance(40) ? loop(dice, depth - 1) : 'x ^= a[x % 64];'} }`;
  const form = dice.chance(60) ? `for (; ${test(i)}; ${step}) ${body}` : `do ${body} while (${test(`(${step})`)});`;
  return `{ ${type} ${i} = ${near('a')}, ${limit} = ${near('b')}; ${form} ${dice.pick(['', `x += (uint)${i};`])} }`;
}

const loops = (dice) => `${lines(dice, 5, () => loop(dice, 1))}\nend:;`;

/** Conditions that the group shares, some of which WGSL cannot know to be so. */
function aroundBarriers(dice, depth, inLoop) {
  const joint = () => dice.pick(['get_group_id(0)', `b[${dice.below(64)}]`, `plan[${dice.below(64)}]`, 'id / 64']);
  const inner = (isLoop) => lines(dice, 1 + dice.below(2), () => aroundBarriers(dice, depth - 1, inLoop || isLoop));
  return dice.call([
    [
      2,
      () => 'shared[lid] = x; barrier(CLK_LOCAL_MEM_FENCE); x = x * 3 + shared[lid ^ 5]; barrier(CLK_LOCAL_MEM_FENCE);',
    ],
    [1, () => 'if (x & 4) out[256 + id] += x; else x++;'],
    [depth && 2, () => `if (${joint()} & 1) { ${inner(false)} } else { ${dice.pick(['x--;', inner(false)])} }`],
    [depth && 2, () => `for (uint i${depth} = 0; i${depth} < ${joint()} % 3; i${depth}++) { ${inner(true)} }`],
    [inLoop, () => `if (${joint()} % 3 == 0) ${dice.pick(['break', 'continue'])};`],
    [1, () => `if (get_group_id(0) && ${joint()} % 5 == 1) return;`],
  ]);
}

const barriers = (dice) => `local uint shared[64], plan[64];
  plan[lid] = x;
  barrier(CLK_LOCAL_MEM_FENCE);
  ${lines(dice, 4, () => aroundBarriers(dice, 2, false))}`;

/** A kernel from each generator for each of `count` seeds. */
export function randomKernels(count) {
  const kernel = (
    name,
    generate,
    seed,
  ) => `kernel void ${name}_${seed}(global uint *out, global uint *a, global uint *b) {
    uint id = get_global_id(0), lid = get_local_id(0), x = a[id];
    ${generate(new Dice(seed))}
    out[id] = x;
  }\n`;
  const seeds = Array.from({ length: count }, (_, i) => i + 1);
  const generators = Object.entries({ accesses, loops, barriers });
  return generators.flatMap(([name, generate]) => seeds.map((seed) => kernel(name, generate, seed))).join('');
}
