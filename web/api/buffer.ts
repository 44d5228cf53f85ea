import { CL_BUFFER_CREATE_TYPE_REGION, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE, CL_OUT_OF_HOST_MEMORY } from '#opencl';
import { bytesOf, elementsOf, isTypedArray, rawBytes, repeat, typeOf, wholeNumber, wrongType } from './checks.js';
import type { Command } from './commands.js';
import { byteLengthOf, elementSize, isLayout, lengthAs, nameOf, sameLayout } from './layouts.js';
import { Memory } from './memory.js';
import { checkOptions, COMMAND_OPTIONS, READ_OPTIONS, WRITE_OPTIONS } from './options.js';
import type { Usage } from './queue.js';
import { expectInstance } from './resource.js';
import { errorFor } from './runtime.js';
import type { Session } from './session.js';
import { StructArray } from './structs.js';
import type { CommandOptions, ElementType, Layout, ReadOptions, TypedArray, WriteOptions } from './types.js';
import { encode } from './values.js';

/** A range of an allocation. `root` is the cl_mem of the whole. */
interface Extent {
  root: number;
  usage: Usage;
  byteOffset: number;
  byteLength: number;
}

/** STORAGE, COPY_DST and COPY_SRC. Node has no GPUBufferUsage unless the user installs it. */
const IMPORT_USAGES = 0x80 | 0x08 | 0x04;

/** OpenCL fills with patterns of a power of two bytes, up to this. */
const LONGEST_PATTERN = 128;

type HostArray = TypedArray | StructArray;

function structsOf(what: string, data: unknown, type: Layout): StructArray {
  if (data instanceof StructArray && sameLayout(data.type, type)) return data;
  if (!(data instanceof StructArray)) throw wrongType(what, `a StructArray of ${nameOf(type)}`, data);
  throw new TypeError(`${what} has to be of type ${nameOf(type)}, but is of type ${nameOf(data.type)}`);
}

/** The bytes of an array of exactly these elements. */
const bytesOfArray = (what: string, array: unknown, type: ElementType): Uint8Array =>
  isLayout(type) ? structsOf(what, array, type).bytes : bytesOf(elementsOf(what, array, type));

/** The bytes of anything that can be written to a buffer of `type`. */
function bytesOfData(data: unknown, type: ElementType): Uint8Array {
  const isConverted = isLayout(type) && typeof data === 'object' && !(data instanceof StructArray);
  return isConverted
    ? new StructArray(type, data as []).bytes
    : (rawBytes(data) ?? bytesOfArray('the data', data, type));
}

function patternOf(value: unknown, type: ElementType): Uint8Array {
  if (isLayout(type)) return bytesOf(encode('the value', value, type, type.size));
  const values: unknown[] = Array.isArray(value) || isTypedArray(value) ? [...(value as Iterable<unknown>)] : [value];
  const pattern = new type(values.length);
  const wanted = typeof pattern[0];
  values.forEach((element, index) => {
    if (typeof element !== wanted) throw wrongType('the value', `a ${wanted}`, element);
    pattern[index] = element as number;
  });
  return bytesOf(pattern);
}

/** A DeviceBuffer or a StructBuffer. */
export class BufferObject extends Memory {
  readonly length: number;
  readonly byteLength: number;
  readonly byteOffset: number;
  readonly #extent: Extent;

  constructor(
    session: Session,
    handle: number,
    readonly type: ElementType,
    extent: Extent,
  ) {
    super(session, handle, extent.usage);
    this.#extent = extent;
    this.byteOffset = extent.byteOffset;
    this.byteLength = extent.byteLength;
    this.length = extent.byteLength / elementSize(type);
  }

  get [Symbol.toStringTag](): string {
    return 'DeviceBuffer';
  }

