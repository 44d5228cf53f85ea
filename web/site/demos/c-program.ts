import { showChoice, watchDeviceSwitch } from '../shell/device-switch.js';
import { byId, showNotice } from '../shell/dom.js';

// The frame holds the page that `wasmcl cc -o program.html` wrote, which takes its environment from its address.
async function run(wanted = 'cpu'): Promise<void> {
  const device = wanted === 'gpu' && (await navigator.gpu?.requestAdapter()) ? 'gpu' : 'cpu';
  showNotice(device === wanted ? undefined : 'The CPU runs this, since the browser offers no WebGPU adapter.');
  showChoice(device);
  byId<HTMLIFrameElement>('program').src = `c/program.html?WASMCL_DEVICE=${device}`;
}

watchDeviceSwitch((device) => void run(device));
