// Statements that end, race with no other work-item, and reach a barrier only with the whole group. Any of them can be
// left out without making the rest invalid, which is how a failing kernel is reduced.
import { integer, UINT } from './expressions.js';

export const OWN_WORDS = 8;
const MAX_LOOP_NESTING = 3;

/**
 * A context says what is allowed at a place: `depth` more levels, `loops` around it, `barriers`, the `jumps` that any
 * work-item may take, and the `groupJumps` that only the whole group may.
 */
export class Statements {
  /** `program` has the `helpers` so far, the next statement's `number`, and the numbers that are `omitted`. */
  constructor(expressions, program) {
    Object.assign(this, { e: expressions, dice: expressions.dice, program });
  }

  list(context, count = 1 + this.dice.below(3)) {
    return this.dice.times(count, () => this.statement({ ...context, depth: context.depth - 1 })).join('');
  }

  target() {
    return this.dice.pick(this.e.places.filter((place) => !place.isReadOnly));
  }

  /** Keeps the old value in the new one, so that an early mistake shows at the end. */
  mix(text) {
    const name = this.dice.pick(['x', 'y', 'z']);
    return `${name} = ${name} * 31u + (uint)(${text});`;
  }

  assignment() {
    const { dice, e } = this;
    const { text, type } = this.target();
    if (type.lanes > 1 && dice.chance(50)) {
      const [part, lanes] = dice.pick([
        ['.s0', 1],
        ['.s1', 1],
        ['.s10', 2],
        [`.s${(type.lanes - 1).toString(16)}`, 1],
      ]);
      return `${text(1)}${part} = ${e.of(integer(type.scalar, lanes))};`;
    }
    const operators =
      type.scalar === 'uint' || type.scalar === 'ulong' ? ['=', '+=', '+=', '^=', '-=', '*='] : ['=', '^='];
    return `${text(1)} ${dice.pick(operators)} ${e.of(type, 1 + dice.below(3))};`;
  }

  privatePointer() {
    return this.dice.pick([
      () => '&z',
      () => '&r.word',
      () => `&words[${this.e.index(6)}]`,
      () => `u.words + ${this.e.index(4)}`,
    ])();
  }

  memory() {
    const { dice, e } = this;
    const atomic = dice.below(4);
    return dice.call([
      [3, () => `p = ${e.condition(1)} ? ${this.privatePointer()} : ${this.privatePointer()};`],
      [1, () => `for (uint *w = words + ${e.index(6)}; w < words + 6; w++) *w += ${e.of(UINT, 1)};`],
      [2, () => `for (int k = 0; k < 6; k++) words[k] ^= words[(k + ${1 + dice.below(5)}) % 6] + ${e.of(UINT, 0)};`],
      [2, () => dice.pick(['s = r;', 'r = s;', '{ Record t = r; r = s; s = t; }'])],
      [1, () => `*(${e.condition(1)} ? &r : &s) = (Record){ .word = ${e.of(UINT, 1)}, .tag = 3 };`],
      [2, () => `bytes[id] += ${e.of(integer('uchar'), 1)};`],
      [1, () => `((global AliasingShort *)own)[${e.index(OWN_WORDS * 2)}] = ${e.of(integer('ushort'), 1)};`],
      [1, () => `vstore3(${e.of(integer('uint', 3), 1)}, ${e.index(2)}, own);`],
      [
        2,
        () => `for (uint k = 0; k < ${e.index(5)}; k++) own[1] += in[k + ${e.inputIndex(0)}] ^ own[${dice.below(3)}];`,
      ],
      [2, () => `atomic_${['add', 'xor', 'max', 'or'][atomic]}(totals + ${atomic}, ${e.of(UINT, 1)});`],
    ]);
  }

  withPlace(place, make) {
    this.e.places.push(place);
    const text = make();
    this.e.places.pop();
    return text;
  }

  scopedVariable(context) {
    const type = this.e.type(25);
    const name = `t${this.program.number}`;
    const set = () => `${name} = ${this.e.of(type)};`;
    const start = this.dice.chance(70) ? set() : `if (${this.e.condition()}) ${set()} else ${set()}`;
    const rest = () => this.list(context) + this.mix(type.lanes > 1 ? `${name}.s1` : name);
    return `{ ${type.name} ${name}; ${start}\n${this.withPlace({ text: () => name, type }, rest)} }`;
  }

