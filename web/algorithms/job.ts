// One call of an algorithm: its programs, its queue, its commands and its temporary buffers.
// This bundle is loaded beside the API's, so it takes only types from the modules that hold that one's classes.
import type { BufferObject } from '../api/buffer.js';
import { tagOf, wrongType } from '../api/checks.js';
import type { CommandQueue } from '../api/queue.js';
import type { Session } from '../api/session.js';
import type { CommandEvent, CommandOptions, Kernel, Range } from '../api/types.js';
import common from './common.h';

export type Kernels = Record<string, Kernel>;

/** A source and its macros, of which undefined ones are left out. */
export type Recipe = [source: string, macros: Record<string, string | number | undefined>];

export function bufferOf(what: string, value: unknown): BufferObject {
  if (tagOf(value) === 'DeviceBuffer') return value as BufferObject;
  throw wrongType(what, 'a buffer from cl.buffer()', value);
}

const programs = new WeakMap<Session, Map<string, Kernels | Promise<Kernels>>>();

/** Each recipe is built once in a context. Its macros tell it from those of the other source. */
function kernelsOf(session: Session, [source, macros]: Recipe): Kernels | Promise<Kernels> {
  const built = programs.get(session) ?? new Map<string, Kernels | Promise<Kernels>>();
  programs.set(session, built);
  const options = Object.entries(macros)
    .flatMap(([name, value]) => (value === undefined ? [] : `-D${name}=${value}`))
    .join(' ');
  const known = built.get(options);
  if (known) return known;
  const building = session.build(source, { options, headers: { 'common.h': common } }).then(({ kernels }) => kernels);
  built.set(options, building);
  building.then(
    (kernels) => built.set(options, kernels),
    () => built.delete(options),
  );
  return building;
}

/** Shorter runs are not worth a thread. */
const LEAST_CPU_RUN = 2 ** 15;

export class Job {
  readonly isCpu: boolean;
  readonly #queue: CommandQueue;
  readonly #temporaries: BufferObject[] = [];
  readonly #events: CommandEvent[] = [];
  #options: CommandOptions;

  constructor(
    private readonly subject: BufferObject,
    { queue, after, signal, timeout }: CommandOptions,
  ) {
    if (subject.session.recording) throw new TypeError('an algorithm cannot be recorded in a sequence');
    if (subject.session.recording) throw new TypeError('reduce, scan and sort cannot be recorded');
    this.#queue = subject.queueFor({ queue });
    this.#options = { queue: this.#queue, after, signal, timeout };
    this.isCpu = this.#queue.device.type === 'cpu';
  }

  /** How many of `count` elements one owner takes: a multiple of 4. On the CPU each thread gets two runs. */
  runLength(count: number, onGpu: number): number {
    if (!this.isCpu) return onGpu;
    const { computeUnits, threaded } = this.#queue.device;
    const runs = threaded && computeUnits > 1 ? 2 * computeUnits : 1;
    return Math.max(LEAST_CPU_RUN, 4 * Math.ceil(count / runs / 4));
  }

  /** The buffer as bytes, which any kernel takes, and which stay though the user releases theirs. */
  view(buffer: BufferObject, what = 'the buffer'): BufferObject {
    buffer.handleIn(this.subject.session, what);
    return this.#temporary(buffer.as(Uint8Array));
  }

  scratch(byteLength: number): BufferObject {
    return this.#temporary(this.subject.session.scratch(byteLength));
  }

  #temporary(buffer: BufferObject): BufferObject {
    this.#temporaries.push(buffer);
    return buffer;
  }

  launch(kernel: Kernel | undefined, global: Range, local: Range | undefined, ...args: unknown[]): void {
    this.#events.push((kernel as Kernel<unknown[]>)({ global, local, ...this.#options }, ...args));
  }

  copy(from: BufferObject, to: BufferObject): void {
    this.#events.push(from.copyTo(to, this.#options));
  }

  async read(buffer: BufferObject): Promise<ArrayBuffer> {
    return ((await buffer.read(this.#options)) as Uint8Array<ArrayBuffer>).buffer;
  }

  /**
   * Calls `enqueue` with the kernels of each recipe, and waits for its commands. They run where the call came among the
   * queue's commands, even if the programs have to be built first.
   */
  async run<T>(recipes: Recipe[], enqueue: (...kernels: Kernels[]) => T | Promise<T>): Promise<T> {
    const all = recipes.map((recipe) => kernelsOf(this.subject.session, recipe));
    const finish = async (kernels: Kernels[]): Promise<T> => {
      const attempt = async (): Promise<T> => enqueue(...kernels);
      const result = attempt();
      // All are awaited, so that none reports the failure again.
      await Promise.all([...this.#events, result]);
      return result;
    };
    if (!all.some((kernels) => kernels instanceof Promise)) return finish(all as Kernels[]);
    return this.#queue.reserve(this.#options, async (options) => {
      this.#options = options;
      return finish(await Promise.all(all.map((kernels) => Promise.resolve(kernels))));
    });
  }

  release(): void {
    for (const buffer of this.#temporaries) buffer.release();
  }
}

/** Runs `work` at once, and frees the job's buffers when that has ended. */
export async function withJob<T>(
  subject: BufferObject,
  options: CommandOptions,
  work: (job: Job) => Promise<T>,
): Promise<T> {
  const job = new Job(subject, options);
  try {
    return await work(job);
  } finally {
    job.release();
  }
}
