import * as CL from '#opencl';
import { oneOf } from './checks.js';
import { OpenCLError } from './error.js';
import type { Runtime } from './runtime.js';
import type { ContextOptions, Device, DeviceType } from './types.js';

export interface DeviceHandle {
  handle: number;
  info: Device;
}

const TYPE_BITS = { cpu: CL.CL_DEVICE_TYPE_CPU, gpu: CL.CL_DEVICE_TYPE_GPU };
/** A cl_name_version: a word, and then the name. */
const NAME_VERSION_BYTES = 4 + CL.CL_NAME_VERSION_MAX_NAME_SIZE;

function describeDevice(runtime: Runtime, handle: number, type: DeviceType): Device {
  const number = (name: number): number => runtime.queryNumber('clGetDeviceInfo', handle, name);
  const text = (name: number): string => runtime.queryText('clGetDeviceInfo', handle, name);
  const bytes = (name: number): Uint8Array => runtime.queryBytes('clGetDeviceInfo', handle, name);
  const names = (records: Uint8Array): string[] =>
    Array.from({ length: records.length / NAME_VERSION_BYTES }, (_, index) => {
      const start = index * NAME_VERSION_BYTES + 4;
      return new TextDecoder().decode(records.subarray(start, records.indexOf(0, start)));
    });
  const { whyUnthreaded } = runtime;
  return Object.freeze({
    type,
    name: text(CL.CL_DEVICE_NAME),
    vendor: text(CL.CL_DEVICE_VENDOR),
    computeUnits: number(CL.CL_DEVICE_MAX_COMPUTE_UNITS),
    maxWorkGroupSize: number(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE),
    maxWorkItemSizes: [...new Uint32Array(bytes(CL.CL_DEVICE_MAX_WORK_ITEM_SIZES).buffer)],
    localMemorySize: number(CL.CL_DEVICE_LOCAL_MEM_SIZE),
    globalMemorySize: number(CL.CL_DEVICE_GLOBAL_MEM_SIZE),
    maxBufferSize: number(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE),
    extensions: names(bytes(CL.CL_DEVICE_EXTENSIONS_WITH_VERSION)),
    features: names(bytes(CL.CL_DEVICE_OPENCL_C_FEATURES)),
    isSoftware: type === 'gpu' && Boolean(runtime.module.currentGpu?.isSoftware),
    threaded: !whyUnthreaded,
    ...(whyUnthreaded && { whyUnthreaded }),
  });
}

/** The device, or the error that says why it is absent. */
async function lookFor(runtime: Runtime, type: DeviceType): Promise<DeviceHandle | OpenCLError> {
  await runtime.wait((token) => runtime.call('bridge_discover', TYPE_BITS[type], token));
  try {
    runtime.call('clGetDeviceIDs', 0, BigInt(TYPE_BITS[type]), 1, runtime.result, 0);
  } catch (error) {
    if (error instanceof OpenCLError && error.code === 'CL_DEVICE_NOT_FOUND') return error;
    throw error;
  }
  const handle = runtime.word(runtime.result);
  return { handle, info: describeDevice(runtime, handle, type) };
}

/** The devices that the options ask for, with the better one first. */
export async function chooseDevices(
  runtime: Runtime,
  options: ContextOptions,
): Promise<[DeviceHandle, ...DeviceHandle[]]> {
  const wanted = options.device ?? (options.gpuDevice ? 'gpu' : undefined);
  const types = oneOf<DeviceType[]>('device', wanted ?? 'all', { cpu: ['cpu'], gpu: ['gpu'], all: ['gpu', 'cpu'] });
  const answers = await Promise.all(types.map((type) => lookFor(runtime, type)));
  const [best, ...others] = answers
    .filter((answer): answer is DeviceHandle => !(answer instanceof OpenCLError))
    .sort((a, b) => Number(a.info.isSoftware) - Number(b.info.isSoftware));
  if (!best) throw answers[0] as OpenCLError;
  return wanted === 'all' ? [best, ...others] : [best];
}
