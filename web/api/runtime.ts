// One instance of the module: calls into C, its memory, and its callbacks as promises.
import { CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES, ERROR_NAMES } from '#opencl';
import type { HostWorker } from '../hosts/host.js';
import { bytesOf } from './checks.js';
import { OpenCLError } from './error.js';
import type { CArgument, CFunction, EmscriptenModule } from './module.js';

/** An argument that lives in the module's memory for one call. An array is of 32-bit words; empty, it is NULL. */
export type Argument = CArgument | string | readonly number[] | ArrayBufferView;

/** A clGet*Info function, and its arguments up to the name of the parameter. */
export type Query = [CFunction, ...number[]];

export const errorFor = (code: number, message: string, log?: string): OpenCLError =>
  new OpenCLError(ERROR_NAMES[code] ?? `error ${code}`, message, log);

export class Runtime {
  /** Why the instance has ended. */
  ending: Error | undefined;
  /** Eight bytes for a call to leave a result in. */
  readonly result: number;
  readonly #waiting = new Map<number, () => void>();
  #lastToken = 0;
  #whenIdle: (() => void) | undefined;

  constructor(
    readonly module: EmscriptenModule,
    private readonly memory: WebAssembly.Memory,
    private readonly workers: HostWorker[],
    readonly whyUnthreaded: string | undefined,
  ) {
    this.result = this.allocate(8);
    module.onDone = (token) => this.#done(token);
    module.onAbort = (reason) => this.crash(String(reason));
  }

  /** A view that is valid until the next call. Another thread may have grown the memory without this one noticing. */
  bytes(address: number, size: number): Uint8Array {
    if (address + size > this.memory.buffer.byteLength) this.memory.grow(0);
    return new Uint8Array(this.memory.buffer, address, size);
  }

  word(address: number): number {
    return new Uint32Array(this.bytes(address, 4).buffer, address, 1)[0] as number;
  }

  allocate(size: number): number {
    const address = this.invoke('malloc', size) >>> 0;
    if (address) return address;
    throw errorFor(CL_OUT_OF_HOST_MEMORY, `there is no room for ${size} more bytes in the context's memory`);
  }

  /** A copy in the module's memory, for the caller to free. */
  store(data: ArrayBufferView): number {
    const address = this.allocate(data.byteLength);
    this.bytes(address, data.byteLength).set(bytesOf(data));
    return address;
  }

  /** Frees memory or releases an object. Nothing is left to free once the instance has ended. */
  dispose(name: CFunction, handle: number): void {
    if (!this.ending) this.module[`_${name}`](handle);
  }

  invoke(name: CFunction, ...args: Argument[]): number {
    if (this.ending) throw this.ending;
    const copies: number[] = [];
    const place = (arg: Argument): CArgument => {
      if (typeof arg === 'number' || typeof arg === 'bigint') return arg;
      const data =
        typeof arg === 'string'
          ? new TextEncoder().encode(`${arg}\0`)
          : ArrayBuffer.isView(arg)
            ? arg
            : new Uint32Array(arg);
      const address = data.byteLength && this.store(data);
      copies.push(address);
      return address;
    };
    try {
      return this.module[`_${name}`](...args.map(place));
    } catch (error) {
      // Emscripten unwinds with a string.
      if (!(error instanceof WebAssembly.RuntimeError) && typeof error !== 'string') throw error;
      throw this.crash(String(error));
    } finally {
      for (const address of copies) this.dispose('free', address);
    }
  }

  #check(code: number): void {
    if (code) throw errorFor(code, this.module.readString(this.invoke('clGetLastErrorWASMCL') >>> 0));
  }

  /** Calls a function that returns an error code. */
  call(name: CFunction, ...args: Argument[]): void {
    this.#check(this.invoke(name, ...args));
  }

  /** Calls a function that returns a handle, and whose last parameter is errcode_ret. */
  create(name: CFunction, ...args: Argument[]): number {
    const handle = this.invoke(name, ...args, this.result) >>> 0;
    this.#check(this.word(this.result) | 0);
    return handle;
  }

  /** Reads a value of up to 64 bits, which is taken as unsigned. */
  queryBigInt(...query: Query): bigint {
    this.bytes(this.result, 8).fill(0);
    this.call(...query, 8, this.result, 0);
    return new BigUint64Array(this.bytes(this.result, 8).buffer, this.result, 1)[0] as bigint;
  }

  queryNumber(...query: Query): number {
    return Number(this.queryBigInt(...query));
  }

  queryBytes(...query: Query): Uint8Array<ArrayBuffer> {
    this.call(...query, 0, 0, this.result);
    const size = this.word(this.result);
    return this.receive(size, (address) => this.call(...query, size, address, 0));
  }

  queryText(...query: Query): string {
    return new TextDecoder().decode(this.queryBytes(...query).subarray(0, -1));
  }

  /** The bytes that `fill` leaves at an address. */
  receive(size: number, fill: (address: number) => void): Uint8Array<ArrayBuffer> {
    const address = this.allocate(size);
    try {
      fill(address);
      return this.bytes(address, size).slice();
    } finally {
      this.dispose('free', address);
    }
  }

  /** `start` passes the token to a function of the bridge. `done` is called when that ends, or when the instance does. */
  expect<T>(start: (token: number) => T, done: () => void): T {
    const token = (this.#lastToken = (this.#lastToken + 1) | 0);
    const started = start(token);
    this.#waiting.set(token, done);
    return started;
  }

  /** The same as a promise, which rejects if the instance ends. */
  async wait<T>(start: (token: number) => T): Promise<T> {
    let started: T | undefined;
    await new Promise<void>((resolve) => (started = this.expect(start, resolve)));
    if (this.ending) throw this.ending;
    return started as T;
  }

  #done(token: number): void {
    const done = this.#waiting.get(token);
    try {
      done?.();
    } catch (error) {
      // Our own handles are refused only once the runtime's memory is corrupt. Ending calls `done` again.
      this.crash((error as Error).message);
    }
    this.#waiting.delete(token);
    // C is still on the stack.
    if (!this.#waiting.size && this.#whenIdle) queueMicrotask(this.#whenIdle);
  }

  /** Ends the instance once no callback is due. */
  close(): void {
    this.#whenIdle = () => this.#end(new Error('the context has been released'));
    if (!this.#waiting.size) queueMicrotask(this.#whenIdle);
  }

  /** The module's state can no longer be trusted, as after a trap in the runtime. */
  crash(message: string): Error {
    if (this.ending) return this.ending;
    const error = errorFor(CL_OUT_OF_RESOURCES, `the context has crashed, and a new one is needed: ${message}`);
    this.#end(error);
    this.module.onError?.(error.message);
    return error;
  }

  #end(ending: Error): void {
    if (this.ending) return;
    this.ending = ending;
    this.module.halt();
    for (const worker of this.workers) {
      worker.onmessage = worker.onerror = null;
      worker.terminate();
    }
    if (!this.module.gpuDevice) this.module.currentGpu?.device.destroy();
    for (const token of this.#waiting.keys()) this.#done(token);
  }
}
