import { namingUrl, type Host } from '../hosts/host.js';
import { createBuffer, importBuffer } from './buffer.js';
import { bytesOf, rawBytes, wholeNumber, wrongType } from './checks.js';
import { draw } from './draw.js';
import { createImage } from './image.js';
import { Includes } from './includes.js';
import { byteLengthOf } from './layouts.js';
import {
  BUILD_OPTIONS,
  checkOptions,
  isRecord,
  QUEUE_OPTIONS,
  SAMPLER_OPTIONS,
  SOURCE_OPTIONS,
  textEntries,
} from './options.js';
import { buildProgram } from './program.js';
import { CommandQueue } from './queue.js';
import { SamplerObject } from './sampler.js';
import { record } from './sequence.js';
import type { Session } from './session.js';
import { decoded, fileNameOf, isLocation, named } from './source.js';
import type * as Api from './types.js';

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

  async build<Kernels, Types>(source: unknown, options: Api.BuildOptions = {}): Promise<Api.Program<Kernels, Types>> {
    checkOptions('build', options, BUILD_OPTIONS);
    return (await this.#build(source, options)) as Api.Program<unknown, unknown> as Api.Program<Kernels, Types>;
  }

  #build(source: unknown, options: Api.BuildOptions): Promise<Api.Program> {
    // Some bundlers make URL objects that are relative.
    if (source instanceof URL) return this.#buildFile(this.#host.resolve(source.href), options);
    if (typeof source === 'string') {
      return isLocation(source)
        ? this.#buildFile(this.#host.resolve(source), options)
        : buildProgram(this.#open, source, options);
    }
    const bytes = ArrayBuffer.isView(source) ? bytesOf(source) : rawBytes(source);
    if (bytes) return buildProgram(this.#open, bytes.length ? decoded(bytes) : bytes, options);
    if (!isRecord(source) || typeof (source as Api.ProgramSource).text !== 'string') {
      throw wrongType('the source', 'a string, bytes, a URL or an imported .cl file', source);
    }
    checkOptions('the source', source, SOURCE_OPTIONS);
    const { name, text, headers = {}, options: flags = '' } = source as Api.ProgramSource;
    return buildProgram(this.#open, name ? named(name, text) : text, {
      ...options,
      options: `${flags} ${options.options ?? ''}`.trim(),
      headers: Object.fromEntries([headers, options.headers ?? {}].flatMap((each) => textEntries('headers', each))),
    });
  }

  async #buildFile(url: URL, options: Api.BuildOptions): Promise<Api.Program> {
    const read = (file: URL): Promise<Uint8Array> => this.#host.read(file);
    const bytes = await namingUrl(url, read(url));
    const text = decoded(bytes);
    if (typeof text !== 'string' || !bytes.length) return buildProgram(this.#open, bytes, options);
    const includes = new Includes(url, read, options.options ?? '', textEntries('headers', options.headers ?? {}));
    const { headers } = includes;
    return includes.build(text, () => this.#build({ name: fileNameOf(url), text }, { ...options, headers }));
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
      localByteLength: typeof type === 'number' ? wholeNumber('the size', type, 0) : byteLengthOf(type, length, 0),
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
