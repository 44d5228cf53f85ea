// A pasted kernel comes without its host. What the compiler and a checked run complain of shows what that supplied.
import { EXTENT, TILE, type Field } from './defaults.js';
import type { Signature } from './signature.js';

const OVERRUN = /^(.*?)work-item .* (\d+) bytes? at offset (-?\d+) of argument '(\w+)', whose size is (\d+)/;
const UNKNOWN_NAME =
  /^(.*?)error: (use of undeclared identifier|unknown type name) '([A-Z][A-Z\d_]*|real(?:_t)?|Dtype)'/gm;
const STANDARD_NAME = /^(CLK?|M|FLT|DBL|U?INT)_/;
const MACROS: [RegExp, number][] = [
  [/RADIUS|HALO|HALF/, 1],
  [/FILTER|MASK/, 3],
  [TILE, 16],
  [EXTENT, 256],
  [/BINS|ITER/, 256],
];
const MAX_BYTES = 2 ** 26;
const MAX_OFFSET = 8;

const powerOfTwoFrom = (value: number): number => 2 ** Math.ceil(Math.log2(value));

/** The parameter whose bounds a checked run has crossed, if that is why it failed. */
export const overrunTarget = (fault: string): string | undefined => OVERRUN.exec(fault)?.[4];

export class Fitting {
  /** The defaults that have been replaced, by field. */
  readonly texts = new Map<string, string>();
  readonly #warnings = new Map<string, string>();
  /** For each buffer, its first default, and how far it has grown. */
  readonly #growth = new Map<string, { text: string; base: number; length: number }>();
  #offset = 0;

  /** In the form of a build log, so that they mark their lines. */
  get warnings(): string {
    return [...this.#warnings.values()].join('');
  }

  /** Defines the names in capitals that a failed build missed. Returns whether there were any. */
  define(log: string): boolean {
    const known = this.#warnings.size;
    for (const [, place, problem, name = ''] of log.matchAll(UNKNOWN_NAME)) {
      if (STANDARD_NAME.test(name) || this.#warnings.has(name)) continue;
      const number = MACROS.find(([pattern]) => pattern.test(name))?.[1] ?? 2;
      const option = `-D ${name}=${problem?.includes('type') ? 'float' : number}`;
      this.texts.set('@options', `${this.texts.get('@options') ?? ''} ${option}`.trim());
      this.#warnings.set(name, `${place}warning: '${name}' is not defined, so the build options have ${option}\n`);
    }
    return this.#warnings.size > known;
  }

  /** Changes one of the fields so that the access which failed may fit. Returns false if none can help. */
  makeRoom(fault: string, { parameters }: Signature, fields: Field[]): boolean {
    const [, place = '', bytes, offset, name, size] = OVERRUN.exec(fault) ?? [];
    const parameter = parameters.find((parameter) => parameter.name === name);
    const isBefore = Number(offset) < 0;
    const field = fields.find(({ id }) => id === (isBefore ? '@offset' : `${name}@length`));
    if (!parameter || !field || (isBefore && parameter.kind === 'local')) return false;
    if (isBefore) return this.#shift(`${place}warning: the kernel reaches before the start of '${name}'`);

    const element = parameter.layout.size;
    const base = Number(size) / element;
    const growth = this.#growth.get(field.id) ?? { text: field.text, base, length: base };
    const needed = Math.ceil((Number(offset) + Number(bytes)) / element);
    // The first fault need not be the farthest, so each step is larger than the last.
    const extra = powerOfTwoFrom(Math.max(needed, growth.length + 1) - growth.base);
    const least = Math.ceil(needed / growth.base);
    const times = least <= 4 ? least : powerOfTwoFrom(least);
    const isMargin = 2 * extra < growth.base;
    growth.length = isMargin ? growth.base + extra : growth.base * times;
    if (growth.length * element > MAX_BYTES) return false;
    this.#growth.set(field.id, growth);
    this.texts.set(field.id, `${growth.text} ${isMargin ? `+ ${extra}` : `* ${times}`}`);
    // Several elements for each work-item are usual. A few more than that may well be a bug.
    if (isMargin)
      this.#warnings.set(
        field.id,
        `${place}warning: the kernel reaches past element ${growth.base - 1} of '${name}', so that now has ${growth.length}\n`,
      );
    else this.#warnings.delete(field.id);
    return true;
  }

  /** A stencil without tests at its edges is launched on the inner cells. */
  #shift(warning: string): boolean {
    if (this.#offset >= MAX_OFFSET) return false;
    this.#offset = 2 * this.#offset || 1;
    this.texts.set('@offset', String(this.#offset));
    this.#warnings.set('@offset', `${warning}, so the range now starts at ${this.#offset}\n`);
    return true;
  }

  /** Takes back all but the build options, once it is clear that no room will do. */
  giveUp(): void {
    for (const changes of [this.texts, this.#warnings]) {
      for (const id of changes.keys()) if (/@(length|offset)$/.test(id)) changes.delete(id);
    }
  }
}
