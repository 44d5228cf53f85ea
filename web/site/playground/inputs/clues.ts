// What a kernel's text suggests about the launch that it was written for. A wrong guess only gives a poorer default.
import { parseList } from './expression.js';

const COMMENT_OR_STRING = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"/g;
const DIRECTIVE = /^[ \t]*#.*/gm;
const ATTRIBUTE = /__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)/g;
const WORD = /[A-Za-z_]\w*/g;

const count = (text: string, pattern: string): number => text.match(new RegExp(pattern, 'g'))?.length ?? 0;

function functionsIn(code: string): Map<string, string> {
  const functions = new Map<string, string>();
  let [depth, start] = [0, 0];
  for (const { 0: mark, index } of code.matchAll(/[{};]/g)) {
    if (mark !== ';') depth += mark === '{' ? 1 : -1;
    if (depth) continue;
    const text = code.slice(start, (start = index + 1));
    const name = /(\w+)\s*\(/.exec(text.replace(ATTRIBUTE, ''))?.[1];
    if (name && mark === '}') functions.set(name, text);
  }
  return functions;
}

export class Clues {
  readonly #macros = new Map<string, string>();
  readonly #body: string;
  /** The kernel, with the functions and macros that it uses. */
  readonly #all: string;

  constructor(source: string, options: string, kernel: string) {
    const code = source.replace(/\\\r?\n/g, '').replace(COMMENT_OR_STRING, ' ');
    const defined = [...code.matchAll(/#\s*define\s+(\w+)(.*)/g), ...options.matchAll(/-D\s*(\w+)=(\S+)/g)];
    for (const [, name = '', text = ''] of defined) this.#macros.set(name, text);
    const functions = functionsIn(code.replace(DIRECTIVE, ''));
    const own = functions.get(kernel) ?? code;
    const used = new Set([own]);
    for (const text of used) {
      for (const word of text.match(WORD) ?? []) used.add(functions.get(word) ?? this.#macros.get(word) ?? '');
    }
    this.#body = own.slice(own.indexOf('{'));
    this.#all = [...used].join('\n');
  }

  has(pattern: RegExp | string): boolean {
    return new RegExp(pattern).test(this.#all);
  }

  get loops(): number {
    return count(this.#all, '\\b(for|while)\\b');
  }

  get dimensions(): number {
    const asked = this.#all.matchAll(/\bget_(?:(?:global|local|group)_(?:id|size)|num_groups)\s*\(\s*([12])\s*\)/g);
    return Math.max(0, ...Array.from(asked, ([, dimension]) => Number(dimension))) + 1;
  }

  /** The value of a constant expression, or NaN. */
  #evaluate(text: string, values = new Map<string, number>()): number {
    const scope = (name: string) => {
      // Setting it first ends a macro that names itself.
      if (!values.has(name)) values.set(name, NaN).set(name, this.#evaluate(this.#macros.get(name) ?? '', values));
      return () => values.get(name) ?? NaN;
    };
    try {
      return Number(parseList(text, scope)[0]?.());
    } catch {
      return NaN;
    }
  }

  /** The value of the first macro in use that has such a name, and is a count. */
  macro(pattern: RegExp): number | undefined {
    const names = [...this.#macros.keys()].filter((name) => pattern.test(name) && this.has(`\\b${name}\\b`));
    return names.map((name) => this.#evaluate(name)).find((value) => Number.isInteger(value) && value > 1);
  }

  get requiredGroup(): number[] | undefined {
    const list = /reqd_work_group_size\s*\(((?:[^()]|\([^()]*\))*)\)/.exec(this.#all)?.[1];
    const sizes = list?.split(',').map((size) => this.#evaluate(size));
    return sizes?.every(Number.isInteger) ? sizes : undefined;
  }

  /** The sizes of the first local array, innermost first. */
  get localArray(): number[] {
    const sizes = /\b(?:__)?local\s[\w\s]+((?:\[[^\]]+\]\s*)+)/.exec(this.#body)?.[1]?.match(/[^[\]]+(?=\])/g);
    return (sizes ?? [])
      .map((size) => this.#evaluate(size))
      .filter((size) => size >= 1)
      .reverse();
  }

  /** The kernel does nothing with the memory but store to it, or count in it. */
  onlyWrites(name: string): boolean {
    let flat = this.#body;
    for (let before = ''; before !== flat;) [before, flat] = [flat, flat.replace(/\[[^[\]]*\]/g, '')];
    const stores = [
      `\\b${name}(?:\\s*(?:\\.|->)\\w+)*\\s*(?:=(?!=)|\\+\\+)`,
      `\\b(?:atom\\w+|write_image\\w+)\\s*\\([\\s&(]*${name}\\b`,
      `\\bvstore\\w*\\s*\\([^;]*\\b${name}\\b[^,;]*;`,
    ];
    const stored = stores.reduce((sum, pattern) => sum + count(flat, pattern), 0);
    return stored > 0 && stored >= count(flat, `(?<!\\.)\\b${name}\\b`);
  }

  /** The number bounds an index, or is the length of a row. */
  isExtent(name: string): boolean {
    const word = name.replaceAll('.', '\\.');
    return this.has(`(?:(?<!<)<|>=)\\s*${word}\\b|\\[[^\\]]*(?:\\*\\s*${word}\\b|\\b${word}\\s*\\*)`);
  }
}
