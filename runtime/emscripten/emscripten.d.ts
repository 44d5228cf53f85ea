// What the --js-library files see of the module that Emscripten links them into.

declare function addToLibrary(symbols: Record<string, unknown>): void;
declare function callUserCallback(callback: () => void): void;
declare function stringToUTF8(text: string, address: number, capacity: number): number;
declare function UTF8ToString(address: number): string;
declare function stringToUTF8OnStack(text: string): number;
declare function stackSave(): number;
declare function stackRestore(top: number): void;
declare const wasmMemory: WebAssembly.Memory;
declare const ENVIRONMENT_IS_PTHREAD: boolean | undefined;

// The internals that only patches.js touches.
declare let ABORT: boolean;
declare let ___funcs_on_exit: () => void;
declare let _fflush: (file: number) => number;
declare function exitJS(status: number): void;
declare function runtimeKeepalivePop(): void;
declare function __emscripten_runtime_keepalive_clear(): void;

// At link time.
declare const EMSCRIPTEN_VERSION: string;
declare const EXIT_RUNTIME: boolean;
declare const MEMORY64: number;
declare const PTHREADS: boolean;
declare const LibraryManager: { library: Record<string, Record<string, unknown> | undefined> };
declare function error(message: string): void;

interface PoolWorker extends Worker {
  /** Only in Node. */
  ref?(): void;
  unref?(): void;
}

declare const PThread: {
  unusedWorkers: PoolWorker[];
  allocateUnusedWorker(): void;
  loadWasmModuleToWorker: (worker: PoolWorker) => Promise<unknown>;
};

declare const Module: {
  /** These three are of the JavaScript API's modules: see web/api/module.ts. */
  halt: () => void;
  startWorker: () => PoolWorker;
  maxMemory?: number;
  /** The user's own device, which the GPU device then runs on. */
  gpuDevice?: GPUDevice;
  /** Loads the `webgpu` package, where there is no `navigator.gpu`. */
  importWebgpu?: () => Promise<{ create(flags: string[]): GPU }>;
  /** The device in use. */
  currentGpu?: { device: GPUDevice; adapterInfo: GPUAdapterInfo; isSoftware: boolean };
  /** `memory` is the address of a DeviceMemory. It has a buffer once a command on the GPU has used it. */
  gpuBufferOf: (memory: number) => GPUBuffer | undefined;
  /** Gives an unused DeviceMemory the user's buffer, which we never destroy. False when that fails. */
  gpuAdoptBuffer: (memory: number, buffer: GPUBuffer) => boolean;
};

/** What C takes as a pointer or a size_t. From C, the glue gets numbers under either ABI. */
type Pointer = { readonly isPointer: unique symbol };
declare function hostPointer(address: number): Pointer;

declare function _wcl_host_drain_main(): void;
declare function _wcl_host_step_background(): void;
declare function _wcl_host_worker_loaded(loaded: boolean): number;
declare function _wcl_gpu_settle(waiter: Pointer, status: number, message: Pointer): void;
declare function _wcl_gpu_memory_buffer(memory: number): number;
declare function _wcl_gpu_memory_adopt(memory: number, buffer: number): number;
declare function hostBytes(address: number, size: number): Uint8Array<ArrayBuffer>;
