import { showChoice, watchDeviceSwitch } from '../shell/device-switch.js';
import { byId } from '../shell/dom.js';

// The frame holds the page that `wasmcl cc -o program.html` wrote, which takes its environment from its address.
watchDeviceSwitch((device = 'cpu') => {
  showChoice(device);
  byId<HTMLIFrameElement>('program').src = `c/program.html?WASMCL_DEVICE=${device}`;
});
