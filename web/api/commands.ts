// Events, and the rule that a failure is reported by its own event if that is awaited, and else by the next read.
import {
  CL_COMMAND_CANCELLED_WASMCL,
  CL_EVENT_COMMAND_EXECUTION_STATUS,
  CL_EVENT_ERROR_MESSAGE_WASMCL,
  CL_PROFILING_COMMAND_END,
  CL_PROFILING_COMMAND_QUEUED,
  CL_PROFILING_COMMAND_START,
  CL_PROFILING_COMMAND_SUBMIT,
} from '#opencl';
import { collected, releaser } from './resource.js';
import { errorFor, type Runtime } from './runtime.js';
import type { CommandEvent, CommandProfile } from './types.js';

type Handler<T, Result> = ((value: T) => Result | PromiseLike<Result>) | null;

export class Command implements CommandEvent {
  /** The position of a command that went into a sequence. */
  static readonly RECORDED = -1;

  profile: CommandProfile | undefined;
  error: Error | undefined;
  /** Why the command's own options cancelled it. */
  cancellation: { reason: string; cause?: unknown } | undefined;
  isSettled = false;
  isAwaited = false;
  /** Run when the command has ended, before any promise of it. */
  readonly cleanups: (() => void)[] = [];
  #promise: Promise<void> | undefined;

  constructor(
    readonly list: CommandList,
    /** The cl_event; 0 once the command has succeeded. A failed one is kept, to fail what is enqueued after it. */
    public handle: number,
    /** How many commands were enqueued before it. */
    readonly position: number,
    readonly isTimed: boolean,
  ) {}

  get [Symbol.toStringTag](): string {
    return 'CommandEvent';
  }

  #awaited(): Promise<void> {
    this.isAwaited = true;
    this.list.unreported.delete(this);
    return (this.#promise ??= new Promise((resolve, reject) => {
      const settle = (): void => (this.error ? reject(this.error) : resolve());
      if (this.isSettled) settle();
      else this.cleanups.push(settle);
    }));
  }

  then<A, B>(onSuccess?: Handler<void, A>, onFailure?: Handler<unknown, B>): Promise<A | B> {
    return this.#awaited().then(onSuccess, onFailure);
  }

  catch<A>(handler?: Handler<unknown, A>): Promise<A | void> {
    return this.#awaited().catch(handler);
  }

  finally(handler?: (() => void) | null): Promise<void> {
    return this.#awaited().finally(handler);
  }

  cancel(): void {
    if (!this.isSettled) this.list.runtime.call('clCancelCommandWASMCL', this.handle);
  }
}

export class CommandList {
  /** Both in the order of enqueueing. */
  readonly #unsettled = new Set<Command>();
  readonly unreported = new Set<Command>();
  /** The unsettled commands that report the failures of earlier ones. */
  readonly #reporters = new Set<Command>();
  #count = 0;
  #epoch: bigint | undefined;

  constructor(readonly runtime: Runtime) {}

  /** Takes over a cl_event. */
  add(handle: number, isTimed: boolean, reports: boolean): Command {
    const command = new Command(this, handle, this.#count++, isTimed);
    this.runtime.expect(
      (token) => this.runtime.call('bridge_watch', handle, token),
      () => this.#hear(command),
    );
    this.#unsettled.add(command);
    if (reports) {
      this.#reporters.add(command);
      [command.error] = Array.from(this.unreported, ({ error }) => error);
      this.unreported.clear();
    }
    return command;
  }

  /** Waits for all that has been enqueued, and reports as a read does. */
  async finish(): Promise<void> {
    const earlier = [...this.unreported, ...this.#unsettled];
    for (const result of await Promise.allSettled(earlier)) if (result.status === 'rejected') throw result.reason;
  }

  /** The last first, so that none starts because another has ended. */
  cancelAll(): void {
    for (const command of [...this.#unsettled].reverse()) command.cancel();
  }

  #status(command: Command): number {
    return this.runtime.queryNumber('clGetEventInfo', command.handle, CL_EVENT_COMMAND_EXECUTION_STATUS) | 0;
  }

  /** Callbacks come from several threads, so that of a read may overtake that of the failure before it. */
  #hear(command: Command): void {
    if (this.#reporters.has(command) && !this.runtime.ending) {
      for (const earlier of this.#unsettled) {
        if (earlier === command) break;
        if (this.#status(earlier) < 0) this.#settle(earlier);
      }
    }
    if (!command.isSettled) this.#settle(command);
  }

  #settle(command: Command): void {
    const { runtime } = this;
    const status = runtime.ending ? -1 : this.#status(command);
    this.#unsettled.delete(command);
    this.#reporters.delete(command);
    if (status < 0) {
      this.#fail(command, status);
    } else {
      if (command.isTimed) command.profile = this.#profile(command.handle);
      runtime.dispose('clReleaseEvent', command.handle);
      command.handle = 0;
    }
    command.isSettled = true;
    for (const cleanup of command.cleanups.splice(0)) cleanup();
  }

  #errorOf({ handle, cancellation }: Command, status: number): Error {
    const message = this.runtime.queryText('clGetEventInfo', handle, CL_EVENT_ERROR_MESSAGE_WASMCL);
    if (!cancellation || status !== CL_COMMAND_CANCELLED_WASMCL) return errorFor(status, message);
    const error = errorFor(status, `${message}: ${cancellation.reason}`);
    return 'cause' in cancellation ? Object.assign(error, { cause: cancellation.cause }) : error;
  }

  #fail(command: Command, status: number): void {
    const { runtime } = this;
    this.blame(command, command.error ?? runtime.ending ?? this.#errorOf(command, status));
    collected.register(command, releaser(runtime, 'clReleaseEvent', command.handle));
  }

  /** Has the error reported, by the command itself or by the reads after it. */
  blame(command: Command, error: Error): void {
    command.error = error;
    const later = [...this.#reporters].filter(({ position }) => position > command.position);
    for (const reporter of later) reporter.error ??= command.error;
    if (!later.length && !command.isAwaited) this.unreported.add(command);
  }

  #profile(event: number): CommandProfile {
    const time = (name: number): number => {
      const nanoseconds = this.runtime.queryBigInt('clGetEventProfilingInfo', event, name);
      // The runtime's clock has more digits than a double.
      return Number(nanoseconds - (this.#epoch ??= nanoseconds)) / 1e6;
    };
    const [queued, submitted] = [time(CL_PROFILING_COMMAND_QUEUED), time(CL_PROFILING_COMMAND_SUBMIT)];
    const [started, ended] = [time(CL_PROFILING_COMMAND_START), time(CL_PROFILING_COMMAND_END)];
    return { queued, submitted, started, ended, duration: ended - started };
  }
}
