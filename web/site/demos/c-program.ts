import { showChoice, watchDeviceSwitch } from '../shell/device-switch.js';
import { byId, element, showNotice } from '../shell/dom.js';

let choices = 0;

// The frame holds the page that `wasmcl cc -o program.html` wrote, which takes its environment from its address.
async function run(wanted = 'cpu'): Promise<void> {
  const choice = ++choices;
  const device = wanted === 'gpu' && (await navigator.gpu?.requestAdapter()) ? 'gpu' : 'cpu';
  if (choice !== choices) return;
  showNotice(device === wanted ? undefined : 'The CPU runs this, since the browser offers no WebGPU adapter.');
  showChoice(device);
  // A new frame, as sending the old one elsewhere would add a step to the tab's history.
  const src = `c/program.html?WASMCL_DEVICE=${device}`;
  byId('terminal').replaceChildren(element('iframe', { id: 'program', title: "The program's output", src }));
}

watchDeviceSwitch((device) => void run(device));
