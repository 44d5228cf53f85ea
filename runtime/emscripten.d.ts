// What the --js-library files see of the module that Emscripten links them into.

declare function addToLibrary(symbols: Record<string, unknown>): void;
declare function callUserCallback(callback: () => void): void;
declare function stringToUTF8(text: string, address: number, capacity: number): number;
declare function UTF8ToString(address: number): string;
declare const wasmMemory: WebAssembly.Memory;
declare const ENVIRONMENT_IS_PTHREAD: boolean | undefined;

interface PoolWorker extends Worker {
  /** Only in Node. */
  ref?(): void;
  unref?(): void;
}

declare const PThread: {
  unusedWorkers: PoolWorker[];
  allocateUnusedWorker(): void;
  loadWasmModuleToWorker(worker: PoolWorker): Promise<unknown>;
};

declare const Module: {
  /** The user's own device, which the GPU device then runs on. */
  gpuDevice?: GPUDevice;
  /** Loads the `webgpu` package, where there is no `navigator.gpu`. */
  importWebgpu?: () => Promise<{ create(flags: string[]): GPU }>;
  /** The device in use, and the WebGPU objects by the numbers that the C side knows them by. */
  currentGpu?: { device: GPUDevice; adapterInfo: GPUAdapterInfo };
  gpuObjects: unknown[];
  drainMainTasks: () => void;
};

declare function _host_drain_main(): void;
declare function _host_step_background(): void;
declare function _host_worker_loaded(loaded: boolean): number;
