import { wrongType } from './checks.js';
import { CommandList } from './commands.js';
import type { DeviceHandle } from './device.js';
import { CommandQueue } from './queue.js';
import { collected } from './resource.js';
import type { Runtime } from './runtime.js';
import type { DeviceType } from './types.js';

const closer = (runtime: Runtime) => (): void => runtime.close();

/** What a context's objects share. When the last of them is unreachable, the instance ends. */
export class Session {
  /** The cl_context. */
  readonly handle: number;
  readonly commands: CommandList;
  readonly queue: CommandQueue;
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
    collected.register(this, closer(runtime));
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

  checkOpen(): void {
    if (this.#isReleased) throw new TypeError('the context has been released');
  }

  release(): void {
    if (this.#isReleased) return;
    this.#isReleased = true;
    this.commands.cancelAll();
    this.runtime.close();
  }
}
