import { CL_QUEUE_PROFILING_ENABLE } from '#opencl';
import { arrangeCancellation, checkCancellation } from './cancellation.js';
import { wrongType } from './checks.js';
import { Command } from './commands.js';
import type { DeviceHandle } from './device.js';
import type { CFunction } from './module.js';
import type { Weight } from './pressure.js';
import { expectInstance, Resource } from './resource.js';
import type { Argument } from './runtime.js';
import type { Session } from './session.js';
import type { CommandOptions, Device, Queue } from './types.js';

/** What is known of one allocation, which a buffer shares with its sub-buffers. */
export interface Usage {
  weight: Weight;
  lastQueue?: CommandQueue;
  /** The command that gives it its first contents, for which every queue has to wait. */
  creation?: Command;
}

export interface Enqueuing {
  /** A clEnqueue function, and its arguments between the queue and the wait list. */
  call: [CFunction, ...Argument[]];
  uses?: Usage[];
  /** The command also fails for earlier ones whose failure nobody has seen. */
  reports?: boolean;
}

export class CommandQueue extends Resource implements Queue {
  readonly device: Device;
  readonly #isTimed: boolean;

  constructor(session: Session, device: DeviceHandle, profiling: boolean) {
    const flags = BigInt(profiling ? CL_QUEUE_PROFILING_ENABLE : 0);
    const handle = session.runtime.create('clCreateCommandQueue', session.handle, device.handle, flags);
    super(session, handle, 'clReleaseCommandQueue');
    this.device = device.info;
    this.#isTimed = profiling;
  }

  get [Symbol.toStringTag](): string {
    return 'Queue';
  }

  /** The queue that the options name, or else the fallback while it lives, or else the context's. */
  static of(session: Session, { queue }: CommandOptions, fallback?: CommandQueue): CommandQueue {
    if (queue === undefined) return fallback && !fallback.isReleased ? fallback : session.queue;
    const chosen = expectInstance('queue', queue, CommandQueue, 'a Queue');
    chosen.handleIn(session, 'the queue');
    return chosen;
  }

  #waitList(after: unknown, uses: Usage[]): number[] {
    if (!Array.isArray(after)) throw wrongType('after', 'an array of events', after);
    const events = after.map((event) => expectInstance('each of after', event, Command, 'an event'));
    if (events.some(({ list }) => list !== this.session.commands)) {
      throw new TypeError('an event in after belongs to another context');
    }
    for (const { creation } of uses) if (creation && !creation.isSettled) events.push(creation);
    return events.map(({ handle }) => handle).filter(Boolean);
  }

  enqueue({ call: [name, ...args], uses = [], reports = false }: Enqueuing, options: CommandOptions = {}): Command {
    const { handle, session } = this;
    const { runtime } = session;
    checkCancellation(options);
    const waitList = this.#waitList(options.after ?? [], uses);
    runtime.call(name, handle, ...args, waitList.length, waitList, runtime.result);
    const command = session.commands.add(runtime.word(runtime.result), this.#isTimed, reports);
    runtime.call('clFlush', handle);
    for (const usage of uses) usage.lastQueue = this;
    arrangeCancellation(command, options);
    return command;
  }

  async finish(): Promise<void> {
    await this.enqueue({ call: ['clEnqueueMarkerWithWaitList'], reports: true });
  }
}
