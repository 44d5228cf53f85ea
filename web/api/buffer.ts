import { CL_BUFFER_CREATE_TYPE_REGION, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE, CL_OUT_OF_HOST_MEMORY } from '#opencl';
import { byteLengthOf, elementSize, elementsOf, isTypedArray, typeOf, wholeNumber, wrongType } from './checks.js';
import type { Command } from './commands.js';
import { Memory } from './memory.js';
import { checkOptions, COMMAND_OPTIONS, READ_OPTIONS, WRITE_OPTIONS } from './options.js';
import type { Usage } from './queue.js';
import { expectInstance } from './resource.js';
import { errorFor } from './runtime.js';
import type { Session } from './session.js';
import type {
  CommandOptions,
  DeviceBuffer,
  ReadOptions,
  TypedArray,
  TypedArrayConstructor,
  WriteOptions,
} from './types.js';

/** A range of an allocation. `root` is the cl_mem of the whole. */
interface Extent {
  root: number;
  usage: Usage;
  byteOffset: number;
  byteLength: number;
}

/** STORAGE, COPY_DST and COPY_SRC. Node has no GPUBufferUsage unless the user installs it. */
const IMPORT_USAGES = 0x80 | 0x08 | 0x04;

function lengthAs(type: TypedArrayConstructor, byteLength: number): number {
  const length = byteLength / elementSize(type);
  if (Number.isInteger(length)) return length;
  throw new RangeError(`${byteLength} bytes are no whole number of ${type.name} elements`);
}

export class BufferObject<T extends TypedArray = TypedArray> extends Memory implements DeviceBuffer<T> {
  readonly length: number;
  readonly byteLength: number;
  readonly byteOffset: number;
  readonly #extent: Extent;

  constructor(
    session: Session,
    handle: number,
    readonly type: TypedArrayConstructor<T>,
    extent: Extent,
  ) {
    super(session, handle, extent.usage);
    this.#extent = extent;
    this.byteOffset = extent.byteOffset;
    this.byteLength = extent.byteLength;
    this.length = extent.byteLength / type.BYTES_PER_ELEMENT;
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
    return [first * this.type.BYTES_PER_ELEMENT, length * this.type.BYTES_PER_ELEMENT];
  }

  async read(options: ReadOptions<T> = {}): Promise<T> {
    checkOptions('read', options, READ_OPTIONS);
    const { offset = 0, into } = options;
    if (into !== undefined) elementsOf('into', into, this.type);
    const rest = this.length - wholeNumber('the offset', offset, 0, this.length);
    const length = wholeNumber('the length', options.length ?? into?.length ?? rest, 0, into?.length);
    const span = this.#span(offset, length);
    const array = into ?? new this.type(length);
    await this.download(
      array.subarray(0, length),
      (address) =>
        length ? ['clEnqueueReadBuffer', this.handle, 0, ...span, address] : ['clEnqueueMarkerWithWaitList'],
      options,
    );
    return array;
  }

  write(data: T, options: WriteOptions = {}): Command {
    checkOptions('write', options, WRITE_OPTIONS);
    const { length } = elementsOf('the data', data, this.type);
    const span = this.#span(options.offset ?? 0, length);
    if (!length) return this.enqueue(['clEnqueueMarkerWithWaitList'], options);
    return this.upload(data, (address) => ['clEnqueueWriteBuffer', this.handle, 0, ...span, address], options);
  }

  fill(value: T[number] | ArrayLike<T[number]>, options: CommandOptions = {}): Command {
    checkOptions('fill', options, COMMAND_OPTIONS);
    const values: unknown[] = Array.isArray(value) || isTypedArray(value) ? [...(value as Iterable<unknown>)] : [value];
    const pattern = new this.type(values.length);
    const wanted = typeof pattern[0];
    values.forEach((element, index) => {
      if (typeof element !== wanted) throw wrongType('the value', `a ${wanted}`, element);
      pattern[index] = element as number;
    });
    return this.enqueue(['clEnqueueFillBuffer', this.handle, pattern, pattern.byteLength, 0, this.byteLength], options);
  }

  copyTo(target: DeviceBuffer<T>, options: WriteOptions = {}): Command {
    checkOptions('copyTo', options, WRITE_OPTIONS);
    const to = expectInstance<BufferObject>('the target', target, BufferObject, 'a DeviceBuffer');
    const span = to.#span(options.offset ?? 0, lengthAs(to.type, this.byteLength));
    return this.queueFor(options).enqueue(
      {
        call: ['clEnqueueCopyBuffer', this.handle, to.handleIn(this.session, 'the target'), 0, ...span],
        uses: [this.usage, to.usage],
      },
      options,
    );
  }

  subarray(begin: number, end = this.length): BufferObject<T> {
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

  as<U extends TypedArray>(type: TypedArrayConstructor<U>): BufferObject<U> {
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

function allocate<T extends TypedArray>(
  session: Session,
  type: TypedArrayConstructor<T>,
  byteLength: number,
  data?: T,
): BufferObject<T> {
  const flags = BigInt(CL_MEM_READ_WRITE | (data ? CL_MEM_COPY_HOST_PTR : 0));
  const root = session.runtime.create('clCreateBuffer', session.handle, flags, byteLength, data ?? 0);
  return new BufferObject(session, root, type, { root, usage: {}, byteOffset: 0, byteLength });
}

export function createBuffer<T extends TypedArray>(
  session: Session,
  source: T | TypedArrayConstructor<T>,
  length: number | undefined,
): BufferObject<T> {
  if (isTypedArray(source)) {
    if (length !== undefined) throw new TypeError("a buffer that is made from data has the data's length");
    return allocate(session, typeOf(source), byteLengthOf(typeOf(source), source.length), source);
  }
  if (typeof source !== 'function') throw wrongType('the data', 'a typed array, or its constructor', source);
  const buffer = allocate<T>(session, source, byteLengthOf(source, length));
  buffer.usage.creation = buffer.fill(new source(1));
  return buffer;
}

export function importBuffer<T extends TypedArray>(
  session: Session,
  source: GPUBuffer,
  type: TypedArrayConstructor<T>,
): BufferObject<T> {
  const queue = session.gpuQueue();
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
