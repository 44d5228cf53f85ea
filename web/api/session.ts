import { allocate, type BufferObject } from './buffer.js';
import { wrongType } from './checks.js';
import { CommandList } from './commands.js';
import type { DeviceHandle } from './device.js';
import { Pressure, Weight } from './pressure.js';
import { buildProgram } from './program.js';
import { CommandQueue } from './queue.js';
import { collected } from './resource.js';
import type { Runtime } from './runtime.js';
import type { SequenceObject } from './sequence.js';
import type { BuildOptions, DeviceType, Program } from './types.js';

/** An idle context's memory and workers. */
const CONTEXT_BYTES = 2 ** 25;
const allContexts = new Pressure(Infinity);

function closer(runtime: Runtime): (wasCollected: boolean) => void {
  const letGo = new Weight(allContexts, CONTEXT_BYTES).hold();
  return (wasCollected) => {
    letGo(wasCollected);
    runtime.close();
  };
}

/** What a context's objects share. When the last of them is unreachable, the instance ends. */
export class Session {
  /** The cl_context. */
  readonly handle: number;
  readonly commands: CommandList;
  readonly queue: CommandQueue;
  /** The sequence that takes all commands for now. */
  recording: SequenceObject | undefined;
  readonly #pressure: Pressure;
  readonly #close: (wasCollected: boolean) => void;
  #gpuQueue: CommandQueue | undefined;
  #isReleased = false;

  /** The first device gets the default queue. */
  constructor(
    readonly runtime: Runtime,
    readonly devices: readonly [DeviceHandle, ...DeviceHandle[]],
  ) {
    this.handle = runtime.create('bridge_create_context', devices.length, this.deviceHandles);
    this.commands = new CommandList(runtime);
    this.queue = new CommandQueue(this, devices[0], false);
    this.#pressure = new Pressure(runtime.module.maxMemory);
    this.#close = closer(runtime);
    collected.register(this, this.#close, this);
  }

  weigh(bytes: number): Weight {
    return new Weight(this.#pressure, bytes);
  }

  get deviceHandles(): number[] {
    return this.devices.map(({ handle }) => handle);
  }

  device(type: DeviceType): DeviceHandle {
    const device = this.devices.find(({ info }) => info.type === type);
    if (device) return device;
    if (type !== 'cpu' && type !== 'gpu') throw wrongType('device', '"cpu" or "gpu"', type);
    throw new TypeError(`the context has no "${type}" device; createContext({ device: "all" }) takes all that exist`);
  }

  /** A queue on the GPU: the default one where it can be. */
  gpuQueue(): CommandQueue {
    if (this.queue.device.type === 'gpu') return this.queue;
    return (this.#gpuQueue ??= new CommandQueue(this, this.device('gpu'), false));
  }

  /** This and the next are for wasmcl/algorithms, which reaches a context through its buffers. */
  build(source: string, options: BuildOptions): Promise<Program> {
    return buildProgram(this, source, options);
  }

  /** Bytes that no queue has to wait for. */
  scratch(byteLength: number): BufferObject {
    return allocate(this, Uint8Array, byteLength);
  }

  /** The commands of `work` go into the sequence, or with none into their queues. */
  recordInto<T>(sequence: SequenceObject | undefined, work: () => T): T {
    const outer = this.recording;
    this.recording = sequence;
    try {
      return work();
    } finally {
      this.recording = outer;
    }
  }

  checkOpen(): void {
    if (this.#isReleased) throw new TypeError('the context has been released');
  }

  release(): void {
    if (this.#isReleased) return;
    this.#isReleased = true;
    this.commands.cancelAll();
    collected.unregister(this);
    this.#close(false);
  }
}
