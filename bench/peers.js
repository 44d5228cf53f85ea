// @ts-check
// The platforms that the benchmark can run on, and how it runs the host program on one.
import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { BASELINE_FOLDER, BUILD_FOLDER, M32_FOLDER, inCheckout, KERNEL_FOLDER } from './paths.js';

/**
 * @typedef {object} Peer
 * @property {string} label
 * @property {string[]} command It goes on with the scale and the names of cases.
 * @property {(keyof typeof import('./build.js').BUILDERS)[]} needs
 * @property {Record<string, string>} [env]
 * @property {'pocl' | 'intel'} [platform] The native platform whose loader it uses.
 * @property {boolean} [isOnSystem] Its driver is the system's, or the one in OCL_ICD_VENDORS.
 */

/**
 * One line of the host program's output. Times are in milliseconds.
 * @typedef {object} Measurement
 * @property {string} name
 * @property {number} first
 * @property {number[]} times
 * @property {number} [build]
 * @property {boolean} [isOverhead]
 * @property {boolean} [usesDoubles]
 * @property {number} [tolerance]
 * @property {number} [hash]
 * @property {[sum: number | null, norm: number | null][]} [blocks] Nulls stand for what is not finite.
 */

/** @type {(device: string, folder?: string, extension?: string, build?: string) => string[]} */
const inNode = (device, folder = KERNEL_FOLDER, extension = 'cl', build = BUILD_FOLDER) => [
  ...[process.execPath, ...process.execArgv, join(build, 'host.js')],
  ...[device, folder, extension],
];
/** @param {string} device */
const inChromium = (device) => [process.execPath, inCheckout('bench/chromium.js'), device, '/kernels', 'cl'];
/** @param {string} device */
const natively = (device) => [join(BUILD_FOLDER, 'host'), device, KERNEL_FOLDER, 'cl'];
/** @type {(device: string) => Peer} */
const precompiled = (device) => ({
  label: 'precompiled',
  command: inNode(device, join(BUILD_FOLDER, 'kernels'), 'clbin'),
  needs: ['node', 'binaries'],
});
/** @type {(device: string) => Peer} */
const throughSpirv = (device) => ({
  label: 'SPIR-V',
  command: inNode(device, join(BUILD_FOLDER, 'spirv'), 'spv'),
  needs: ['node', 'spirv'],
});
/** @type {(device: string) => Peer} */
const baseline = (device) => ({
  label: 'baseline',
  command: inNode(device, KERNEL_FOLDER, 'cl', BASELINE_FOLDER),
  needs: ['baseline'],
});
/** @type {(mode: string) => Peer} */
const withGpujs = (mode) => ({
  label: 'gpu.js',
  command: [process.execPath, inCheckout('bench/gpujs.js'), mode],
  needs: ['gpujs'],
});

