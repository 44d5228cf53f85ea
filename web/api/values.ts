// JavaScript values as the bytes of OpenCL C types.
import { isTypedArray, wrongType } from './checks.js';
import type { TypedArrayConstructor } from './types.js';

/** As CL_KERNEL_ARG_LAYOUT_WASMCL gives it. */
export type Layout = { size: number } & (
  | { scalar: string; lanes?: number; signless?: boolean }
  | { element: Layout; count: number }
  | { fields: Field[]; union: boolean }
);

interface Field {
  name: string;
  offset: number;
  type: Layout;
}

/** The typed arrays whose elements are each scalar type. */
const ARRAYS: Record<string, TypedArrayConstructor> = {
  bool: Uint8Array,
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

const isFloating = ({ name }: TypedArrayConstructor): boolean => name.startsWith('Float');

/**
 * The typed array that a pointer to the layout wants, if a buffer of `type` would be a mistake. Unsigned arrays count
 * as raw bits, and so do pointers to chars, halves, structs and void.
 */
export function betterArrayFor(layout: Layout | undefined, type: TypedArrayConstructor): string | undefined {
  const wanted = layout && 'scalar' in layout ? ARRAYS[layout.scalar] : undefined;
  if (!wanted || wanted.BYTES_PER_ELEMENT === 1 || type.name.includes('Uint')) return undefined;
  const fits = wanted.BYTES_PER_ELEMENT === type.BYTES_PER_ELEMENT && isFloating(wanted) === isFloating(type);
  return fits ? undefined : wanted.name;
}

function toInteger(what: string, value: unknown, scalar: string, bits: number, signless: boolean): bigint {
  const isExact = typeof value === 'bigint' || typeof value === 'boolean' || Number.isSafeInteger(value);
  const min = scalar.startsWith('u') ? 0n : -(1n << BigInt(bits - 1));
  // SPIR-V does not say whether an integer is signed.
  const max = (signless ? 0n : min) + (1n << BigInt(bits)) - 1n;
  const integer = isExact ? BigInt(value as number) : undefined;
  if (integer !== undefined && integer >= min && integer <= max) return integer;
  const error = wrongType(
    what,
    `a whole number from ${min} to ${max}${bits > 53 ? ', as a BigInt beyond 2^53' : ''}`,
    value,
  );
  throw typeof value === 'number' || typeof value === 'bigint' ? new RangeError(error.message) : error;
}

function putScalar(
  what: string,
  value: unknown,
  { scalar, signless = false }: Extract<Layout, { scalar: string }>,
  view: DataView,
  at: number,
): void {
  const array = ARRAYS[scalar];
  if (!array) throw new TypeError(`${what} is a ${scalar}, which only a Uint8Array of the argument's bytes can give`);
  const size = array.BYTES_PER_ELEMENT;
  if (isFloating(array)) {
    if (typeof value !== 'number') throw wrongType(what, 'a number', value);
    if (size === 4) view.setFloat32(at, value, true);
    else view.setFloat64(at, value, true);
    return;
  }
  const integer = toInteger(what, value, scalar, 8 * size, signless);
  for (let byte = 0; byte < size; byte++) view.setUint8(at + byte, Number((integer >> BigInt(8 * byte)) & 0xffn));
}

function listOf(what: string, value: unknown, count: number): unknown[] {
  if ((Array.isArray(value) || isTypedArray(value)) && value.length === count) return [...(value as Iterable<unknown>)];
  throw wrongType(what, `an array of ${count}`, value);
}

/** The members of a nameless struct or union count as the outer one's. */
function memberNames(fields: Field[]): string[] {
  return fields.flatMap(({ name, type }) => (name || !('fields' in type) ? [name] : memberNames(type.fields)));
}

function putFields(what: string, value: object, fields: Field[], isUnion: boolean, view: DataView, at: number): void {
  const chosen = isUnion ? fields.filter((field) => memberNames([field]).some((name) => name in value)) : fields;
  if (isUnion && chosen.length !== 1) {
    throw new TypeError(`${what} has to have exactly one of the fields ${memberNames(fields).join(', ')}`);
  }
  for (const { name, offset, type } of chosen) {
    if (!name && 'fields' in type) putFields(what, value, type.fields, type.union, view, at + offset);
    else put(`${what}.${name}`, Reflect.get(value, name), type, view, at + offset);
  }
}

function put(what: string, value: unknown, layout: Layout, view: DataView, at: number): void {
  if ('fields' in layout) {
    if (typeof value !== 'object' || !value || Array.isArray(value) || ArrayBuffer.isView(value)) {
      throw wrongType(what, `an object with the fields ${memberNames(layout.fields).join(', ')}`, value);
    }
    putFields(what, value, layout.fields, layout.union, view, at);
  } else if ('element' in layout) {
    const { element, count } = layout;
    listOf(what, value, count).forEach((item, i) => put(`${what}[${i}]`, item, element, view, at + i * element.size));
  } else {
    const { lanes = 1, size } = layout;
    if (lanes === 1) return putScalar(what, value, layout, view, at);
    const stride = size / (lanes === 3 ? 4 : lanes);
    listOf(what, value, lanes).forEach((lane, i) => putScalar(`${what}[${i}]`, lane, layout, view, at + i * stride));
  }
}

/** `what` names the value in errors. A Uint8Array of the right size is taken as it is. */
export function encode(what: string, value: unknown, layout: Layout | undefined, size: number): ArrayBufferView {
  if (value instanceof Uint8Array && value.length === size) return value;
  if (!layout) throw wrongType(what, `a Uint8Array of ${size}, as the program does not describe its type`, value);
  const view = new DataView(new ArrayBuffer(size));
  put(what, value, layout, view, 0);
  return view;
}
