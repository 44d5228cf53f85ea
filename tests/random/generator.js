// Random kernels whose results OpenCL defines exactly. host.c runs them.
import { Dice } from './dice.js';
import { Expressions, integer, UINT } from './expressions.js';
import { OWN_WORDS, Statements } from './statements.js';

const PARAMETERS =
  'global const uint *in, global uint *out, global uchar *bytes, global uint *totals, local uint *shared, uint a';

/** Not every native platform has them. */
export const FIRST_SEED_WITH_HALVES = 1_000_000;
/** Native platforms cut a group into sub-groups in other ways, so these are not for them. */
export const FIRST_SEED_WITH_SUB_GROUPS = 2_000_000;

const PRELUDE = `#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#define CONTEXT in, out, bytes, totals, shared, a
typedef struct { uchar tag; uint word; short pair[2]; uint2 both; } Record;
typedef union { uint words[4]; uchar bytes[16]; ushort halves[8]; uint4 all; ulong longs[2]; } Overlay;
typedef ushort __attribute__((may_alias)) AliasingShort;
constant uint table[8] = { 3, 1, 4000000000u, 1, 59, 26535, 897, 0 };
`;

/** A group's work-items are numbered consecutively, whatever its shape. */
const IDS = `const uint size = get_local_size(0) * get_local_size(1);
const uint lid = get_local_id(1) * get_local_size(0) + get_local_id(0);
const uint group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
const uint id = ROWS == 1 ? (uint)get_global_id(0) : group * size + lid;
global uint *own = out + id * ${OWN_WORDS};
`;

/** For a kernel that leaves its groups to the device, and never asks about them. */
const GLOBAL_IDS = `const uint id = get_global_id(1) * get_global_size(0) + get_global_id(0);
const uint lid = get_global_id(0) % 12, group = get_global_id(1);
global uint *own = out + id * ${OWN_WORDS};
`;

/** Declares a function's variables, and returns the text that does so and the text that sums them up. */
function declareVariables(e, program) {
  const { dice } = e;
  const lines = [];
  const sums = [];
  const add = (type, text, sum) => {
    e.places.push({ type, text });
    if (sum) sums.push(sum);
  };
  const declare = (type, name) => {
    lines.push(`${type.name} ${name} = ${e.of(type, dice.below(2))};`);
    add(type, () => name);
    for (let lane = 0; lane < type.lanes; lane++) {
      const value = type.lanes > 1 ? `${name}.s${lane.toString(16)}` : name;
      sums.push(value, ...(type.bits === 64 ? [`${value} >> 32`] : []));
    }
  };
  for (const name of ['x', 'y', 'z']) declare(UINT, name);
  dice.times(1 + dice.below(4), (index) => declare(e.type(program.vectorPercent), `v${index}`));
  const word = () => e.of(UINT, 0);
  lines.push(`uint words[6] = { ${dice.times(1 + dice.below(6), word).join(', ')} }, *p = &z;`);
  lines.push(`Record r = { 1, ${word()}, { -2, 3 }, (uint2)(${word()}, 5) }, s = { 0 };`);
  lines.push(`Overlay u = { { ${dice.times(4, word).join(', ')} } };`);
  const indexed = (text, count) => (depth) =>
    `${text}[${program.hasFixedIndices ? dice.below(count) : e.index(count, depth)}]`;
  add(UINT, indexed('words', 6));
  add(UINT, () => '(*p)');
  add(UINT, indexed('own', OWN_WORDS));
  add(UINT, () => dice.pick(['r.word', 's.word']), 'r.word + s.word * 3u');
  add(integer('uchar'), () => 'r.tag', 'r.tag + s.tag * 3u');
  add(integer('short'), indexed('s.pair', 2), 's.pair[0] + s.pair[1] * 3 + r.pair[0] * 5 + r.pair[1] * 7');
  add(integer('uint', 2), () => 'r.both', 'r.both.x + r.both.y * 3u + s.both.x * 5u + s.both.y * 7u');
  add(
    ...dice.pick([
      [integer('uchar'), indexed('u.bytes', 16)],
      [integer('ushort'), indexed('u.halves', 8)],
    ]),
  );
  add(
    ...dice.pick([
      [integer('uint', 4), () => 'u.all'],
      [integer('ulong'), indexed('u.longs', 2)],
    ]),
  );
  sums.push(...dice.times(6, (index) => `words[${index}]`), ...dice.times(4, (index) => `u.words[${index}]`));
  for (const [type, names] of [
    ['half', program.halves],
    ['float', program.floats],
    ['double', program.doubles],
  ]) {
    for (const name of names) {
      lines.push(`${type} ${name} = ${word()} % 50u;`);
      sums.push({ half: `(int)(${name} * 0x1p20f)`, float: `(int)${name}`, double: `as_uint2(${name} + 3e6).x` }[type]);
    }
  }
  Object.assign(e, { halves: program.halves, floats: program.floats, doubles: program.doubles });
  const sum = sums.reduce((text, term) => `${text} sum = sum * 1000003u + (uint)(${term});`, 'uint sum = 0;');
  return { declarations: `${lines.join('\n')}\n`, sum };
}

