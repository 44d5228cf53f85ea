import { after, describe } from 'node:test';
import { createContext } from 'wasmcl';
import { describeOnEachDevice, DEVICES } from '../support/devices.js';

/** A suite on each device, and one on the GPU device without any optional feature of WGSL. */
export function describeInEachForm(name, define) {
  describeOnEachDevice(name, define);
  if (!DEVICES.includes('gpu')) return;
  describe(`${name} (portable gpu)`, async () => {
    const cl = await createContext({ device: 'gpu', environment: { WASMCL_GPU_DEFAULT_LIMITS: '1' } });
    after(() => cl.release());
    define(cl, 'portable gpu');
  });
}
