// JavaScript values as the bytes of OpenCL C types, and back. Each layout becomes a tree of closures, made once.
import { describe, isTypedArray, rawBytes, wrongType } from './checks.js';
import { fromHalf, toHalf } from './half.js';
import { ARRAYS, memberNames, same } from './layouts.js';
import type { ArrayLayout, Layout, NumberLayout, StructType } from './types.js';

export interface Codec {
  get(view: DataView, at: number): unknown;
  /** Throws a Mismatch. */
  put(view: DataView, at: number, value: unknown): void;
}

/** A value that does not fit its type. It gathers its path on the way out, so that good values build no strings. */
class Mismatch extends Error {
  path = '';

  constructor(
    wanted: string,
    value: unknown,
    readonly kind = TypeError,
    complaint = `has to be ${wanted}, but is ${describe(value)}`,
  ) {
    super(complaint);
  }
}

/** What to throw for an error from `put`. `what` names the whole value. */
export const naming = (what: string, error: unknown): unknown =>
  error instanceof Mismatch ? new error.kind(`${what}${error.path} ${error.message}`) : error;

function within(step: string, error: unknown): unknown {
  if (error instanceof Mismatch) error.path = step + error.path;
  return error;
}

type Getter = (view: DataView, at: number) => number | bigint;
type Setter<T> = (view: DataView, at: number, value: T) => void;

const GETTERS: Record<string, Getter> = {
  char: (view, at) => view.getInt8(at),
  uchar: (view, at) => view.getUint8(at),
  short: (view, at) => view.getInt16(at, true),
  ushort: (view, at) => view.getUint16(at, true),
  int: (view, at) => view.getInt32(at, true),
  uint: (view, at) => view.getUint32(at, true),
  long: (view, at) => view.getBigInt64(at, true),
  ulong: (view, at) => view.getBigUint64(at, true),
  half: (view, at) => fromHalf(view.getUint16(at, true)),
  float: (view, at) => view.getFloat32(at, true),
  double: (view, at) => view.getFloat64(at, true),
};

const FLOAT_SETTERS: Record<string, Setter<number>> = {
  half: (view, at, value) => view.setUint16(at, toHalf(value), true),
  float: (view, at, value) => view.setFloat32(at, value, true),
  double: (view, at, value) => view.setFloat64(at, value, true),
};

function integerSetter({ scalar, signless }: NumberLayout): Setter<unknown> {
  const bits = 8 * (ARRAYS[scalar]?.BYTES_PER_ELEMENT ?? 0);
  const min = scalar.startsWith('u') ? 0n : -(1n << BigInt(bits - 1));
  // SPIR-V does not say whether an integer is signed.
  const max = (signless ? 0n : min) + (1n << BigInt(bits)) - 1n;
  const [low, high] = [Number(min), Number(max)];
  const wanted = `a whole number from ${min} to ${max}${bits > 53 ? ', as a BigInt beyond 2^53' : ''}`;
  return (view, at, value) => {
    const isNumber = typeof value === 'number';
    const fits = isNumber
      ? Number.isSafeInteger(value) && value >= low && value <= high
      : typeof value === 'boolean' || (typeof value === 'bigint' && value >= min && value <= max);
    if (!fits) throw new Mismatch(wanted, value, isNumber || typeof value === 'bigint' ? RangeError : TypeError);
    if (bits === 32) view.setInt32(at, Number(value), true);
    else if (bits === 16) view.setInt16(at, Number(value), true);
    else if (bits === 8) view.setInt8(at, Number(value));
    else view.setBigInt64(at, BigInt(value as number), true);
  };
}

/** Of one lane. */
export function scalarCodec(layout: NumberLayout): Codec {
  const [get, setFloat] = [GETTERS[layout.scalar], FLOAT_SETTERS[layout.scalar]];
  if (!get) throw new TypeError(`a ${layout.scalar} can only be given as its bytes`);
  if (!setFloat) return { get, put: integerSetter(layout) };
  return {
    get,
    put(view, at, value) {
      if (typeof value !== 'number') throw new Mismatch('a number', value);
      setFloat(view, at, value);
    },
  };
}