function functionBody(dice, program, { barriers, count, depth, start = '', earlyExit, end }) {
  const e = new Expressions(dice, program.scalars);
  const { declarations, sum } = declareVariables(e, program);
  const context = {
    depth,
    loops: 0,
    barriers,
    jumps: barriers ? [] : [earlyExit],
    groupJumps: barriers ? [earlyExit] : [],
  };
  return `{\n${program.hasGroups ? IDS : GLOBAL_IDS}${declarations}${start}\n${new Statements(e, program).list(context, count)}${sum}\n${end}\n}\n`;
}

function helper(dice, program) {
  const name = `helper${program.helpers.length}`;
  const barriers = program.hasBarriers && dice.chance(40);
  const body = functionBody(dice, program, {
    barriers,
    count: 1 + dice.below(3),
    depth: 2,
    start: 'x += passed; r = record; y ^= *outer;',
    earlyExit: 'return r;',
    end: '*outer += y; r.word = sum; return r;',
  });
  program.helpers.push({ name, barriers });
  const attribute = dice.chance(30) ? '__attribute__((noinline)) ' : '';
  return `${attribute}Record ${name}(${PARAMETERS}, uint passed, Record record, uint *outer) ${body}`;
}

/** `omitted` holds the numbers of statements to leave out, which are below the result's `statementCount`. */
export function randomKernel(seed, omitted = new Set()) {
  const dice = new Dice(seed);
  const program = {
    omitted,
    number: 0,
    helpers: [],
    hasBarriers: dice.chance(45),
    hasGotos: dice.chance(30),
    hasFixedIndices: dice.chance(50),
    vectorPercent: dice.pick([0, 20, 50]),
    halves: seed >= FIRST_SEED_WITH_HALVES ? ['h', 'h2'] : [],
    subGroupSize: seed >= FIRST_SEED_WITH_SUB_GROUPS ? dice.pick([2, 4, 4, 8, 16, 16, 32]) : 0,
    floats: dice.chance(50) ? ['f', 'g'] : [],
    doubles: dice.chance(10) ? ['d'] : [],
    scalars: ['int', 'uint', ...['char', 'uchar', 'short', 'ushort', 'long', 'ulong'].filter(() => dice.chance(45))],
  };
  const local = dice.pick([
    [1, 1],
    [3, 1],
    [4, 1],
    [7, 1],
    [16, 1],
    [16, 1],
    [20, 1],
    [32, 1],
    [32, 1],
    [4, 4],
    [5, 3],
    [16, 2],
  ]);
  const global = [local[0] * (1 + dice.below(3)), local[1] > 1 ? local[1] * 2 : 1];
  program.hasGroups = program.hasBarriers || program.subGroupSize > 0 || dice.chance(50);
  if (!program.hasGroups) [global[0], global[1], local[0], local[1]] = [1 + dice.below(80), 1 + dice.below(3), 0, 0];
  const helpers = dice.times(dice.pick([0, 0, 1, 2]), () => helper(dice, program)).join('');
  const body = functionBody(dice, program, {
    barriers: program.hasBarriers,
    count: 3 + dice.below(6),
    depth: 3 + dice.below(2),
    earlyExit: '{ own[0] += x + y * 3u + z * 5u; return; }',
    end: 'own[0] += sum;',
  });
  const attribute = program.subGroupSize ? `__attribute__((intel_reqd_sub_group_size(${program.subGroupSize}))) ` : '';
  const source = `${PRELUDE}#define ROWS ${global[1]}\n${helpers}${attribute}kernel void random(${PARAMETERS}) ${body}`;
  return { seed, source, global, local, statementCount: program.number };
}
