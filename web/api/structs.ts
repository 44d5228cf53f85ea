import { bytesOf, isTypedArray, rawBytes, repeat, wholeNumber, wrongType } from './checks.js';
import { ARRAYS, byteLengthOf, elementSize, isLayout, lengthAs, memberNames, nameOf } from './layouts.js';
import type { Bytes, Layout, NumberLayout, Struct, StructType, TypedArray } from './types.js';
import { codecOf, laneSize, naming, scalarCodec, type Codec } from './values.js';

function findField(layout: Layout, wanted: string): StructType['fields'][number] | undefined {
  for (const field of 'fields' in layout ? layout.fields : []) {
    if (field.name === wanted) return field;
    const inner = field.name ? undefined : findField(field.type, wanted);
    if (inner) return { ...inner, offset: field.offset + inner.offset };
  }
  return undefined;
}

/** The type of a field's numbers, and where each lies in an element. */
function numbersAt(layout: Layout, path: string): { number: NumberLayout; offsets: number[] } {
  if (typeof path !== 'string') throw wrongType('the field', 'a string', path);
  let offsets = [0];
  const spread = (count: number, stride: number): number[] =>
    offsets.flatMap((offset) => Array.from({ length: count }, (_, i) => offset + i * stride));
  for (const name of path.split('.')) {
    const field = findField(layout, name);
    if (!field) throw new TypeError(`${nameOf(layout)} has no field "${name}"`);
    offsets = offsets.map((offset) => offset + field.offset);
    for (layout = field.type; 'element' in layout; layout = layout.element) {
      offsets = spread(layout.count, layout.element.size);
    }
  }
  if ('scalar' in layout) return { number: layout, offsets: spread(layout.lanes, laneSize(layout)) };
  throw new TypeError(
    `${path} is a struct: name one of its fields, as in "${path}.${memberNames(layout as StructType)[0]}"`,
  );
}

/** Structs on the host, laid out as the device has them. An object is made only for an element that is asked for. */
export class StructArray<Value = Struct, Input = Value> implements Iterable<Value> {
  readonly type: StructType<Value, Input>;
  readonly length: number;
  readonly bytes: Uint8Array;
  readonly #view: DataView;
  readonly #codec: Codec;

  /** Holds so many zeroed structs, or a copy of the objects, or shares the bytes. */
  constructor(type: StructType<Value, Input> | Layout, contents: number | readonly Input[] | Bytes | Uint8Array) {
    if (!isLayout(type)) throw wrongType('the type', "one of a program's types", type);
    const shared = contents instanceof Uint8Array ? bytesOf(contents) : rawBytes(contents);
    const values = Array.isArray(contents) ? (contents as Input[]) : undefined;
    if (!shared && !values && typeof contents !== 'number') {
      throw wrongType('the data', `an array of ${nameOf(type)}, or their bytes`, contents);
    }
    const length = values?.length ?? contents;
    this.type = type as StructType<Value, Input>;
    this.bytes = shared ?? new Uint8Array(byteLengthOf(type, length, 0));
    this.length = lengthAs(type, this.bytes.length);
    this.#view = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
    this.#codec = codecOf(type);
    if (values) for (let i = 0; i < values.length; i++) this.set(i, values[i] as Input);
  }

  get [Symbol.toStringTag](): string {
    return 'StructArray';
  }

  /** A new object with the element's fields. As for an array, a negative index counts from the end. */
  at(index: number): Value | undefined {
    const place = (Math.trunc(index) || 0) + (index <= -1 ? this.length : 0);
    return place >= 0 && place < this.length
      ? (this.#codec.get(this.#view, place * this.type.size) as Value)
      : undefined;
  }

  set(index: number, value: Input): void {
    const at = wholeNumber('the index', index, 0, this.length - 1) * this.type.size;
    try {
      this.#codec.put(this.#view, at, value);
    } catch (error) {
      throw naming(`${nameOf(this.type)}[${index}]`, error);
    }
  }

  fill(value: Input): this {
    if (this.length) this.set(0, value);
    repeat(this.bytes, elementSize(this.type));
    return this;
  }

  /** A copy of one field of every element, such as `'mass'` or `'at.x'`, with the lanes of a vector side by side. */
  field(path: string): TypedArray {
    const { number, offsets } = numbersAt(this.type, path);
    const [codec, view, { size }] = [scalarCodec(number), this.#view, this.type];
    const numbers = new (ARRAYS[number.scalar] ?? Float32Array)(this.length * offsets.length);
    for (let at = 0, i = 0; i < numbers.length; at += size) {
      for (const offset of offsets) numbers[i++] = codec.get(view, at + offset) as number;
    }
    return numbers;
  }

  /** The reverse of `field`. */
  setField(path: string, numbers: TypedArray | readonly (number | bigint)[]): void {
    const { number, offsets } = numbersAt(this.type, path);
    const [codec, view, { size }] = [scalarCodec(number), this.#view, this.type];
    const count = this.length * offsets.length;
    if (!(Array.isArray(numbers) || isTypedArray(numbers)) || numbers.length !== count) {
      throw wrongType(`the data for ${path}`, `an array of ${count}`, numbers);
    }
    let i = 0;
    try {
      for (let at = 0; i < count; at += size) {
        for (let k = 0; k < offsets.length; k++, i++) codec.put(view, at + (offsets[k] as number), numbers[i]);
      }
    } catch (error) {
      throw naming(`${path}[${i}]`, error);
    }
  }

  *[Symbol.iterator](): Iterator<Value> {
    for (let i = 0; i < this.length; i++) yield this.at(i) as Value;
  }
}
