// The formulas that inputs are written in. They come from links too, so they are parsed and never run as code.
import type { Scalar } from './elements.js';

export type Formula = () => number;

/** Gives a name's value, or with `random` the source of random numbers. */
export type Scope = (name: string) => Formula | undefined;

const TOKEN = /0x[\da-f]+[ul]*|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?[ful]*|[a-z_][\w.]*|\*\*|<<|>>|[<>=!]=|&&|\|\||\S/gi;

/** C's, from the loosest to the tightest, and then powers. Division does not round. */
const OPERATORS: Record<string, (a: number, b: number) => number>[] = [
  { '||': (a, b) => +Boolean(a || b) },
  { '&&': (a, b) => +Boolean(a && b) },
  { '|': (a, b) => a | b },
  { '^': (a, b) => a ^ b },
  { '&': (a, b) => a & b },
  { '==': (a, b) => +(a === b), '!=': (a, b) => +(a !== b) },
  { '<': (a, b) => +(a < b), '>': (a, b) => +(a > b), '<=': (a, b) => +(a <= b), '>=': (a, b) => +(a >= b) },
  { '<<': (a, b) => a * 2 ** b, '>>': (a, b) => Math.floor(a / 2 ** b) },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => a / b, '%': (a, b) => a % b },
  { '**': (a, b) => a ** b },
];

const FUNCTIONS = 'abs ceil cos exp floor hypot log log2 max min pow round sin sqrt tan'.split(' ');
const CONSTANTS = new Map(
  Object.entries({ pi: Math.PI, inf: Infinity, infinity: Infinity, nan: NaN, true: 1, false: 0 }),
);

const isNumber = (token = ''): boolean => /^\.?\d/.test(token);
const withoutSuffix = (token: string): string => token.replace(/^0x/i.test(token) ? /[ul]+$/i : /[ful]+$/i, '');

class Parser {
  #position = 0;

  constructor(
    private readonly tokens: string[],
    private readonly scope: Scope,
  ) {}

  get #next(): string | undefined {
    return this.tokens[this.#position];
  }

  #take(token: string): boolean {
    return this.#next === token && Boolean(++this.#position);
  }

  #expected(what: string): Error {
    return new Error(`expected ${what} ${this.#next ? `before "${this.#next}"` : 'at the end'}`);
  }

  #expect(token: string): void {
    if (!this.#take(token)) throw this.#expected(`"${token}"`);
  }

  /** list: item {[","] item} */
  list(): (() => Scalar)[] {
    const items = [this.#item()];
    while (this.#next) {
      if (!this.#take(',') && !isNumber(this.#next)) throw this.#expected('a comma');
      if (this.#next) items.push(this.#item());
    }
    return items;
  }

  /** An integer that stands alone keeps all of its 64 bits. */
  #item(): () => Scalar {
    const start = this.#position;
    const formula = this.#choice();
    const [, sign, digits] =
      /^(-?)(0x[\da-f]{14,}|\d{16,})[ul]*$/i.exec(this.tokens.slice(start, this.#position).join('')) ?? [];
    if (!digits) return formula;
    const exact = sign ? -BigInt(digits) : BigInt(digits);
    return () => exact;
  }

  /** choice: binary ["?" choice ":" choice] */
  #choice(): Formula {
    const condition = this.#binary(0);
    if (!this.#take('?')) return condition;
    const yes = this.#choice();
    this.#expect(':');
    const no = this.#choice();
    return () => (condition() ? yes() : no());
  }

  #binary(level: number): Formula {
    const operators = OPERATORS[level];
    if (!operators) return this.#operand();
    let formula = this.#binary(level + 1);
    while (Object.hasOwn(operators, this.#next ?? '')) {
      const operate = operators[this.tokens[this.#position++]!]!;
      const [left, right] = [formula, this.#binary(level + 1)];
      formula = () => operate(left(), right());
    }
    return formula;
  }

  /** operand: number | "-" operand | "(" choice ")" | name ["(" choice {"," choice} ")"] */
  #operand(): Formula {
    if (this.#take('-')) {
      const negated = this.#binary(OPERATORS.length - 1);
      return () => -negated();
    }
    if (this.#take('(')) {
      const inner = this.#choice();
      this.#expect(')');
      return inner;
    }
    const token = this.#next ?? '';
    if (!/^\.?\w/.test(token)) throw this.#expected('a number');
    this.#position++;
    if (!isNumber(token) && this.#take('(')) return this.#call(token);
    const named = isNumber(token) ? undefined : this.scope(token);
    if (named) return named;
    const value = isNumber(token) ? Number(withoutSuffix(token)) : CONSTANTS.get(token.toLowerCase());
    if (value === undefined) throw new Error(`"${token}" has no value here`);
    return () => value;
  }

  #call(name: string): Formula {
    const args: Formula[] = [];
    while (!this.#take(')')) {
      if (args.length && !this.#take(',')) throw this.#expected('")"');
      args.push(this.#choice());
    }
    const [limit] = args;
    const random = name === 'random' && this.scope(name);
    if (random) return limit ? () => Math.floor(random() * limit()) : random;
    if (!FUNCTIONS.includes(name))
      throw new Error(`"${name}" is none of the functions random, ${FUNCTIONS.join(', ')}`);
    const apply = Reflect.get(Math, name) as (...values: number[]) => number;
    return () => apply(...args.map((arg) => arg()));
  }
}

/** One or more formulas, with commas between them. Braces and brackets, as around pasted data, mean nothing. */
export function parseList(text: string, scope: Scope): (() => Scalar)[] {
  return new Parser(text.replace(/[{}[\]]/g, ' ').match(TOKEN) ?? [], scope).list();
}
