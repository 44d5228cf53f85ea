import { createContext, type Context, type Device, type DeviceType } from 'wasmcl';
import { byId, showNotice } from './dom.js';
import { recall, remember } from './settings.js';

export function describeDevice({ type, name, computeUnits, isSoftware, threaded, whyUnthreaded }: Device): string {
  if (type === 'gpu') return isSoftware ? `${name}, which the CPU emulates` : name;
  if (!threaded) return `wasm SIMD on one thread, as ${whyUnthreaded}`;
  return `wasm SIMD on ${computeUnits} ${computeUnits === 1 ? 'worker' : 'workers'}`;
}

const radio = (type: DeviceType): HTMLInputElement => byId(`device-${type}`);

/** Calls back with the device that ?device= names or that was last picked in this tab, if any, and then with each pick. */
export function watchDeviceSwitch(onChoice: (type: DeviceType | undefined) => void): void {
  const types = ['cpu', 'gpu'] as const;
  const url = new URL(location.href);
  const named = types.find((type) => type === url.searchParams.get('device'));
  if (named) {
    remember('device', named);
    // Left in the address, it would undo a later choice at each reload.
    url.searchParams.delete('device');
    history.replaceState(null, '', url);
  }
  for (const type of types) {
    radio(type).onchange = () => {
      remember('device', type);
      onChoice(type);
    };
  }
  // Going back may bring the page up as it was left, though another page has picked another device since.
  addEventListener('pageshow', ({ persisted }) => {
    const picked = recall<DeviceType>('device');
    if (persisted && picked && !radio(picked).checked) onChoice(picked);
  });
  onChoice(recall<DeviceType>('device'));
}

export function showChoice(type: DeviceType): void {
  radio(type).checked = true;
}

/**
 * Gives `use` a context on the chosen device, and another whenever the choice changes. The signal says when a context
 * is to be left; it is released then. Without a GPU, or once it is lost, the page says why and goes on with the CPU.
 */
export function withChosenDevice(use: (cl: Context, signal: AbortSignal) => Promise<void>): void {
  let current = new AbortController();

  async function open(device: DeviceType | undefined, signal: AbortSignal): Promise<void> {
    const cl = await createContext({ device }).catch((error: Error) => {
      if (device !== 'gpu') throw error;
      showNotice(`The CPU runs this, since ${error.message}`);
      return createContext({ device: 'cpu' });
    });
    if (signal.aborted) return cl.release();
    signal.addEventListener('abort', () => cl.release());
    void cl.gpuDevice?.lost.then(() => signal.aborted || choose('cpu', 'The CPU runs this, since the GPU was lost.'));
    showChoice(cl.device.type);
    byId('device-name').textContent = describeDevice(cl.device);
    await use(cl, signal);
  }

  function choose(device: DeviceType | undefined, notice?: string): void {
    current.abort();
    const { signal } = (current = new AbortController());
    showNotice(notice);
    open(device, signal).catch((error: unknown) => signal.aborted || showNotice(error));
  }

  watchDeviceSwitch(choose);
}
