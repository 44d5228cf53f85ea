import { describe } from 'node:test';
import { enforcePortability } from '../wgsl/portable.js';
import { useSwiftShader } from './chromium.js';

await useSwiftShader();
enforcePortability((await import('webgpu')).globals.GPUDevice);

/** The devices to test: both, or the one that WASMCL_DEVICE names. */
export const DEVICES = process.env.WASMCL_DEVICE ? [process.env.WASMCL_DEVICE] : ['cpu', 'gpu'];

const contexts = new Map();

/** This process's shared context on a device. */
export function contextOn(device) {
  const create = async () => (await import('wasmcl')).createContext({ device });
  if (!contexts.has(device)) contexts.set(device, create());
  return contexts.get(device);
}

/** A suite for each device. `define(cl, device)` declares its tests. */
export function describeOnEachDevice(name, define) {
  // Node 20 gives a test to the suite that made the awaited promise, so each suite needs one of its own.
  const ownPromise = (device) => new Promise((resolve, reject) => contextOn(device).then(resolve, reject));
  for (const device of DEVICES) describe(`${name} (${device})`, async () => define(await ownPromise(device), device));
}
