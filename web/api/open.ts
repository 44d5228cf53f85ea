import type { Host } from '../hosts/host.js';
import { ComputeContext } from './context.js';
import { chooseDevices } from './device.js';
import { loadRuntime } from './load.js';
import { Session } from './session.js';
import type { Context, ContextOptions } from './types.js';

export async function openContext(host: Host, options: ContextOptions): Promise<Context> {
  const runtime = await loadRuntime(host, options);
  try {
    // The first build needs a worker, which starts while the devices are looked for.
    runtime.invoke('host_warm_up');
    return new ComputeContext(host, new Session(runtime, await chooseDevices(runtime, options)));
  } catch (error) {
    runtime.close();
    throw error;
  }
}