  loop(context) {
    const { dice, e } = this;
    const isUniform = dice.chance(context.barriers ? 70 : 45);
    const barriers = context.barriers && isUniform;
    const counter = `i${this.program.number}`;
    const bound = !isUniform ? `${e.of(UINT, 1)} % 5u` : dice.chance(50) ? `${dice.below(6)}u` : `${e.uniform()} % 4u`;
    const exits = ['break;', 'continue;'];
    const farJumps = context.jumps.filter((jump) => !exits.includes(jump));
    const inner = { ...context, loops: context.loops + 1, barriers, groupJumps: barriers ? exits : [] };
    inner.jumps = barriers ? [] : [...exits, ...farJumps];
    if (barriers) e.uniforms.push(counter);
    const body = this.withPlace({ text: () => counter, type: UINT, isReadOnly: true }, () => this.list(inner));
    if (barriers) e.uniforms.pop();
    const extra = barriers || dice.chance(70) ? '' : ` && ${e.condition(1)}`;
    return dice.pick([
      `for (uint ${counter} = 0; ${counter} < ${bound}${extra}; ${counter}++) {\n${body}}`,
      `for (uint ${counter} = 0; ${counter} < ${bound}${extra}; ${counter}++) {\n${body}}`,
      `{ uint ${counter} = ${bound}; while (${counter}--${extra}) {\n${body}} }`,
      `{ uint ${counter} = 0; do {\n${body}} while (++${counter} < ${bound}${extra}); }`,
    ]);
  }

  branch(context) {
    const { dice, e } = this;
    const isUniform = context.barriers && dice.chance(50);
    const inner = isUniform ? context : { ...context, barriers: false, groupJumps: [] };
    const condition = isUniform ? `(${e.uniform()} & ${1 << dice.below(3)})` : e.condition();
    return `if (${condition}) {\n${this.list(inner)}}${dice.chance(50) ? ` else {\n${this.list(inner)}}` : ''}`;
  }

  choice(context) {
    const { dice } = this;
    const inner = { ...context, barriers: false, groupJumps: [], jumps: [...new Set([...context.jumps, 'break;'])] };
    const labels = ['case 0:', 'case 1: case 5:', 'default:', 'case 2:', 'case 4:'].filter(() => dice.chance(70));
    const cases = labels.map((label) => `${label} ;\n${this.list(inner, 1)}${dice.chance(65) ? 'break;\n' : ''}`);
    return `switch (${this.e.of(UINT, 1)} % 7u) {\n${cases.join('')}}`;
  }

  labelled(context) {
    const { dice, e } = this;
    const label = `l${this.program.number}`;
    const fuel = `f${this.program.number}`;
    const inner = { ...context, barriers: false, groupJumps: [] };
    const looping = { ...inner, loops: context.loops + 1, jumps: [] };
    const mayLoop = context.loops < MAX_LOOP_NESTING;
    const part = () => this.list(looping, 1);
    return dice.call([
      [3, () => `{\n${this.list({ ...inner, jumps: [...inner.jumps, `goto ${label};`] })}}\n${label}: ;`],
      [mayLoop, () => `{ uint ${fuel} = 3; ${label}: ;\n${part()}if (--${fuel} && ${e.condition(1)}) goto ${label}; }`],
      [
        mayLoop,
        () =>
          `{ int ${fuel} = 0; if (${e.condition(1)}) goto ${label};\n` +
          `for (; ${fuel} < 3; ${fuel}++) {\n${part()}${label}: ;\n${part()}} }`,
      ],
    ]);
  }

