// The public interface. docs/javascript.md is its manual.
/// <reference lib="esnext.disposable" preserve="true" />
import type { StructArray } from './structs.js';

/** The instances of a global class, where the user's TypeScript set-up declares one. */
type Global<Name extends string, Otherwise = never> =
  typeof globalThis extends Record<Name, { prototype: infer T }> ? T : Otherwise;

// A project chooses among the DOM's, a worker's, Node's and WebGPU's declarations, which clash if we bring our own.
type Canvas = Global<'HTMLCanvasElement'> | Global<'OffscreenCanvas'>;
type Url = Global<'URL'>;
type GpuDevice = Global<'GPUDevice', object>;
type GpuBuffer = Global<'GPUBuffer', object>;

export type TypedArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  // eslint-disable-next-line @typescript-eslint/no-redundant-type-constituents -- newer libraries than ours have it
  | Global<'Float16Array'>
  | Float32Array
  | Float64Array;

export interface TypedArrayConstructor<T extends TypedArray = TypedArray> {
  new (length: number): T;
  readonly prototype: T;
  readonly BYTES_PER_ELEMENT: number;
  readonly name: string;
}

type Tag<T extends TypedArray> = T[typeof Symbol.toStringTag];
type ArraysByTag = { [T in TypedArray as Tag<T>]: T };
type NewArraysByTag = { [T in TypedArray as Tag<T>]: ReturnType<T['slice']> };

/** The kind of typed array that T is, whatever memory it lies in. */
export type ArrayKind<T extends TypedArray> = ArraysByTag[Tag<T>];

/** A typed array of T's kind with an ArrayBuffer of its own. */
export type NewArray<T extends TypedArray> = NewArraysByTag[Tag<T>];

/** Data with no type of element. */
export type Bytes = ArrayBufferLike | DataView;

/** How a type of OpenCL C lies in memory. Sizes and offsets are in bytes. */
export type Layout = NumberLayout | ArrayLayout | StructType;

export interface NumberLayout {
  readonly size: number;
  /** Such as `'float'`. */
  readonly scalar: string;
  /** More than 1 for a vector. */
  readonly lanes: number;
  /** An integer of SPIR-V, which may be signed or not. */
  readonly signless?: boolean;
}

export interface ArrayLayout {
  readonly size: number;
  readonly element: Layout;
  readonly count: number;
}

/** The object for a struct whose type has not been declared to TypeScript. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- `unknown` would need a cast at each field
export type Struct = any;

/** A struct or a union, which is read as a `Value` and written as an `Input`. */
export interface StructType<Value = Struct, Input = Value> {
  readonly size: number;
  readonly name?: string;
  readonly union: boolean;
  /** A nameless struct or union has the name `''`. */
  readonly fields: readonly { readonly name: string; readonly offset: number; readonly type: Layout }[];
  /** Only for TypeScript. */
  readonly '~types'?: [Value, Input];
}

export type ElementType = TypedArrayConstructor | Layout;

export type DeviceType = 'cpu' | 'gpu';

export interface ContextOptions {
  /** By default a hardware GPU if there is one, else the CPU. `'all'` takes every device that exists. */
  device?: DeviceType | 'all';
  /** Your own device, for the GPU device to run on. It is never destroyed for you. */
  gpuDevice?: GpuDevice;
  /** How many threads run CPU kernels. By default one for each core. */
  workers?: number;
  /** `false` runs builds and CPU kernels on the calling thread, as on a page without cross-origin isolation. */
  threads?: boolean;
  /** The ceiling of the context's memory in bytes, at most 4 GiB. It is halved until the browser accepts it. */
  maxMemory?: number;
  /** The URL of a copy of the package's dist/ folder, where its .wasm files and its worker are loaded from. */
  assets?: string | Url;
  /** WASMCL_ variables. In Node they override the process's. */
  environment?: Record<string, string>;
  /** Receives what kernels print. By default it goes to stdout or the console. */
  onPrintf?: (text: string) => void;
  /** Hears of every error in the context, the loss of the GPU device included, and of a kernel that stores
   * outside its buffers, which otherwise goes to the console. */
  onError?: (message: string) => void;
}

export interface Device {
  readonly type: DeviceType;
  readonly name: string;
  readonly vendor: string;
  readonly computeUnits: number;
  readonly maxWorkGroupSize: number;
  readonly maxWorkItemSizes: readonly number[];
  /** In bytes, as are the next two. */
  readonly localMemorySize: number;
  readonly globalMemorySize: number;
  readonly maxBufferSize: number;
  readonly extensions: readonly string[];
  /** OpenCL C's feature macros. */
  readonly features: readonly string[];
  /** A GPU that the CPU emulates. */
  readonly isSoftware: boolean;
  /** Whether builds and CPU kernels run on workers. */
  readonly threaded: boolean;
  readonly whyUnthreaded?: string;
}

