import { CL_COMPLETE, CL_OUT_OF_RESOURCES, CL_QUEUE_PROFILING_ENABLE } from '#opencl';
import { arrangeCancellation, checkCancellation } from './cancellation.js';
import { wrongType } from './checks.js';
import { Command } from './commands.js';
import type { DeviceHandle } from './device.js';
import type { KernelObject } from './kernel.js';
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
  /** A user event to wait for. */
  gate?: number;
  /** What a sequence needs to change a launch later. */
  launch?: { kernel: KernelObject; args: unknown[]; dimensions: number };
}

export class CommandQueue extends Resource implements Queue {
  readonly device: Device;
  readonly #isTimed: boolean;
  /** The queue that this one's commands count as having run on. */
  #owner: CommandQueue = this;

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
    if (events.some(({ position }) => position === Command.RECORDED)) {
      throw new TypeError("an event in after is that of a recorded command; take that of the sequence's run()");
    }
    for (const { creation } of uses) if (creation && !creation.isSettled) events.push(creation);
    return events.map(({ handle }) => handle).filter(Boolean);
  }

  enqueue(enqueuing: Enqueuing, options: CommandOptions = {}): Command {
    const { handle, session } = this;
    if (session.recording) return session.recording.add(enqueuing, options);
    const { call, uses = [], reports = false, gate } = enqueuing;
    const [name, ...args] = call;
    const { runtime } = session;
    checkCancellation(options);
    const waitList = this.#waitList(options.after ?? [], uses);
    if (gate) waitList.push(gate);
    runtime.call(name, handle, ...args, waitList.length, waitList, runtime.result);
    const command = session.commands.add(runtime.word(runtime.result), this.#isTimed, reports);
    runtime.call('clFlush', handle);
    for (const usage of uses) usage.lastQueue = this.#owner;
    arrangeCancellation(command, options);
    return command;
  }

  /**
   * Keeps a place in the queue for commands that cannot be enqueued yet. `work` gives them the options that it gets, and
   * awaits them. Later commands wait until it has ended, and fail if it does.
   */
  async reserve<T>(options: CommandOptions, work: (options: CommandOptions) => Promise<T>): Promise<T> {
    const { session } = this;
    const { runtime } = session;
    const start = this.enqueue({ call: ['clEnqueueMarkerWithWaitList'] }, options);
    const queue = new CommandQueue(session, session.device(this.device.type), false);
    queue.#owner = this;
    const gate = runtime.create('clCreateUserEvent', session.handle);
    let status = CL_OUT_OF_RESOURCES;
    let settled: Promise<unknown> | undefined;
    try {
      const end = this.enqueue({ call: ['clEnqueueBarrierWithWaitList'], gate });
      // `work` reports their failures.
      settled = Promise.allSettled([start, end]);
      const result = await work({ ...options, queue, after: [start] });
      status = CL_COMPLETE;
      return result;
    } finally {
      if (!runtime.ending) runtime.call('clSetUserEventStatus', gate, status);
      runtime.dispose('clReleaseEvent', gate);
      queue.release();
      // Else the barrier's failure could reach a read that the caller enqueues next. Earlier commands are not waited for.
      if (start.isSettled || options.signal?.aborted) await settled;
    }
  }

  async finish(): Promise<void> {
    await this.enqueue({ call: ['clEnqueueMarkerWithWaitList'], reports: true });
  }
}
