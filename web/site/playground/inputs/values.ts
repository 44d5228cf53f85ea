// Turns the form's texts into a range and the bytes of arguments.
import type { Layout } from 'wasmcl';
import { drawLandscape } from '../../shell/landscape.js';
import { WIDTH } from './defaults.js';
import { codecOf, membersOf, type Scalar } from './elements.js';
import { parseList, type Formula, type Scope } from './expression.js';
import type { Parameter } from './signature.js';

const MAX_BYTES = 2 ** 28;

/** What changes from frame to frame. */
export interface Clock {
  time: number;
  frame: number;
  'pointer.x': number;
  'pointer.y': number;
}

export class InputError extends Error {
  constructor(
    readonly field: string,
    problem: string,
  ) {
    const [name, what] = field.split('@');
    super(`The ${what ?? 'value'} of ${name ? `'${name}'` : 'the range'}: ${problem}.`);
  }
}

/** The same numbers for the same name, so that both devices and every reader of a link get the same data. */
function randomFor(name: string): Formula {
  let state = [...name].reduce((hash, character) => Math.imul(hash, 31) + character.charCodeAt(0), 7);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const again = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((again ^ (again >>> 16)) >>> 0) / 2 ** 32;
  };
}

let landscape: ImageData | undefined;

/** A channel of the sample picture from 0 to 1, or with no channel its grey. `x` and `y` are in heights, from the middle. */
function samplePicture(x: number, y: number, channel?: number): number {
  if (!landscape) {
    const bitmap = drawLandscape();
    const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d') as OffscreenCanvasRenderingContext2D;
    pen.drawImage(bitmap, 0, 0);
    landscape = pen.getImageData(0, 0, bitmap.width, bitmap.height);
  }
  const { width, height, data } = landscape;
  const within = (value: number, size: number): number =>
    Math.min(Math.max(Math.floor(size / 2 + value * height), 0), size - 1);
  const at = 4 * (within(y, height) * width + within(x, width));
  return (
    (channel === undefined ? 0.3 * data[at]! + 0.6 * data[at + 1]! + 0.1 * data[at + 2]! : data[at + (channel % 4)]!) /
    255
  );
}

/** How elements lie in rows. A cell has several where, say, bytes make up pixels. */
export interface Grid {
  columns: number;
  perCell: number;
}

export class Values {
  readonly #known = new Map<string, number[] | undefined>();

  constructor(
    private readonly parameters: Parameter[],
    private readonly texts: Record<string, string>,
    private readonly clock: Clock,
  ) {}

  text(field: string): string {
    return this.texts[field] ?? '';
  }

  #parse(field: string, own: Scope = () => undefined): (() => Scalar)[] {
    const random = randomFor(field);
    const scope: Scope = (name) => {
      const value = own(name) ?? (name === 'random' ? random : this.#named(name));
      return typeof value === 'number' ? () => value : value;
    };
    try {
      return parseList(this.text(field), scope);
    } catch (error) {
      throw error instanceof InputError ? error : new InputError(field, (error as Error).message);
    }
  }