/** Freed by `release()`, by `using`, or at some time after it has become unreachable. */
export interface Releasable extends Disposable {
  release(): void;
}

export interface Context extends Releasable {
  /** The device of the default queue. */
  readonly device: Device;
  readonly devices: readonly Device[];
  /** The default queue. */
  readonly queue: Queue;
  /** The WebGPU device, where the context has the GPU. */
  readonly gpuDevice: GpuDevice | undefined;

  /** Builds OpenCL C from a string, or a file from its bytes, its URL or its path: OpenCL C, a binary or SPIR-V. */
  build<Kernels = Record<string, Kernel>, Types = Record<string, StructType>>(
    source: string | Uint8Array | Bytes | Url | ProgramSource<Kernels, Types>,
    options?: BuildOptions,
  ): Promise<Program<Kernels, Types>>;

  /** A buffer with a copy of the data. */
  buffer<T extends TypedArray>(data: T): DeviceBuffer<ArrayKind<T>>;
  buffer<Value, Input>(data: StructArray<Value, Input>): StructBuffer<Value, Input>;
  buffer(data: Bytes): DeviceBuffer<Uint8Array>;
  /** A buffer of so many zeros, or with a copy of the data. */
  buffer<T extends TypedArray>(type: TypedArrayConstructor<T>, contents: number | Bytes): DeviceBuffer<T>;
  buffer<Value = Struct, Input = Value>(
    type: StructType<Value, Input> | NumberLayout | ArrayLayout,
    contents: number | StructData<Value, NoInfer<Input>>,
  ): StructBuffer<Value, Input>;
  /** A buffer whose memory is a GPUBuffer of `gpuDevice`, with the usages STORAGE, COPY_SRC and COPY_DST. */
  importBuffer<T extends TypedArray>(buffer: GpuBuffer, type: TypedArrayConstructor<T>): DeviceBuffer<T>;
  importBuffer<Value, Input>(buffer: GpuBuffer, type: StructType<Value, Input>): StructBuffer<Value, Input>;
  image(description: ImageDescription): DeviceImage;
  /** An image with the picture as it is now. On the GPU device the pixels do not pass through the CPU. */
  image(picture: Picture, format?: ImageFormat): DeviceImage;
  sampler(options?: SamplerOptions): Sampler;
  /** The argument for a `local` pointer. */
  local(type: ElementType, length: number): LocalMemory;
  local(byteLength: number): LocalMemory;
  createQueue(options?: QueueOptions): Queue;
  /** Calls the function, and keeps its launches, fills and copies in a sequence instead of running them. */
  record(commands: () => void, options?: RecordOptions): Sequence;

  /**
   * Shows RGBA pixels, as bytes or as floats from 0 to 1, with the first row on top. A buffer has the canvas's size;
   * for an image the canvas is resized. Pixels on the GPU stay there.
   */
  draw(canvas: Canvas, pixels: AnyBuffer | DeviceImage, options?: CommandOptions): Promise<void>;

  /** Waits for all queues. Like a read, it rejects if a command has failed unnoticed. */
  finish(): Promise<void>;
  /** Cancels unfinished commands, and frees the context's objects, workers and memory. */
  release(): void;
}

export interface QueueOptions {
  device?: DeviceType;
  /** Gives the queue's events a `profile`. */
  profiling?: boolean;
}

/** Runs its commands in order. Queues run side by side: order their commands with `after`. */
export interface Queue extends Releasable {
  readonly device: Device;
  finish(): Promise<void>;
}

export interface CommandOptions {
  /** For a launch, by default the context's. For other commands, by default the queue that used the memory last. */
  queue?: Queue;
  /** Commands that have to succeed first. */
  after?: readonly CommandEvent[];
  /** Cancels the command. */
  signal?: Global<'AbortSignal'>;
  /** Cancels the command after this many milliseconds. */
  timeout?: number;
}

/** In milliseconds, on one clock for all of a context's commands. */
export interface CommandProfile {
  readonly queued: number;
  readonly submitted: number;
  readonly started: number;
  readonly ended: number;
  /** From `started` to `ended`. */
  readonly duration: number;
}

/** An enqueued command. It runs whether or not it is awaited. */
export interface CommandEvent extends Pick<Promise<void>, 'then' | 'catch' | 'finally'> {
  /** Set once the command has succeeded, on a profiling queue. */
  readonly profile: CommandProfile | undefined;
  cancel(): void;
}

