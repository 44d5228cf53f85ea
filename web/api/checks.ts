// Checks of the user's values, before they are narrowed to the 32 bits of the C side.
import type { TypedArray, TypedArrayConstructor } from './types.js';

export const MAX_SIZE = 2 ** 32 - 1;

/** How an error message names a value. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || !value) return String(value);
  if (Array.isArray(value)) return `an array of ${value.length}`;
  const kind = Object.prototype.toString.call(value).slice('[object '.length, -1);
  return `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}${isTypedArray(value) ? ` of ${value.length}` : ''}`;
}

export const wrongType = (what: string, wanted: string, value: unknown): TypeError =>
  new TypeError(`${what} has to be ${wanted}, but is ${describe(value)}`);

export function wholeNumber(what: string, value: unknown, min = 0, max = MAX_SIZE): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) return value;
  const error = wrongType(what, `a whole number from ${min} to ${max}`, value);
  throw typeof value === 'number' ? new RangeError(error.message) : error;
}

/** What the table has under the user's name. */
export function oneOf<T>(what: string, name: unknown, table: Record<string, T>): T {
  if (typeof name === 'string' && Object.hasOwn(table, name)) return table[name] as T;
  throw wrongType(what, `one of ${Object.keys(table).map(describe).join(', ')}`, name);
}

export const isTypedArray = (value: unknown): value is TypedArray =>
  ArrayBuffer.isView(value) && 'BYTES_PER_ELEMENT' in value;

/** The constructor of a typed array, and not that of a subclass such as Node's Buffer. */
export const typeOf = <T extends TypedArray>(array: T): TypedArrayConstructor<T> =>
  Reflect.get(globalThis, array[Symbol.toStringTag]) as unknown as TypedArrayConstructor<T>;

export function elementSize(type: TypedArrayConstructor): number {
  if (typeof type === 'function' && type.BYTES_PER_ELEMENT) return type.BYTES_PER_ELEMENT;
  throw wrongType('the type', 'a typed array constructor, such as Float32Array', type);
}

export const byteLengthOf = (type: TypedArrayConstructor, length: unknown): number =>
  wholeNumber('the length', length, 1, Math.floor(MAX_SIZE / elementSize(type))) * type.BYTES_PER_ELEMENT;

/** Checks that the data are elements of the type. Clamped and plain bytes count as the same. */
export function elementsOf<T extends TypedArray>(what: string, data: unknown, type: TypedArrayConstructor<T>): T {
  const plain = ({ name }: TypedArrayConstructor): string => name.replace('Clamped', '');
  if (isTypedArray(data) && plain(typeOf(data)) === plain(type)) return data as T;
  throw wrongType(what, `of type ${type.name}`, data);
}

export const bytesOf = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
