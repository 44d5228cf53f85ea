// Checks of the user's values, before they are narrowed to the 32 bits of the C side.
import type { TypedArray, TypedArrayConstructor } from './types.js';

export const MAX_SIZE = 2 ** 32 - 1;

/** The name of a value's built-in class, which unlike `instanceof` holds across frames and bundles. */
export const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice('[object '.length, -1);

/** How an error message names a value. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || !value) return String(value);
  if (Array.isArray(value)) return `an array of ${value.length}`;
  const kind = tagOf(value);
  return `${/^([AEIO]|HTML)/.test(kind) ? 'an' : 'a'} ${kind}${isTypedArray(value) ? ` of ${value.length}` : ''}`;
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

/** Checks that the data are elements of the type. Clamped and plain bytes count as the same. */
export function elementsOf<T extends TypedArray>(what: string, data: unknown, type: TypedArrayConstructor<T>): T {
  const plain = ({ name }: TypedArrayConstructor): string => name.replace('Clamped', '');
  if (isTypedArray(data) && plain(typeOf(data)) === plain(type)) return data as T;
  throw wrongType(what, `of type ${type.name}`, data);
}

export const bytesOf = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** The bytes of data that have no type of element. */
export function rawBytes(data: unknown): Uint8Array | undefined {
  if (typeof data !== 'object') return undefined;
  if (ArrayBuffer.isView(data)) return isTypedArray(data) ? undefined : bytesOf(data);
  return tagOf(data).endsWith('ArrayBuffer') ? new Uint8Array(data as ArrayBuffer) : undefined;
}

/** Repeats the first `period` bytes up to the end. */
export function repeat(bytes: Uint8Array, period: number): void {
  for (let done = period; done < bytes.length; done *= 2) bytes.copyWithin(done, 0, done);
}
