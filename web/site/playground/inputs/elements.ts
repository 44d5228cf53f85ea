// The numbers inside an element of any type: a scalar, a vector, or a struct of those and of arrays.
import type { Layout } from 'wasmcl';

export type Scalar = number | bigint;

/** The numbers that share a name: a scalar, the lanes of a vector, or the items of an array. */
export interface Member {
  /** Such as '.position', or empty outside a struct. */
  path: string;
  scalar: string;
  offsets: number[];
}

interface Codec {
  size: number;
  get(view: DataView, at: number): Scalar;
  set(view: DataView, at: number, value: Scalar): void;
}

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const finite = exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return (bits >> 15 ? -1 : 1) * (exponent < 31 ? finite : fraction ? NaN : Infinity);
}

function toHalf(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const size = Math.min(Math.abs(value), 2 ** 16);
  const exponent = Math.max(Math.floor(Math.log2(size)), -14);
  const steps = size / 2 ** (exponent - 10);
  const nearest = steps % 2 === 0.5 ? Math.floor(steps) : Math.round(steps);
  return (value < 0 ? 0x8000 : 0) | (((exponent + 14) << 10) + nearest);
}

const plain = (size: number, kind: `${'Int' | 'Uint'}${8 | 16 | 32}` | `Float${32 | 64}`): Codec => {
  const [get, set] = [`get${kind}`, `set${kind}`] as const;
  return { size, get: (view, at) => view[get](at, true), set: (view, at, value) => view[set](at, Number(value), true) };
};

const wide = (kind: 'BigInt64' | 'BigUint64'): Codec => ({
  size: 8,
  get: (view, at) => view[`get${kind}`](at, true),
  set: (view, at, value) =>
    view[`set${kind}`](at, typeof value === 'bigint' ? value : BigInt(isFinite(value) ? Math.trunc(value) : 0), true),
});

const CODECS: Record<string, Codec> = {
  char: plain(1, 'Int8'),
  uchar: plain(1, 'Uint8'),
  short: plain(2, 'Int16'),
  ushort: plain(2, 'Uint16'),
  int: plain(4, 'Int32'),
  uint: plain(4, 'Uint32'),
  long: wide('BigInt64'),
  ulong: wide('BigUint64'),
  half: {
    size: 2,
    get: (view, at) => fromHalf(view.getUint16(at, true)),
    set: (view, at, value) => view.setUint16(at, toHalf(Number(value)), true),
  },
  float: plain(4, 'Float32'),
  double: plain(8, 'Float64'),
};

export const codecOf = (scalar: string): Codec => CODECS[scalar] ?? plain(1, 'Uint8');

export const isReal = (scalar: string): boolean => ['half', 'float', 'double'].includes(scalar);

export const vectorOf = (scalar: string, lanes = 1): Layout => ({ scalar, lanes, size: lanes * codecOf(scalar).size });

/** A union counts as its first field. */
export function membersOf(layout: Layout, path = '', starts = [0]): Member[] {
  const spread = (count: number, stride: number): number[] =>
    starts.flatMap((start) => Array.from({ length: count }, (_, index) => start + index * stride));
  if ('element' in layout) return membersOf(layout.element, path, spread(layout.count, layout.element.size));
  if ('scalar' in layout) {
    return [{ path, scalar: layout.scalar, offsets: spread(layout.lanes, codecOf(layout.scalar).size) }];
  }
  return layout.fields.slice(0, layout.union ? 1 : undefined).flatMap(({ name, offset, type }) =>
    membersOf(
      type,
      name ? `${path}.${name}` : path,
      starts.map((start) => start + offset),
    ),
  );
}

/** One number of each element of an array. */
export interface Column {
  /** Such as '.position.x' or '.weights[7]'. */
  path: string;
  scalar: string;
  at(index: number): Scalar;
}

export function columnsOf(layout: Layout, bytes: Uint8Array): Column[] {
  const view = new DataView(bytes.buffer);
  return membersOf(layout).flatMap(({ path, scalar, offsets }) => {
    const codec = codecOf(scalar);
    const suffix = (lane: number): string => (offsets.length > 4 ? `[${lane}]` : `.${'xyzw'[lane]}`);
    return offsets.map((offset, lane) => ({
      path: offsets.length > 1 ? path + suffix(lane) : path,
      scalar,
      at: (index: number) => codec.get(view, index * layout.size + offset),
    }));
  });
}

/** With no more digits than the type holds. */
export function formatted(value: Scalar, scalar: string): string {
  const digits = { half: 4, float: 7, double: 15 }[scalar];
  return String(digits && !Number.isSafeInteger(value) ? Number(Number(value).toPrecision(digits)) : value);
}