function listCodec(item: Codec, count: number, stride: number): Codec {
  return {
    get(view, at) {
      const items = [];
      for (let i = 0; i < count; i++) items.push(item.get(view, at + i * stride));
      return items;
    },
    put(view, at, value) {
      if (!(Array.isArray(value) || isTypedArray(value)) || value.length !== count) {
        throw new Mismatch(`an array of ${count}`, value);
      }
      let i = 0;
      try {
        for (; i < count; i++) item.put(view, at + i * stride, value[i]);
      } catch (error) {
        throw within(`[${i}]`, error);
      }
    },
  };
}

type Members = Record<string, unknown>;

/** A field, as a part of its struct's object. The members of a nameless struct or union count as the outer one's. */
function memberOf({ name, offset, type }: StructType['fields'][number]) {
  const codec = codecOf(type);
  const names = name || !('fields' in type) ? [name] : memberNames(type);
  return {
    isIn: (value: object): boolean => names.some((member) => member in value),
    get(view: DataView, at: number, into: Members): Members {
      if (name) into[name] = codec.get(view, at + offset);
      else Object.assign(into, codec.get(view, at + offset));
      return into;
    },
    put(view: DataView, at: number, value: Members): void {
      try {
        codec.put(view, at + offset, name ? value[name] : value);
      } catch (error) {
        throw within(name && `.${name}`, error);
      }
    },
  };
}

function structCodec(layout: StructType): Codec {
  const members = layout.fields.map(memberOf);
  const names = memberNames(layout).join(', ');

  /** A union is read as all of its fields, so several are taken back if they describe the same bytes. */
  function putUnion(view: DataView, at: number, value: Members): void {
    const given = members.filter((member) => member.isIn(value));
    for (const member of given) member.put(view, at, value);
    if (given.length === 1) return;
    const alone = new DataView(new ArrayBuffer(layout.size));
    const holds = (member: (typeof members)[number]): boolean => {
      member.put(alone, 0, value);
      return same(member.get(alone, 0, {}), member.get(view, at, {}));
    };
    // A NaN has lost its bits, which another field may still have.
    for (const member of given) if (!holds(member)) member.put(view, at, value);
    if (given.length && given.every(holds)) return;
    throw new Mismatch('', value, TypeError, `has to have exactly one of the fields ${names}, or several that agree`);
  }

  return {
    get(view, at) {
      const value = {};
      for (const member of members) member.get(view, at, value);
      return value;
    },
    put(view, at, value) {
      if (typeof value !== 'object' || !value || Array.isArray(value) || ArrayBuffer.isView(value)) {
        throw new Mismatch(`an object with the fields ${names}`, value);
      }
      if (layout.union) putUnion(view, at, value as Members);
      else for (const member of members) member.put(view, at, value as Members);
    },
  };
}

const arrayCodec = ({ element, count }: ArrayLayout): Codec => listCodec(codecOf(element), count, element.size);

/** A vector of three lanes has room for four. */
export const laneSize = ({ size, lanes }: NumberLayout): number => size / (lanes === 3 ? 4 : lanes);

const numberCodec = (layout: NumberLayout): Codec =>
  layout.lanes > 1 ? listCodec(scalarCodec(layout), layout.lanes, laneSize(layout)) : scalarCodec(layout);

const codecs = new WeakMap<Layout, Codec>();

export function codecOf(layout: Layout): Codec {
  let codec = codecs.get(layout);
  if (!codec) {
    codec = 'fields' in layout ? structCodec(layout) : 'element' in layout ? arrayCodec(layout) : numberCodec(layout);
    codecs.set(layout, codec);
  }
  return codec;
}

/** `what` names the value in errors. Bytes of the right size are taken as they are. */
export function encode(what: string, value: unknown, layout: Layout | undefined, size: number): ArrayBufferView {
  const bytes = value instanceof Uint8Array ? value : rawBytes(value);
  if (bytes?.length === size) return bytes;
  if (!layout) throw wrongType(what, `a Uint8Array of ${size}, as the program does not describe its type`, value);
  const view = new DataView(new ArrayBuffer(size));
  try {
    codecOf(layout).put(view, 0, value);
  } catch (error) {
    throw naming(what, error);
  }
  return view;
}
