// @ts-check
// node copies.js ARG...: runs a one-worker copy of the host program on every core at once, and divides their times by
// their number. They share nothing but the machine, so this is as well as any number of workers could do on it.
import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { BUILD_FOLDER, KERNEL_FOLDER } from './paths.js';

const [scale = '', ...names] = process.argv.slice(2);
const count = availableParallelism();
const env = { ...process.env, WASMCL_WORKERS: '1' };

for (const name of names.filter((name) => name !== 'overheads')) {
  const args = [join(BUILD_FOLDER, 'host.js'), 'cpu', KERNEL_FOLDER, 'cl', scale, name];
  const copies = Array.from({ length: count }, () => promisify(execFile)(process.execPath, args, { env }));
  for (const { stdout } of await Promise.all(copies)) {
    /** @type {import('./peers.js').Measurement} */
    const measurement = JSON.parse(stdout.trim().split('\n').at(-1) ?? '');
    console.log(JSON.stringify({ ...measurement, times: measurement.times.map((time) => time / count) }));
  }
}
