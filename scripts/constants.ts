import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { INCLUDE_FOLDER } from '../web/cli/library.js';
import { inPackage } from '../web/cli/paths.js';

/** A number, a negative one, or a shifted bit, with or without brackets. */
const DEFINITION = /^#define (CL_\w+) +\(?(-?\d+|0x[\dA-F]+|1 << \d+)\)? *$/gim;

/** Writes the module '#opencl': the constants of the C headers, for the TypeScript API. */
export function writeConstants(): void {
  const text = ['cl.h', 'cl_wasmcl.h'].map((name) => readFileSync(join(INCLUDE_FOLDER, 'CL', name), 'utf8')).join('');
  const constants = new Map(Array.from(text.matchAll(DEFINITION), ([, name = '', value = '']) => [name, value]));
  // The build statuses are negative too, and come after the error codes that share their values.
  const errors = [...constants].filter(([, value]) => value.startsWith('-')).reverse();
  const errorNames = Object.fromEntries(errors.map(([name, value]) => [value, name]));
  const lines = [
    ...Array.from(constants, ([name, value]) => `export const ${name}: number = ${value};`),
    `export const ERROR_NAMES: Record<number, string> = ${JSON.stringify(errorNames)};`,
  ];
  mkdirSync(inPackage('build/generated'), { recursive: true });
  writeFileSync(inPackage('build/generated/opencl.ts'), lines.join('\n'));
}
