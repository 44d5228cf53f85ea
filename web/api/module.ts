// The module that Emscripten links from the library and web/bridge, as JavaScript sees it.
import type { HostWorker } from '../hosts/host.js';

/** The build exports these. */
export const C_FUNCTIONS = [
  'malloc',
  'free',
  'host_warm_up',
  'bridge_discover',
  'bridge_create_context',
  'bridge_build',
  'bridge_compile',
  'bridge_link',
  'bridge_watch',
  'bridge_create_command_buffer',
  'bridge_replay',
  'bridge_update_argument',
  'bridge_update_range',
  'clCancelCommandWASMCL',
  'clCommandCopyBufferKHR',
  'clCommandCopyBufferToImageKHR',
  'clCommandCopyImageKHR',
  'clCommandCopyImageToBufferKHR',
  'clCommandFillBufferKHR',
  'clCommandFillImageKHR',
  'clCommandNDRangeKernelKHR',
  'clCreateBuffer',
  'clCreateCommandQueue',
  'clCreateImage',
  'clCreateKernel',
  'clCreateProgramWithBinary',
  'clCreateProgramWithIL',
  'clCreateProgramWithSource',
  'clCreateSampler',
  'clCreateSubBuffer',
  'clCreateUserEvent',
  'clEnqueueBarrierWithWaitList',
  'clEnqueueCopyBuffer',
  'clEnqueueCopyBufferToImage',
  'clEnqueueCopyImage',
  'clEnqueueCopyImageToBuffer',
  'clEnqueueFillBuffer',
  'clEnqueueFillImage',
  'clEnqueueMarkerWithWaitList',
  'clEnqueueMigrateMemObjects',
  'clEnqueueNDRangeKernel',
  'clEnqueueReadBuffer',
  'clEnqueueReadImage',
  'clEnqueueWriteBuffer',
  'clEnqueueWriteImage',
  'clFinalizeCommandBufferKHR',
  'clFlush',
  'clGetDeviceIDs',
  'clGetDeviceInfo',
  'clGetEventInfo',
  'clGetEventProfilingInfo',
  'clGetImageInfo',
  'clGetKernelArgInfo',
  'clGetKernelInfo',
  'clGetLastErrorWASMCL',
  'clGetMemObjectInfo',
  'clGetProgramBuildInfo',
  'clGetProgramInfo',
  'clReleaseCommandBufferKHR',
  'clReleaseCommandQueue',
  'clReleaseEvent',
  'clReleaseKernel',
  'clReleaseMemObject',
  'clReleaseProgram',
  'clReleaseSampler',
  'clRetainMemObject',
  'clSetKernelArg',
  'clSetUserEventStatus',
] as const;

export type CFunction = (typeof C_FUNCTIONS)[number];

/** Pointers, handles and sizes are numbers; OpenCL's 64-bit flags are bigints. */
export type CArgument = number | bigint;

export interface ModuleOptions {
  wasmMemory: WebAssembly.Memory;
  maxMemory: number;
  environment: Record<string, string | undefined>;
  gpuDevice: GPUDevice | undefined;
  importWebgpu: (() => Promise<unknown>) | undefined;
  printErr(line: string): void;
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, code: WebAssembly.Module) => void,
  ): void;
  startWorker(): HostWorker;
}

export type EmscriptenModule = ModuleOptions &
  Record<`_${CFunction}`, (...args: CArgument[]) => number> & {
    // From web/bridge/glue.js.
    onDone?: (token: number) => void;
    onPrintf?: (text: string) => void;
    onError?: (message: string) => void;
    onAbort?: (reason: unknown) => void;
    /** After this no callback enters the C code. */
    halt(): void;
    readString(address: number): string;

    // From devices/webgpu.
    currentGpu?: { device: GPUDevice; isSoftware: boolean };
    gpuBufferOf(deviceMemory: number): GPUBuffer;
    gpuAdoptBuffer(deviceMemory: number, buffer: GPUBuffer): boolean;
  };
