// The types of OpenCL C as the compiler describes them, and the types of buffers' elements.
import { MAX_SIZE, wholeNumber, wrongType } from './checks.js';
import type { ElementType, Layout, StructType, TypedArrayConstructor } from './types.js';

/** The typed arrays whose elements are each scalar type. */
export const ARRAYS: Record<string, TypedArrayConstructor> = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  long: BigInt64Array,
  ulong: BigUint64Array,
  float: Float32Array,
  double: Float64Array,
};

/** Frozen, as codecs are made once for each. */
export const parseLayouts = (json: string): unknown => JSON.parse(json, (_, value) => Object.freeze(value) as unknown);

export const isLayout = (type: unknown): type is Layout =>
  typeof type === 'object' && !!type && 'size' in type && ('fields' in type || 'element' in type || 'scalar' in type);

export const memberNames = ({ fields }: StructType): string[] =>
  fields.flatMap(({ name, type }) => (name || !('fields' in type) ? [name] : memberNames(type)));

/** Whether plain data are equal throughout. */
export function same(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return Object.is(a, b);
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(Reflect.get(a, key), Reflect.get(b, key)));
}

const shapes = new WeakMap<Layout, string>();

/** All of a layout but the names of its types, which typedefs and other programs may give differently. */
function shapeOf(layout: Layout): string {
  const shape =
    shapes.get(layout) ??
    ('fields' in layout
      ? `{${layout.fields.map(({ name, offset, type }) => `${name}@${offset}:${shapeOf(type)}`).join()}}${layout.size}`
      : 'element' in layout
        ? `${shapeOf(layout.element)}[${layout.count}]`
        : `${layout.scalar}${layout.lanes}`);
  shapes.set(layout, shape);
  return shape;
}

export const sameLayout = (a: Layout, b: Layout): boolean => a === b || shapeOf(a) === shapeOf(b);

export function nameOf(type: ElementType): string {
  if (typeof type === 'function') return type.name;
  if ('fields' in type) return type.name ?? `{ ${memberNames(type).join(', ')} }`;
  return 'element' in type
    ? `${nameOf(type.element)}[${type.count}]`
    : type.scalar + (type.lanes > 1 ? type.lanes : '');
}

export function elementSize(type: ElementType): number {
  if (isLayout(type)) return wholeNumber(`the size of ${nameOf(type)}`, type.size, 1);
  if (typeof type === 'function' && type.BYTES_PER_ELEMENT) return type.BYTES_PER_ELEMENT;
  throw wrongType('the type', "a typed array constructor, such as Float32Array, or one of a program's types", type);
}

export const byteLengthOf = (type: ElementType, length: unknown, least = 1): number =>
  wholeNumber('the length', length, least, Math.floor(MAX_SIZE / elementSize(type))) * elementSize(type);

export function lengthAs(type: ElementType, byteLength: number): number {
  const length = byteLength / elementSize(type);
  if (Number.isInteger(length)) return length;
  throw new RangeError(`${byteLength} bytes are no whole number of ${nameOf(type)} elements`);
}

const isFloating = ({ name }: TypedArrayConstructor): boolean => name.startsWith('Float');

const innermost = (layout: Layout): Layout => ('element' in layout ? innermost(layout.element) : layout);

/**
 * What a pointer to `pointee` wants, if a buffer of `type` would be a mistake. Unsigned arrays count as raw bits, and
 * so do pointers to chars, halves and void. A pointer to structs takes those structs, or any typed array.
 */
export function betterTypeFor(pointee: Layout | undefined, type: ElementType): string | undefined {
  if (!pointee) return undefined;
  const wanted = innermost(pointee);
  const given = typeof type === 'function' ? type : innermost(type);
  if (!('scalar' in wanted))
    return typeof given === 'function' || sameLayout(wanted, given) ? undefined : nameOf(wanted);
  const array = ARRAYS[wanted.scalar];
  if (!array || array.BYTES_PER_ELEMENT === 1) return undefined;
  const numbers = typeof given === 'function' ? given : 'scalar' in given ? ARRAYS[given.scalar] : undefined;
  const fits =
    numbers &&
    (numbers.name.includes('Uint') ||
      (array.BYTES_PER_ELEMENT === numbers.BYTES_PER_ELEMENT && isFloating(array) === isFloating(numbers)));
  return fits ? undefined : array.name;
}
