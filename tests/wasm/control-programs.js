// Random control flow, written both as OpenCL C and as a JavaScript generator that yields at barriers.
import { seeded } from './widths.js';

export const GROUP_LIMIT = 64;
const ARRAY_LENGTH = 8;

/** Text in both languages. Every integer is an int that wraps; JavaScript needs `| 0` for that. */
const both = (c, js = c) => ({ c, js });
const join = (parts) => both(parts.map((part) => part.c).join('\n'), parts.map((part) => part.js).join('\n'));
const fill = (form, ...parts) => both(form(...parts.map((part) => part.c)), form(...parts.map((part) => part.js)));
const wrapping = (operator) => (x, y) =>
  both(
    `(int)((uint)${x.c} ${operator} (uint)${y.c})`,
    operator === '*' ? `Math.imul(${x.js}, ${y.js})` : `((${x.js} ${operator} ${y.js}) | 0)`,
  );
const named = (name) => (x, y) => both(`${name}(${x.c}, ${y.c})`, `Math.${name}(${x.js}, ${y.js})`);
const plain = (form) => (x, y) => fill(form, x, y);

const OPERATORS = [
  wrapping('+'),
  wrapping('+'),
  wrapping('-'),
  wrapping('*'),
  named('min'),
  named('max'),
  plain((x, y) => `(${x} ^ ${y})`),
  plain((x, y) => `(${x} & ${y})`),
  plain((x, y) => `(${x} >> (${y} & 7))`),
  plain((x, y) => `((${x} % ((${y} & 63) + 1)) | 0)`),
];

class Writer {
  constructor(seed, hasBarriers) {
    this.random = seeded(seed);
    this.hasBarriers = hasBarriers;
    this.labels = 0;
    this.callee = undefined;
  }

  pick(choices) {
    return choices[this.random(choices.length)];
  }

  /** With `scope.shared`, the same for the whole group. */
  expression(scope, depth) {
    const own = scope.shared ? [] : ['x', 'x', 'id', 'row', 'a', 'b', 'c', ...scope.counters];
    if (!depth) return both(this.pick([...own, ...scope.sharedCounters, 'n', 'u', `${this.random(40)}`]));
    const [x, y] = [this.expression(scope, depth - 1), this.expression(scope, this.random(depth))];
    const kind = this.random(12);
    if (kind === 0) return fill((index) => `data[${index} & 255]`, x);
    if (kind === 1 && !scope.shared) return fill((index) => `own[${index} & ${ARRAY_LENGTH - 1}]`, x);
    if (kind === 2) return fill((test, yes, no) => `(${test} ? ${yes} : ${no})`, this.condition(scope), x, y);
    return this.pick(OPERATORS)(x, y);
  }

  condition(scope) {
    const [x, y] = [this.expression(scope, this.random(2)), this.expression(scope, this.random(2))];
    const operator = this.pick(['<', '<', '>=', '==', '!=']);
    return fill((left, right) => `(${left} ${operator} ${right})`, x, y);
  }

  /** A value passes between neighbours through local memory. */
  exchange(scope) {
    const barrier = both('barrier(CLK_LOCAL_MEM_FENCE);', 'yield;');
    const put = fill((value) => `tile[id] = ${value};`, this.expression(scope, 1));
    return join([put, barrier, both(`b ^= tile[(id + ${1 + this.random(5)}) % size];`), barrier]);
  }

  branch(scope, depth, isShared) {
    const inner = { ...scope, together: scope.together && isShared };
    const otherwise = this.random(2) ? this.statements(inner, depth - 1) : both('');
    const test = this.condition({ ...scope, shared: isShared });
    return fill(
      (c, yes, no) => `if ${c} {\n${yes}\n} else {\n${no}\n}`,
      test,
      this.statements(inner, depth - 1),
      otherwise,
    );
  }

  /** Work-items may only jump out of what has no barriers, unless they all do. */
  loop(scope, depth, isShared) {
    const name = `i${this.labels++}`;
    const together = scope.together && isShared && this.random(3) > 0;
    const inner = { ...scope, together, targets: [...scope.targets, { name, together }] };
    inner[together ? 'sharedCounters' : 'counters'] = [...scope[together ? 'sharedCounters' : 'counters'], name];
    const start = isShared || this.random(2) ? '0' : '(x & 3)';
    const bound = this.expression({ ...scope, shared: isShared }, 1);
    const body = this.statements(inner, depth - 1);
    const head = (limit) => `${name} = ${start}, end${name} = ${limit} & 7; ${name} < end${name}; ${name}++`;
    return both(
      `for (int ${head(bound.c)}) {\n{${body.c}}\nnext${name}:;\n}\nafter${name}:;`,
      `${name}: for (let ${head(bound.js)}) {\n${body.js}\n}`,
    );
  }