export interface BuildOptions {
  /** As clBuildProgram takes them, such as `'-D N=16 -cl-fast-relaxed-math'`. */
  options?: string;
  /** The text of each file that the source includes, by its name. */
  headers?: Record<string, string>;
  /** Makes kernels fail, with the line, at an access out of bounds; on the CPU also at races and divergent barriers. */
  check?: boolean;
  /** Makes kernels on the CPU count what each line does, for `Program.profile`. */
  profile?: boolean;
}

/** What importing a .cl file gives, with wasmcl/plugin. */
export interface ProgramSource<Kernels = Record<string, Kernel>, Types = Record<string, StructType>> extends Pick<
  BuildOptions,
  'options' | 'headers'
> {
  /** What diagnostics call it. */
  readonly name?: string;
  readonly text: string;
  /** Only for TypeScript. */
  readonly '~types'?: [Kernels, Types];
}

export interface LineProfile {
  readonly file: string;
  readonly line: number;
  /** How many work-items came by. */
  readonly executions: number;
  /** The share of the SIMD lanes that held one of them, from 0 to 1. */
  readonly laneUse: number;
  /** How many SIMD steps had to gather or scatter. */
  readonly gathers: number;
}

export interface Program<Kernels = Record<string, Kernel>, Types = Record<string, StructType>> extends Releasable {
  readonly kernels: Kernels;
  /** The structs and unions that the source declares outside its functions, by their typedefs' names and their tags. */
  readonly types: Types;
  /** The compiler's warnings. */
  readonly log: string;
  /** Bytes that `build` takes again, on either device and in any later version. */
  binary(): Uint8Array;
  /** What has been counted so far, if the program was built with `profile`. */
  profile(): LineProfile[];
}

export type Range = number | readonly number[];

export interface LaunchOptions extends CommandOptions {
  global: Range;
  /** By default the device chooses. */
  local?: Range;
  offset?: Range;
}

/** A scalar, the lanes of a vector, the elements of an array, or the fields of a struct. */
export type Value = number | bigint | boolean | TypedArray | readonly Value[] | { readonly [field: string]: Value };

export type KernelArgument = Value | Bytes | AnyBuffer | DeviceImage | Sampler | LocalMemory | null;

export interface KernelParameter {
  readonly name: string;
  /** As in the source, such as `'global float*'`. */
  readonly type: string;
  readonly kind: 'value' | 'buffer' | 'local' | 'image' | 'sampler';
  /** Of the value, or of what the pointer points to. There is none for `void`, or for a pointer in SPIR-V. */
  readonly layout: Layout | undefined;
  /** A `const` or `constant` pointer, or a `read_only` image. */
  readonly readOnly: boolean;
}

export interface Kernel<Arguments extends unknown[] = KernelArgument[]> {
  (launch: LaunchOptions, ...args: Arguments): CommandEvent;
  readonly parameters: readonly KernelParameter[];
}

export interface RecordOptions {
  /** Where the sequence runs. By default the context's queue. */
  queue?: Queue;
}

export type RunOptions = Omit<CommandOptions, 'queue'>;
export type LaunchRange = Partial<Omit<LaunchOptions, keyof CommandOptions>>;
/** Arguments by the names of their parameters. */
export type NamedArguments = Readonly<Record<string, KernelArgument>>;

/** Commands that were checked once, and run as one. Changes hold for the runs that are enqueued after them. */
export interface Sequence extends Releasable {
  /** In the order of their recording. */
  readonly launches: readonly RecordedLaunch[];
  run(options?: RunOptions): CommandEvent;
  /** Changes the arguments of all launches that have parameters of these names. */
  set(args: NamedArguments): void;
}

export interface RecordedLaunch {
  /** The kernel's. */
  readonly name: string;
  set(args: NamedArguments): void;
  /** What is left out stays, as does the number of dimensions. */
  setRange(range: LaunchRange): void;
}

export interface ReadOptions<T> extends CommandOptions {
  /** The index of the first element. */
  offset?: number;
  /** By default that of `into`, or all that follows the offset. */
  length?: number;
  /** The array to fill, in place of a new one. */
  into?: T;
}

export interface WriteOptions extends CommandOptions {
  /** The index of the first element to write. */
  offset?: number;
}

/** What buffers of numbers and of structs share. */
export interface AnyBuffer extends Releasable {
  readonly type: ElementType;
  readonly length: number;
  readonly byteLength: number;
  /** Where a sub-buffer starts in the buffer that holds it. */
  readonly byteOffset: number;

