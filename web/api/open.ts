import type { Host } from '../hosts/host.js';
import { wrongType } from './checks.js';
import { ComputeContext } from './context.js';
import { chooseDevices } from './device.js';
import { loadRuntime } from './load.js';
import { checkOptions, CONTEXT_OPTIONS } from './options.js';
import { Session } from './session.js';
import type { Context, ContextOptions } from './types.js';

function checkContextOptions(options: ContextOptions): void {
  checkOptions('createContext', options, CONTEXT_OPTIONS);
  const { device, gpuDevice, assets } = options;
  if (gpuDevice !== undefined && typeof gpuDevice?.createComputePipeline !== 'function') {
    throw wrongType('gpuDevice', 'a GPUDevice', gpuDevice);
  }
  if (gpuDevice && device === 'cpu') throw new TypeError('gpuDevice is of no use to a context whose device is "cpu"');
  if (assets !== undefined && typeof assets !== 'string' && !(assets instanceof URL)) {
    throw wrongType('assets', 'a string or a URL', assets);
  }
}

export async function openContext(host: Host, options: ContextOptions): Promise<Context> {
  checkContextOptions(options);
  const runtime = await loadRuntime(host, options);
  try {
    // The first worker gets its thread while the devices are looked for.
    runtime.invoke('host_warm_up');
    return new ComputeContext(host, new Session(runtime, await chooseDevices(runtime, options)));
  } catch (error) {
    runtime.close();
    throw error;
  }
}
