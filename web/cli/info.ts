// `wasmcl info`.
import { pathToFileURL } from 'node:url';
import type { Device } from '../api/index.js';
import { inPackage } from './paths.js';

function bytes(count: number): string {
  const power = Math.min(Math.floor(Math.log2(count) / 10), 3);
  return `${Number((count / 1024 ** power).toPrecision(4))} ${['bytes', 'KiB', 'MiB', 'GiB'][power]}`;
}

function facts(device: Device): Record<string, string | number> {
  return {
    Vendor: device.vendor,
    'Compute units': device.computeUnits,
    'Work-group size': `${device.maxWorkGroupSize} (${device.maxWorkItemSizes.join(' x ')})`,
    'Local memory': bytes(device.localMemorySize),
    'Global memory': bytes(device.globalMemorySize),
    'Largest buffer': bytes(device.maxBufferSize),
    Extensions: device.extensions.join(' '),
    Features: device.features.join(' '),
  };
}

export async function printDevices(): Promise<void> {
  const url = pathToFileURL(inPackage('dist/wasmcl.node.js')).href;
  const { createContext, OpenCLError } = (await import(url)) as typeof import('../api/index.js');
  for (const type of ['cpu', 'gpu'] as const) {
    try {
      const cl = await createContext({ device: type });
      console.log(`${type.toUpperCase()}: ${cl.device.name}${cl.device.isSoftware ? ' (software)' : ''}`);
      for (const [name, value] of Object.entries(facts(cl.device))) console.log(`  ${name.padEnd(17)}${value}`);
      cl.release();
    } catch (error) {
      if (!(error instanceof OpenCLError)) throw error;
      console.log(`${type.toUpperCase()}: none\n  ${error.message}`);
    }
  }
}