  /** The offset and the size in bytes of some elements. */
  #span(offset: unknown, length: number): [number, number] {
    const first = wholeNumber('the offset', offset, 0, this.length);
    if (first + length > this.length) {
      throw new RangeError(`${length} elements at offset ${first} do not fit a buffer of ${this.length}`);
    }
    const size = elementSize(this.type);
    return [first * size, length * size];
  }

  async read(options: ReadOptions<HostArray> = {}): Promise<HostArray> {
    checkOptions('read', options, READ_OPTIONS);
    const { type } = this;
    const { offset = 0, into } = options;
    if (into !== undefined) bytesOfArray('into', into, type);
    const rest = this.length - wholeNumber('the offset', offset, 0, this.length);
    const length = wholeNumber('the length', options.length ?? into?.length ?? rest, 0, into?.length);
    const span = this.#span(offset, length);
    const array = into ?? (isLayout(type) ? new StructArray(type, length) : new type(length));
    await this.download(
      bytesOfArray('into', array, type).subarray(0, span[1]),
      (address) =>
        length ? ['clEnqueueReadBuffer', this.handle, 0, ...span, address] : ['clEnqueueMarkerWithWaitList'],
      options,
    );
    return array;
  }

  write(data: unknown, options: WriteOptions = {}): Command {
    checkOptions('write', options, WRITE_OPTIONS);
    const bytes = bytesOfData(data, this.type);
    const span = this.#span(options.offset ?? 0, lengthAs(this.type, bytes.length));
    if (!bytes.length) return this.enqueue(['clEnqueueMarkerWithWaitList'], options);
    return this.upload(bytes, (address) => ['clEnqueueWriteBuffer', this.handle, 0, ...span, address], options);
  }

  fill(value: unknown, options: CommandOptions = {}): Command {
    checkOptions('fill', options, COMMAND_OPTIONS);
    const pattern = patternOf(value, this.type);
    const { length } = pattern;
    if (this.byteLength % length !== 0) {
      throw new RangeError(`a pattern of ${lengthAs(this.type, length)} does not divide a buffer of ${this.length}`);
    }
    if (LONGEST_PATTERN % length === 0) {
      return this.enqueue(['clEnqueueFillBuffer', this.handle, pattern, length, 0, this.byteLength], options);
    }
    const bytes = new Uint8Array(this.byteLength);
    bytes.set(pattern);
    repeat(bytes, length);
    if (!this.session.recording) return this.write(bytes.buffer, options);
    const source = allocate(this.session, Uint8Array, bytes.length, bytes);
    try {
      return this.copyFrom(source, options);
    } finally {
      source.release();
    }
  }

  /** Where a copy of so many bytes starts, if it goes to the element `offset`. */
  placeFor(byteLength: number, offset: unknown = 0): number {
    return this.#span(offset, lengthAs(this.type, byteLength))[0];
  }

  copyTo(target: unknown, options: WriteOptions = {}): Command {
    checkOptions('copyTo', options, WRITE_OPTIONS);
    const to = expectInstance('the target', target, Memory, 'a buffer or an image');
    to.handleIn(this.session, 'the target');
    return to.copyFrom(this, options);
  }

  copyFrom(buffer: BufferObject, options: WriteOptions): Command {
    const { handle, byteLength } = buffer;
    const place = this.placeFor(byteLength, options.offset);
    return buffer.enqueue(['clEnqueueCopyBuffer', handle, this.handle, 0, place, byteLength], options, [this.usage]);
  }

  subarray(begin: number, end = this.length): BufferObject {
    const first = wholeNumber('begin', begin, 0, this.length - 1);
    const [start, byteLength] = this.#span(first, wholeNumber('end', end, first + 1, this.length) - first);
    const byteOffset = this.byteOffset + start;
    this.handleIn(this.session, 'the buffer');
    const region = [byteOffset, byteLength];
    const handle = this.session.runtime.create(
      'clCreateSubBuffer',
      this.#extent.root,
      0n,
      CL_BUFFER_CREATE_TYPE_REGION,
      region,
    );
    return new BufferObject(this.session, handle, this.type, { ...this.#extent, byteOffset, byteLength });
  }

  as(type: ElementType): BufferObject {
    lengthAs(type, this.byteLength);
    this.session.runtime.call('clRetainMemObject', this.handle);
    return new BufferObject(this.session, this.handle, type, this.#extent);
  }

  async toGPUBuffer(options: CommandOptions = {}): Promise<GPUBuffer> {
    checkOptions('toGPUBuffer', options, COMMAND_OPTIONS);
    const { session } = this;
    const last = this.queueFor(options);
    const queue = last.device.type === 'gpu' ? last : session.gpuQueue();
    const after = [this.enqueue(['clEnqueueMarkerWithWaitList'], options)];
    const { record } = this.gpuPlace();
    // The user may write to it, so no other copy may count as current afterwards.
    await Promise.all([this.migrate(queue, { after }), this.migrate(queue, {}, true)]);
    return session.runtime.module.gpuBufferOf(record);
  }
}

/** Without data it holds zeros. */
export function allocate(session: Session, type: ElementType, byteLength: number, data?: Uint8Array): BufferObject {
  const flags = BigInt(CL_MEM_READ_WRITE | (data ? CL_MEM_COPY_HOST_PTR : 0));
  const root = session.runtime.create('clCreateBuffer', session.handle, flags, byteLength, data ?? 0);
  return new BufferObject(session, root, type, {
    root,
    usage: { weight: session.weigh(byteLength) },
    byteOffset: 0,
    byteLength,
  });
}

function holding(session: Session, type: ElementType, data: unknown): BufferObject {
  const bytes = bytesOfData(data, type);
  return allocate(session, type, byteLengthOf(type, lengthAs(type, bytes.length)), bytes);
}

/** From data alone, or from a type and either data or a length. */
export function createBuffer(session: Session, source: unknown, contents: unknown): BufferObject {
  if (typeof source === 'function' || isLayout(source)) {
    const type = source as ElementType;
    if (typeof contents === 'object' && elementSize(type)) return holding(session, type, contents);
    const buffer = allocate(session, type, byteLengthOf(type, contents));
    const zero = new Uint8Array(buffer.byteLength % 4 ? 1 : 4);
    buffer.usage.creation = buffer.enqueue(
      ['clEnqueueFillBuffer', buffer.handle, zero, zero.length, 0, buffer.byteLength],
      {},
    );
    return buffer;
  }
  const type =
    source instanceof StructArray
      ? source.type
      : isTypedArray(source)
        ? typeOf(source)
        : rawBytes(source) && Uint8Array;
  if (!type) throw wrongType('the data', "a typed array, its constructor, bytes, or one of a program's types", source);
  if (contents !== undefined) throw new TypeError("a buffer that is made from data has the data's length");
  return holding(session, type, source);
}

export function importBuffer(
  session: Session,
  source: GPUBuffer,
  type: ElementType,
  queue = session.gpuQueue(),
): BufferObject {
  if (typeof source?.mapAsync !== 'function') throw wrongType('the buffer', 'a GPUBuffer', source);
  if ((source.usage & IMPORT_USAGES) !== IMPORT_USAGES) {
    throw new TypeError('the GPUBuffer needs the usages STORAGE, COPY_SRC and COPY_DST');
  }
  if (source.size % 16) throw new RangeError(`the GPUBuffer's size has to be a multiple of 16, but is ${source.size}`);
  const buffer = allocate(session, type, byteLengthOf(type, lengthAs(type, source.size)));
  if (!session.runtime.module.gpuAdoptBuffer(buffer.gpuPlace().record, source)) {
    throw errorFor(CL_OUT_OF_HOST_MEMORY, "there is no room in the context's memory");
  }
  buffer.usage.creation = buffer.migrate(queue, {}, true);
  return buffer;
}