  #numbers(field: string): number[] {
    if (!this.#known.has(field)) {
      this.#known.set(field, undefined);
      this.#known.set(
        field,
        this.#parse(field).map((formula) => Number(formula())),
      );
    }
    const numbers = this.#known.get(field);
    if (!numbers) throw new InputError(field, 'it depends on itself');
    return numbers;
  }

  /** Whole numbers, no more of them than `count`. */
  sizes(field: string, count: number, least = 1): number[] {
    const sizes = this.#numbers(field).map(Math.ceil);
    if (sizes.length > count)
      throw new InputError(field, `it takes ${count > 1 ? `up to ${count} numbers` : 'one number'}`);
    const bad = sizes.find((size) => !(size >= least && size < 2 ** 32));
    if (bad !== undefined) throw new InputError(field, `${bad} is not from ${least} to ${2 ** 32 - 1}`);
    return sizes;
  }

  get global(): number[] {
    return this.sizes('@global', 3);
  }

  /** One number serves every dimension. */
  #perDimension(field: string, least: number): number[] {
    const sizes = this.sizes(field, this.global.length, least);
    return this.global.map((_, dimension) => sizes[dimension] ?? (sizes.length > 1 ? least : sizes[0]!));
  }

  get local(): number[] | undefined {
    return this.text('@local').trim() === 'auto' ? undefined : this.#perDimension('@local', 1);
  }

  get offset(): number[] {
    return this.#perDimension('@offset', 0);
  }

  #named(name: string): number | undefined {
    if (Object.hasOwn(this.clock, name)) return this.clock[name as keyof Clock];
    const product = (sizes: number[]): number => sizes.reduce((a, b) => a * b);
    // Where the device chooses, a group has no more work-items than this on any device.
    const local = (): number[] =>
      this.local ?? this.global.map((size) => Math.min(size, [256, 16, 6][this.global.length - 1]!));
    if (name === 'items') return product(this.global);
    if (name === 'groups') return product(local().map((size, dimension) => Math.ceil(this.global[dimension]! / size)));
    const [, range, axis = 'x'] = /^(global|local)(?:\.([xyz]))?$/.exec(name) ?? [];
    if (range) return (range === 'global' ? this.global : local())['xyz'.indexOf(axis)] ?? 1;
    const isValue = this.parameters.some(
      (parameter) => parameter.kind === 'value' && parameter.name === name.split('.')[0],
    );
    return isValue && Object.hasOwn(this.texts, name) ? this.#numbers(name)[0] : undefined;
  }

  /** The rows of a buffer, if the launch suggests any. */
  gridOf(length: number): Grid | undefined {
    const width = this.parameters.find(
      ({ name, kind, layout }) =>
        kind === 'value' && 'scalar' in layout && WIDTH.test(name) && !/filter|mask|kernel/i.test(name),
    );
    const columns = Math.floor(width ? this.#numbers(width.name)[0]! : this.global.length > 1 ? this.global[0]! : 0);
    if (!(columns > 1 && length > columns)) return undefined;
    const perItem = length / this.#named('items')!;
    return { columns, perCell: perItem === 3 || perItem === 4 ? perItem : 1 };
  }

  /** The items of a list are dealt to each member's numbers in turn, over and over. */
  bytes(name: string, layout: Layout, length = 1, grid?: Grid, scale = 1): Uint8Array<ArrayBuffer> {
    if (length * layout.size > MAX_BYTES) throw new InputError(`${name}@length`, 'it would take more than 256 MiB');
    const view = new DataView(new ArrayBuffer(length * layout.size));
    const { columns, perCell } = grid ?? { columns: Math.ceil(Math.sqrt(length)), perCell: 1 };
    const rows = Math.ceil(length / perCell / columns);
    const height = Math.max(rows, columns / 1.6);
    for (const { path, scalar, offsets } of membersOf(layout)) {
      let [i, lane] = [0, 0];
      const x = (): number => Math.floor(i / perCell) % columns;
      const y = (): number => Math.floor(i / perCell / columns);
      const channel = (): number | undefined => (perCell > 1 ? i % perCell : offsets.length > 1 ? lane : undefined);
      const picture = (): number => samplePicture((x() - columns / 2) / height, (y() - rows / 2) / height, channel());
      const position = new Map(Object.entries({ i: () => i, lane: () => lane, x, y, picture }));
      const formulas = this.#parse(name + path, (name) => position.get(name));
      const codec = codecOf(scalar);
      for (let next = 0; i < length; i++) {
        for (lane = 0; lane < offsets.length; lane++) {
          const value = formulas[next++ % formulas.length]!();
          const stored = scale === 1 ? value : Math.round(scale * Math.min(Math.max(Number(value), 0), 1));
          codec.set(view, i * layout.size + offsets[lane]!, stored);
        }
      }
    }
    return new Uint8Array(view.buffer);
  }
}