  exchange() {
    const { dice, e } = this;
    const wait = (fence = 'LOCAL') => `barrier(CLK_${fence}_MEM_FENCE);`;
    const other = dice.pick([`(lid + ${1 + dice.below(3)}) % size`, 'size - 1 - lid', '0', `${e.of(UINT, 0)} % size`]);
    const value = e.of(UINT, 1);
    return dice.call([
      [4, () => `shared[lid] = ${value}; ${wait()} ${this.mix(`shared[${other}]`)} ${wait()}`],
      [
        1,
        () =>
          `((local uchar *)shared)[lid] = ${value}; ${wait()} ${this.mix(`((local uchar *)shared)[size - 1 - lid]`)} ${wait()}`,
      ],
      [
        1,
        () =>
          `if (lid == 0) *shared = 0; ${wait()} atomic_add(shared, ${value}); ${wait()} ${this.mix('*shared')} ${wait()}`,
      ],
      [
        1,
        () =>
          `${wait('GLOBAL')} ${this.mix(`own[((int)((lid + 1) % size) - (int)lid) * ${OWN_WORDS}]`)} ${wait('GLOBAL')}`,
      ],
      [
        1,
        () =>
          `shared[lid] = ${value}; ${wait()} for (uint step = 16; step; step >>= 1) { ` +
          `if (lid < step && lid + step < size) shared[lid] += shared[lid + step]; ${wait()} } ${this.mix('*shared')} ${wait()}`,
      ],
    ]);
  }

  /** Where the whole group arrives any function will do, and elsewhere those for a part of a sub-group. */
  subGroupCall(context) {
    const { dice, e } = this;
    const value = e.of(integer(dice.pick(this.program.scalars)), 1);
    const form = dice.pick(['reduce', 'reduce', 'scan_inclusive', 'scan_exclusive']);
    const operation = dice.pick(['add', 'min', 'max', 'mul', 'and', 'or', 'xor']);
    return this.mix(
      dice.call([
        [3, () => `sub_group_non_uniform_${form}_${operation}(${value})`],
        [1, () => `sub_group_clustered_reduce_${operation}(${value}, 2u)`],
        [2, () => `sub_group_ballot(${e.condition(1)}).x`],
        [1, () => `sub_group_broadcast_first(${value})`],
        [1, () => 'sub_group_elect() != 0'],
        [context.barriers && 4, () => `sub_group_${form}_${dice.pick(['add', 'min', 'max'])}(${value})`],
        [context.barriers && 3, () => `sub_group_shuffle(${value}, ${e.of(UINT, 0)} % get_sub_group_size())`],
      ]),
    );
  }

  call(helpers) {
    const { name } = this.dice.pick(helpers);
    const passed = `${this.e.of(UINT, 1)}, ${this.dice.pick(['r', 's'])}, ${this.dice.chance(50) ? 'p' : this.privatePointer()}`;
    return `{ Record t = ${name}(CONTEXT, ${passed}); ${this.dice.chance(50) ? 's = t;' : ''} ${this.mix('t.word')} }`;
  }

  statement(context) {
    const { dice, e, program } = this;
    const number = program.number++;
    const nests = context.depth > 0;
    const helpers = program.helpers.filter((helper) => context.loops < 2 && (context.barriers || !helper.barriers));
    const text = dice.call([
      [10, () => this.assignment()],
      [4, () => this.mix(e.of(e.type(), 2))],
      [5, () => this.memory()],
      [e.floats.length && 2, () => `${dice.pick(e.floats)} = clamp(${e.float(2, 2)}, -63.0f, 63.0f);`],
      [e.halves.length && 6, () => `${dice.pick(e.halves)} = fmin(fmax(${e.half(2)}, -500.0h), 500.0h);`],
      [e.doubles.length && 2, () => `${dice.pick(e.doubles)} = clamp(${e.double(2)}, -1e6, 1e6);`],
      [helpers.length && 3, () => this.call(helpers)],
      [
        context.jumps.length && 5,
        () => `if (${e.condition()}) { ${dice.chance(40) ? this.mix('7') : ''} ${dice.pick(context.jumps)} }`,
      ],
      [context.groupJumps.length && 2, () => `if (${e.uniform()} % 3u == 1) ${dice.pick(context.groupJumps)}`],
      [context.barriers && 7, () => this.exchange()],
      [program.subGroupSize && 5, () => this.subGroupCall(context)],
      [nests && 7, () => this.branch(context)],
      [nests && context.loops < MAX_LOOP_NESTING && 7, () => this.loop(context)],
      [nests && 2, () => this.choice(context)],
      [nests && 2, () => this.scopedVariable(context)],
      [nests && program.hasGotos && 4, () => this.labelled(context)],
    ]);
    return program.omitted.has(number) ? '' : `${text}\n`;
  }
}