  jump(scope) {
    const target = this.pick([...scope.targets, ...scope.targets, { together: this.hasBarriers }]);
    if (target.together && !scope.together) return both('c ^= 1;');
    const test = this.condition({ ...scope, shared: target.together });
    let jump = this.random(2)
      ? both(`goto next${target.name};`, `continue ${target.name};`)
      : both(`goto after${target.name};`, `break ${target.name};`);
    if (!target.name) jump = both('return a ^ b;');
    return fill((c, go) => `if ${c} { a ^= 5; ${go} }`, test, jump);
  }

  statement(scope, depth) {
    const kind = this.random(depth ? 13 : 8);
    const isShared = this.random(2) === 0;
    if (kind >= 11) return this.loop(scope, depth, isShared);
    if (kind >= 8) return this.branch(scope, depth, isShared);
    if (kind === 7) return this.jump(scope);
    if (kind === 6 && scope.together) return this.exchange(scope);
    const value = this.expression(scope, 2);
    if (kind === 5)
      return fill((index, v) => `own[${index} & ${ARRAY_LENGTH - 1}] = ${v};`, this.expression(scope, 0), value);
    if (kind === 4) return fill((v) => `trace[place] = (trace[place] >> 1) ^ ${v};`, value);
    if (kind === 3 && this.callee) return fill((v) => `c ^= ${this.callee}(${v}, ARGUMENTS);`, value);
    const target = this.pick(['a', 'b', 'c']);
    return fill((v) => `${target} = ${v};`, value);
  }

  statements(scope, depth) {
    return join(Array.from({ length: 1 + this.random(4) }, () => this.statement(scope, depth)));
  }

  body(depth) {
    const scope = { together: this.hasBarriers, counters: [], sharedCounters: [], targets: [] };
    const start = both(
      `int b = x, c = u, own[${ARRAY_LENGTH}] = {1, 2, 3};`,
      `let b = x, c = u; const own = Int32Array.of(1, 2, 3, 0, 0, 0, 0, 0);`,
    );
    return join([
      start,
      this.statements(scope, depth),
      this.statements(scope, depth),
      both('return a ^ (b >> 1) ^ (c >> 2) ^ own[a & 7];'),
    ]);
  }
}

const NAMES = ['x', 'row', 'id', 'size', 'place', 'n', 'u'];
const PARAMETERS = `int a, ${NAMES.map((name) => `int ${name}`).join(', ')}, global const int *data, global int *trace, local int *tile`;
const ARGUMENTS = [...NAMES, 'data', 'trace', 'tile'].join(', ');

/** The kernel `k${seed}`, and `item(a, x, row, id, size, place, n, u, data, trace, tile)`, which runs a work-item. */
export function controlProgram(seed) {
  const writer = new Writer(seed, false);
  const callee = writer.body(1);
  writer.hasBarriers = seed % 2 === 1;
  writer.callee = `callee${seed}`;
  const main = writer.body(3);
  const source = `
    __attribute__((noinline)) int callee${seed}(${PARAMETERS}) {\n${callee.c}\n}
    __attribute__((always_inline)) int main${seed}(${PARAMETERS}) {\n${main.c}\n}
    kernel void k${seed}(global int *out, global int *trace, global const int *data, int n, int u) {
      local int tile[${GROUP_LIMIT}];
      int x = get_global_id(0), row = get_global_id(1), place = row * get_global_size(0) + x;
      int id = get_local_id(1) * get_local_size(0) + get_local_id(0), size = get_local_size(0) * get_local_size(1);
      out[place] = main${seed}(data[place & 255], ARGUMENTS);
    }`.replaceAll('ARGUMENTS', ARGUMENTS);
  const script = `function callee${seed}(a, ARGUMENTS) {\n${callee.js}\n}\nreturn function* (a, ARGUMENTS) {\n${main.js}\n}`;
  return { source, item: new Function(script.replaceAll('ARGUMENTS', ARGUMENTS))() };
}