  /** Copies all the bytes, on the device. */
  copyTo(target: AnyBuffer | DeviceImage, options?: WriteOptions): CommandEvent;
  /** A sub-buffer over the same memory. It has to start at a multiple of 128 bytes. */
  subarray(begin: number, end?: number): this;
  /** The same memory, as elements of another type. */
  as<U extends TypedArray>(type: TypedArrayConstructor<U>): DeviceBuffer<U>;
  as<Value = Struct, Input = Value>(
    type: StructType<Value, Input> | NumberLayout | ArrayLayout,
  ): StructBuffer<Value, Input>;
  /** The GPUBuffer that holds the memory from `byteOffset` on, once earlier commands have finished. */
  toGPUBuffer(options?: CommandOptions): Promise<GpuBuffer>;
}

export interface DeviceBuffer<T extends TypedArray = TypedArray> extends AnyBuffer {
  readonly type: TypedArrayConstructor<ArrayKind<T>>;
  /** Rejects if a command has failed and nobody awaited its event. */
  read(options?: ReadOptions<undefined>): Promise<NewArray<T>>;
  read<Into extends T>(options: ReadOptions<Into>): Promise<Into>;
  /** The data is copied before this returns. */
  write(data: T | Bytes, options?: WriteOptions): CommandEvent;
  /** Repeats one element, or a pattern whose length divides the buffer's. */
  fill(value: T[number] | ArrayLike<T[number]>, options?: CommandOptions): CommandEvent;
}

export type StructData<Value, Input> = readonly Input[] | StructArray<Value, Input> | Bytes | Uint8Array;

export interface StructBuffer<Value = Struct, Input = Value> extends AnyBuffer {
  readonly type: StructType<Value, Input>;
  /** Rejects if a command has failed and nobody awaited its event. */
  read(options?: ReadOptions<StructArray<Value, Input>>): Promise<StructArray<Value, Input>>;
  /** The data is copied before this returns. */
  write(data: StructData<Value, Input>, options?: WriteOptions): CommandEvent;
  fill(value: Input, options?: CommandOptions): CommandEvent;
}

export type ImageChannels = 'r' | 'rg' | 'rgba' | 'bgra';

export type ImageChannelType = `${'unorm' | 'snorm'}${8 | 16}` | `${'uint' | 'sint'}${8 | 16 | 32}` | `float${16 | 32}`;

export type Picture =
  | Global<'ImageData'>
  | Global<'ImageBitmap'>
  | Global<'HTMLImageElement'>
  | Global<'HTMLVideoElement'>
  | Global<'VideoFrame'>
  | Canvas;

export interface ImageFormat {
  /** By default `'rgba'`. */
  channels?: ImageChannels;
  /** By default `'float32'` for a Float32Array, `'float16'` for a Float16Array, and else `'unorm8'`. */
  type?: ImageChannelType;
}

export interface CopyOptions extends CommandOptions {
  /** Where the copy starts in the target: an element of a buffer, or a pixel of an image. */
  offset?: Range;
}

/** The sizes that are given decide between 1D, 2D and 3D. `layers` makes an array of 1D or 2D images. */
export interface ImageDescription extends ImageFormat {
  width: number;
  height?: number;
  depth?: number;
  layers?: number;
  /** Rows without padding. By default zeros. */
  data?: TypedArray | Bytes;
}

export interface DeviceImage extends Releasable {
  readonly width: number;
  /** 1 where the image has none, as for the next two. */
  readonly height: number;
  readonly depth: number;
  readonly layers: number;
  readonly channels: ImageChannels;
  readonly type: ImageChannelType;
  /** The channels as they are stored; `'float16'` gives the bits in a Uint16Array. */
  read(options?: CommandOptions): Promise<NewArray<TypedArray>>;
  /** The source is copied before this returns. A picture has to have the image's size. */
  write(source: TypedArray | Bytes | Picture, options?: CommandOptions): CommandEvent;
  /** The colour is red, green, blue and alpha, as a kernel would write them, or one number for all. */
  fill(color: number | ArrayLike<number>, options?: CommandOptions): CommandEvent;
  /** Copies all the pixels on the device: to an image of the same format, or to a buffer as rows without padding. */
  copyTo(target: DeviceImage | AnyBuffer, options?: CopyOptions): CommandEvent;
}

export interface SamplerOptions {
  /** Coordinates run from 0 to 1. By default they count pixels. */
  normalized?: boolean;
  /** By default `'clamp-to-edge'`. */
  addressing?: 'none' | 'clamp-to-edge' | 'clamp' | 'repeat' | 'mirrored-repeat';
  /** By default `'nearest'`. */
  filter?: 'nearest' | 'linear';
}

export interface Sampler extends Releasable, Readonly<Required<SamplerOptions>> {}

export interface LocalMemory {
  readonly localByteLength: number;
}
