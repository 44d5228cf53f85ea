import { namingUrl, type Host } from '../hosts/host.js';
import { createBuffer, importBuffer } from './buffer.js';
import { wholeNumber, wrongType } from './checks.js';
import { draw } from './draw.js';
import { createImage } from './image.js';
import { byteLengthOf } from './layouts.js';
import { BUILD_OPTIONS, checkOptions, QUEUE_OPTIONS, SAMPLER_OPTIONS } from './options.js';
import { buildProgram } from './program.js';
import { CommandQueue } from './queue.js';
import { SamplerObject } from './sampler.js';
import { record } from './sequence.js';
import type { Session } from './session.js';
import type * as Api from './types.js';

/** No text starts with this byte, and every program binary does. */
const BINARY_MARK = 0x89;

/** A file's text, if it is text. The headers of SPIR-V and of other platforms' binaries hold a zero byte. */
function decoded(bytes: Uint8Array): string | Uint8Array {
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()];
  const isText = encoding || (bytes.length && bytes[0] !== BINARY_MARK && !bytes.subarray(0, 32).includes(0));
  return isText ? new TextDecoder(encoding).decode(bytes.slice()) : bytes;
}

export class ComputeContext implements Api.Context {
  readonly device: Api.Device;
  readonly devices: readonly Api.Device[];
  readonly queue: Api.Queue;
  readonly gpuDevice: GPUDevice | undefined;
  readonly #host: Host;
  readonly #session: Session;

  constructor(host: Host, session: Session) {
    this.#host = host;
    this.#session = session;
    this.queue = session.queue;
    this.device = session.queue.device;
    this.devices = session.devices.map(({ info }) => info);
    const hasGpu = this.devices.some(({ type }) => type === 'gpu');
    this.gpuDevice = hasGpu ? session.runtime.module.currentGpu?.device : undefined;
  }

  get #open(): Session {
    this.#session.checkOpen();
    return this.#session;
  }

  async build<Kernels, Types>(
    source: string | Uint8Array | ArrayBuffer | URL,
    options: Api.BuildOptions = {},
  ): Promise<Api.Program<Kernels, Types>> {
    checkOptions('build', options, BUILD_OPTIONS);
    if (source instanceof URL) source = await namingUrl(source, this.#host.read(source));
    if (source instanceof ArrayBuffer) source = new Uint8Array(source);
    if (source instanceof Uint8Array) source = decoded(source);
    else if (typeof source !== 'string') {
      throw wrongType('the source', 'a string, a Uint8Array, an ArrayBuffer or a URL', source);
    }
    return (await buildProgram(this.#open, source, options)) as Api.Program<unknown, unknown> as Api.Program<
      Kernels,
      Types
    >;
  }

  /** The commands that give memory its first contents are not recorded. */
  #create<T>(create: (session: Session) => T): T {
    return this.#open.recordInto(undefined, () => create(this.#session));
  }

  // Which kind of buffer comes back depends on the arguments, as the overloads of Api.Context say.
  buffer(source: unknown, contents?: unknown): never {
    return this.#create((session) => createBuffer(session, source, contents)) as never;
  }

  importBuffer(buffer: GPUBuffer, type: Api.ElementType): never {
    return this.#create((session) => importBuffer(session, buffer, type)) as never;
  }

  image(source: unknown, format?: Api.ImageFormat): Api.DeviceImage {
    return this.#create((session) => createImage(session, source, format));
  }

  sampler(options: Api.SamplerOptions = {}): Api.Sampler {
    checkOptions('sampler', options, SAMPLER_OPTIONS);
    return new SamplerObject(this.#open, options);
  }

  local(type: Api.ElementType | number, length?: number): Api.LocalMemory {
    return {
      localByteLength: typeof type === 'number' ? wholeNumber('the size', type, 1) : byteLengthOf(type, length),
    };
  }

  createQueue(options: Api.QueueOptions = {}): Api.Queue {
    checkOptions('createQueue', options, QUEUE_OPTIONS);
    const { device = this.device.type, profiling = false } = options;
    return new CommandQueue(this.#open, this.#session.device(device), profiling);
  }

  record(commands: () => void, options: Api.RecordOptions = {}): Api.Sequence {
    return record(this.#open, commands, options);
  }

  draw(
    canvas: HTMLCanvasElement | OffscreenCanvas,
    pixels: Api.AnyBuffer | Api.DeviceImage,
    options: Api.CommandOptions = {},
  ): Promise<void> {
    return draw(this.#session, canvas, pixels, options);
  }

  async finish(): Promise<void> {
    await this.#open.commands.finish();
  }

  release(): void {
    this.#session.release();
  }

  [Symbol.dispose](): void {
    this.release();
  }
}
