// Commands that are recorded once and run many times: cl_khr_command_buffer, with mutable dispatch.
import { wrongType } from './checks.js';
import { Command } from './commands.js';
import { sizesOf, type KernelObject, type Parameter } from './kernel.js';
import { Memory } from './memory.js';
import type { CFunction } from './module.js';
import { checkOptions, isRecord, RANGE_OPTIONS, RECORD_OPTIONS, RUN_OPTIONS } from './options.js';
import { CommandQueue, type Enqueuing, type Usage } from './queue.js';
import { Resource } from './resource.js';
import type { Session } from './session.js';
import type * as Api from './types.js';

/** Each of these takes the arguments of the function that it stands in for. */
const RECORDERS: Partial<Record<CFunction, CFunction>> = {
  clEnqueueCopyBuffer: 'clCommandCopyBufferKHR',
  clEnqueueCopyBufferToImage: 'clCommandCopyBufferToImageKHR',
  clEnqueueCopyImage: 'clCommandCopyImageKHR',
  clEnqueueCopyImageToBuffer: 'clCommandCopyImageToBufferKHR',
  clEnqueueFillBuffer: 'clCommandFillBufferKHR',
  clEnqueueFillImage: 'clCommandFillImageKHR',
  clEnqueueNDRangeKernel: 'clCommandNDRangeKernelKHR',
};

const NO_QUEUE_OR_PROPERTIES = [0, 0];
const NO_SYNC_POINTS = [0, 0, 0];

class Launch implements Api.RecordedLaunch {
  readonly name: string;
  /** The memory that each argument names. */
  readonly uses: (Usage | undefined)[];
  readonly #sequence: SequenceObject;
  /** The cl_mutable_command_khr. */
  readonly #handle: number;
  readonly #kernel: KernelObject;
  /** Kept here, as the program may be released. */
  readonly #parameters: Parameter[];
  readonly #dimensions: number;

  constructor(sequence: SequenceObject, handle: number, { kernel, args, dimensions }: Required<Enqueuing>['launch']) {
    this.name = kernel.name;
    this.uses = args.map(usageOf);
    this.#sequence = sequence;
    this.#handle = handle;
    this.#kernel = kernel;
    this.#parameters = kernel.parameters;
    this.#dimensions = dimensions;
  }

  /** Checks the value, and returns the function that sets it. There is none if no parameter has the name. */
  setter(name: string, value: unknown): (() => void) | undefined {
    const index = this.#parameters.findIndex((parameter) => parameter.name === name);
    const parameter = this.#parameters[index];
    if (!parameter) return undefined;
    const argument = this.#kernel.withArgument(parameter, value, (...converted) => converted);
    return () => {
      this.#sequence.update('bridge_update_argument', this.#handle, index, ...argument);
      this.uses[index] = usageOf(value);
    };
  }

  set(args: Api.NamedArguments): void {
    setArguments([this], args, `kernel ${this.name} has no parameter`);
  }

  setRange(range: Api.LaunchRange): void {
    checkOptions('setRange', range, RANGE_OPTIONS);
    const sizes = (['offset', 'global', 'local'] as const).map((what) =>
      sizesOf(`kernel ${this.name}: ${what}`, range[what], this.#dimensions),
    );
    this.#sequence.update('bridge_update_range', this.#handle, ...sizes);
  }
}

const usageOf = (argument: unknown): Usage | undefined => (argument instanceof Memory ? argument.usage : undefined);

function setArguments(launches: readonly Launch[], args: unknown, complaint: string): void {
  if (!isRecord(args)) throw wrongType('the arguments', "an object with parameters' names", args);
  const setters = Object.entries(args as object).flatMap(([name, value]) => {
    const found = launches.flatMap((launch) => launch.setter(name, value) ?? []);
    if (!found.length) throw new TypeError(`${complaint} "${name}"`);
    return found;
  });
  for (const set of setters) set();
}

export class SequenceObject extends Resource implements Api.Sequence {
  readonly launches: Launch[] = [];
  readonly #queue: CommandQueue;
  /** The memory of the fills and copies. */
  readonly #transfers: Usage[] = [];
  /** The memory of all commands, until an update. */
  #uses: Usage[] | undefined;
  /** What the recorded calls return. */
  readonly #event: Command;

  constructor(session: Session, queue: CommandQueue) {
    super(session, session.runtime.create('bridge_create_command_buffer', queue.handle), 'clReleaseCommandBufferKHR');
    this.#queue = queue;
    this.#event = new Command(session.commands, 0, Command.RECORDED, false);
    this.#event.isSettled = true;
    this.#event.error = new TypeError("a recorded command does not run by itself; await the sequence's run()");
  }

  get [Symbol.toStringTag](): string {
    return 'Sequence';
  }

  /** Takes a command in place of its queue. */
  add({ call: [name, ...args], uses = [], launch }: Enqueuing, options: Api.CommandOptions): Command {
    const { runtime } = this.session;
    const recorder = RECORDERS[name];
    if (!recorder) throw new TypeError('only launches, fill() and copyTo() can be recorded');
    if (options.queue && options.queue !== this.#queue) {
      throw new TypeError("a recorded command runs on the sequence's queue, which record() takes as an option");
    }
    const misplaced = Object.keys(RUN_OPTIONS).find((option) => options[option as keyof Api.RunOptions] !== undefined);
    if (misplaced) throw new TypeError(`a recorded command takes no "${misplaced}"; the sequence's run() does`);
    const handleAt = launch ? runtime.result : 0;
    runtime.call(recorder, this.handle, ...NO_QUEUE_OR_PROPERTIES, ...args, ...NO_SYNC_POINTS, handleAt);
    if (launch) this.launches.push(new Launch(this, runtime.word(handleAt), launch));
    else this.#transfers.push(...uses);
    return this.#event;
  }

  update(...[name, ...args]: Enqueuing['call']): void {
    this.session.runtime.call(name, this.handle, ...args);
    this.#uses = undefined;
  }

  set(args: Api.NamedArguments): void {
    setArguments(this.launches, args, 'no kernel of the sequence has a parameter');
  }

  run(options: Api.RunOptions = {}): Command {
    checkOptions('run', options, RUN_OPTIONS);
    const uses = (this.#uses ??= [
      ...new Set([...this.#transfers, ...this.launches.flatMap((launch) => launch.uses.filter((usage) => !!usage))]),
    ]);
    return this.#queue.enqueue({ call: ['bridge_replay', this.handle], uses }, options);
  }
}

export function record(session: Session, commands: unknown, options: Api.RecordOptions): SequenceObject {
  if (typeof commands !== 'function') throw wrongType('the commands', 'a function', commands);
  checkOptions('record', options, RECORD_OPTIONS);
  if (session.recording) throw new TypeError('another sequence is being recorded');
  const sequence = new SequenceObject(session, CommandQueue.of(session, options));
  try {
    const result = session.recordInto(sequence, commands as () => unknown);
    if (result instanceof Promise) {
      // This error stands for any that the function meets.
      result.catch(() => undefined);
      throw new TypeError('the function for record() cannot be async, nor return a promise');
    }
    session.runtime.call('clFinalizeCommandBufferKHR', sequence.handle);
    Object.freeze(sequence.launches);
    return sequence;
  } catch (error) {
    sequence.release();
    throw error;
  }
}