/** @type {Record<string, Peer>} */
export const PEERS = {
  cpu: { label: 'wasmcl', command: inNode('cpu'), needs: ['node'] },
  chromium: { label: 'wasmcl in Chromium', command: inChromium('cpu'), needs: ['page'] },
  scalar: { label: 'no vectorizer', command: inNode('cpu'), needs: ['node'], env: { WASMCL_VECTOR_WIDTH: '1' } },
  'one-worker': { label: 'one worker', command: inNode('cpu'), needs: ['node'], env: { WASMCL_WORKERS: '1' } },
  checked: { label: 'checked build', command: inNode('cpu'), needs: ['node'], env: { WASMCL_CHECK: '1' } },
  'gpu-checked': { label: 'checked build', command: inNode('gpu'), needs: ['node'], env: { WASMCL_CHECK: '1' } },
  'half-workers': {
    label: 'half the workers',
    command: inNode('cpu'),
    needs: ['node'],
    env: { WASMCL_WORKERS: String(Math.ceil(availableParallelism() / 2)) },
  },
  copies: { label: 'a copy on each core', command: [process.execPath, inCheckout('bench/copies.js')], needs: ['node'] },
  m32: { label: '-m32', command: inNode('cpu', KERNEL_FOLDER, 'cl', M32_FOLDER), needs: ['m32'] },
  baseline: baseline('cpu'),
  binary: precompiled('cpu'),
  spirv: throughSpirv('cpu'),
  pocl: {
    label: 'PoCL',
    command: natively('cpu'),
    needs: ['native'],
    platform: 'pocl',
    env: { POCL_KERNEL_CACHE: '0' },
  },
  intel: { label: 'Intel', command: natively('cpu'), needs: ['native'], platform: 'intel' },
  'c-loop': { label: 'C loop in wasm', command: inNode('loop', KERNEL_FOLDER, 'cl', M32_FOLDER), needs: ['m32'] },
  'by-hand': { label: 'by hand', command: inNode('hand', KERNEL_FOLDER, 'cl', M32_FOLDER), needs: ['m32'] },
  'js-loop': { label: 'JavaScript', command: [process.execPath, inCheckout('bench/loops.js')], needs: [] },
  gpujs: withGpujs('webasm'),
  gpu: { label: 'wasmcl on WebGPU', command: inNode('gpu'), needs: ['node'] },
  'chromium-gpu': { label: 'WebGPU in Chromium', command: inChromium('gpu'), needs: ['page'] },
  'gpu-baseline': baseline('gpu'),
  'gpu-binary': precompiled('gpu'),
  'gpu-spirv': throughSpirv('gpu'),
  'gpu-gpujs': withGpujs('webgpu'),
  'native-gpu': {
    label: 'native driver',
    command: natively('gpu'),
    needs: ['native'],
    platform: 'pocl',
    isOnSystem: true,
    env: { CUDA_CACHE_DISABLE: '1' },
  },
};

/**
 * The same peer on the launches that are recorded in a folder; undefined if it does not build kernels from source in files.
 * @type {(peer: Peer, folder: string) => Peer | undefined}
 */
export function onRecordings(peer, folder) {
  const [device = '', kernels, extension] = peer.command.slice(-3);
  if (!['cpu', 'gpu'].includes(device) || kernels !== KERNEL_FOLDER || extension !== 'cl') return undefined;
  return { ...peer, command: [...peer.command.slice(0, -2), folder, 'launch'] };
}

const TIME_LIMIT = 600_000;

/**
 * Runs the cases in one process. If that dies, the case that it was in fails, and the rest get another.
 * @param {Peer} peer
 * @param {string | undefined} prefix Of its native platform.
 * @param {number} scale
 * @param {string[]} names
 * @returns {{ device?: string, measurements: Measurement[], failures: string[] }}
 */
export function runPeer(peer, prefix, scale, names) {
  const env = { ...process.env, ...peer.env };
  if (prefix) env['LD_LIBRARY_PATH'] = [join(prefix, 'lib'), env['LD_LIBRARY_PATH']].filter(Boolean).join(':');
  if (prefix && !peer.isOnSystem) env['OCL_ICD_VENDORS'] = join(prefix, 'etc/OpenCL/vendors');
  const [command = '', ...args] = [...peer.command, String(scale), ...names];
  const { status, signal, stdout, stderr, error } = spawnSync(command, args, {
    env,
    encoding: 'utf8',
    timeout: TIME_LIMIT,
  });
  const lines = (stdout ?? '').split('\n').filter((line) => /^{.*}$/.test(line));
  const records = lines.map((line) => JSON.parse(line));
  const found = records.find((record) => record.device);
  const device = found && `${found.device}, version ${found.driver}, ${found.units} compute units`;
  /** @type {Measurement[]} */
  const measurements = records.filter((record) => record.name);
  if (status === 0) return { device, measurements, failures: [] };

  const isDone = (/** @type {string} */ name) =>
    measurements.some((m) => m.name === (name === 'overheads' ? 'download' : name));
  const [failed, ...rest] = names.filter((name) => !isDone(name));
  const failure = `${peer.label}, ${failed ?? 'at exit'}: ${error?.message ?? signal ?? stderr.trim()}`;
  const more = device && rest.length ? runPeer(peer, prefix, scale, rest) : { measurements: [], failures: [] };
  return { device, measurements: [...measurements, ...more.measurements], failures: [failure, ...more.failures] };
}
