// What buffers and images share: transfers through the module's memory, and their place on the GPU.
import { CL_MEM_GPU_MEMORY_WASMCL, CL_MEM_OFFSET, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED } from '#opencl';
import { bytesOf } from './checks.js';
import type { Command } from './commands.js';
import { CommandQueue, type Enqueuing, type Usage } from './queue.js';
import { Resource } from './resource.js';
import type { Session } from './session.js';
import type { CommandOptions, TypedArray, WriteOptions } from './types.js';

type Call = Enqueuing['call'];

export abstract class Memory extends Resource {
  readonly #usage: Usage;

  constructor(session: Session, handle: number, usage: Usage) {
    super(session, handle, 'clReleaseMemObject', usage.weight);
    this.#usage = usage;
  }

  /** Does the work of `buffer.copyTo(this)`. */
  abstract copyFrom(buffer: Memory, options: WriteOptions): Command;

  get usage(): Usage {
    return this.#usage;
  }

  queueFor(options: CommandOptions): CommandQueue {
    return CommandQueue.of(this.session, options, this.#usage.lastQueue);
  }

  /** `others` are what the command uses besides this. */
  enqueue(call: Call, options: CommandOptions, others: Usage[] = [], reports = false): Command {
    return this.queueFor(options).enqueue({ call, uses: [this.#usage, ...others], reports }, options);
  }

  /** `start` enqueues a command that uses `address` until it ends. */
  #staged(address: number, start: () => Command): Command {
    const free = (): void => this.session.runtime.dispose('free', address);
    try {
      const command = start();
      command.cleanups.push(free);
      return command;
    } catch (error) {
      free();
      throw error;
    }
  }

  protected upload(data: TypedArray, call: (address: number) => Call, options: CommandOptions): Command {
    this.session.checkOpen();
    const address = this.session.runtime.store(data);
    return this.#staged(address, () => this.enqueue(call(address), options));
  }

  protected async download(into: TypedArray, call: (address: number) => Call, options: CommandOptions): Promise<void> {
    this.session.checkOpen();
    const { runtime } = this.session;
    const size = into.byteLength;
    const address = runtime.allocate(size);
    const command = this.#staged(address, () => {
      const reading = this.enqueue(call(address), options, [], true);
      reading.cleanups.push(() => {
        if (reading.error) return;
        if (into.byteLength === size) bytesOf(into).set(runtime.bytes(address, size));
        else reading.error = new TypeError('the array was detached or resized while it was being read into');
      });
      return reading;
    });
    await command;
  }

  /** Brings the GPU's copy up to date, on a queue of the GPU. With `adopt`, that copy becomes the contents instead. */
  migrate(queue: CommandQueue, options: CommandOptions, adopt = false): Command {
    const flags = BigInt(adopt ? CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED : 0);
    const call: Call = ['clEnqueueMigrateMemObjects', 1, [this.handle], flags];
    return queue.enqueue({ call, uses: [this.#usage], reports: !adopt }, options);
  }

  /** The GPU device's record of the allocation, and where this object starts in it. */
  gpuPlace(): { record: number; offset: number } {
    const query = (name: number): number => this.session.runtime.queryNumber('clGetMemObjectInfo', this.handle, name);
    return { record: query(CL_MEM_GPU_MEMORY_WASMCL), offset: query(CL_MEM_OFFSET) };
  }
}
