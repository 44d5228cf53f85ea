// Runs random kernels in several ways, and finds those whose results differ.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildForPeer, peerEnvironment } from '../support/peers.js';
import { outputFolder } from '../support/paths.js';
import { buildProgram, execute } from '../support/programs.js';

const HOST = 'tests/random/host.c';
const VALIDATED = '-w -wasmcl-validate';
const cpu = (width, options = VALIDATED) => ({ options, env: { WASMCL_DEVICE: 'cpu', WASMCL_VECTOR_WIDTH: width } });

export const WAYS = {
  plain: cpu('1', `${VALIDATED} -cl-opt-disable`),
  scalar: cpu('1'),
  default: cpu(undefined),
  width4: cpu('4'),
  width8: cpu('8'),
  width16: cpu('16'),
  checked: cpu(undefined, `${VALIDATED} -wasmcl-check`),
  gpu: { options: VALIDATED, env: { WASMCL_DEVICE: 'gpu' } },
  portable: { options: VALIDATED, env: { WASMCL_DEVICE: 'gpu', WASMCL_GPU_DEFAULT_LIMITS: '1' } },
  coarse: { options: VALIDATED, env: { WASMCL_DEVICE: 'gpu', WASMCL_GPU_LARGE_LAUNCH: '1' } },
  // PoCL's default way of forming work-groups miscompiles some of these kernels.
  pocl: { options: '-w', peer: 'pocl', env: { POCL_WORK_GROUP_METHOD: 'cbs' } },
  intel: { options: '-w', peer: 'intel' },
  /** The platform that is installed, or that OCL_ICD_VENDORS names. */
  installed: { options: '-w', isNative: true },
};

const hosts = {};
let fileCount = 0;

/** The host programs of an earlier run, for a machine that has no toolchain. */
export function reuseHosts() {
  Object.assign(hosts, {
    native: join(outputFolder('random'), 'native'),
    wasm: join(outputFolder('random'), 'program.js'),
  });
}

async function commandFor({ peer, isNative = peer, env }) {
  if (!isNative) return { command: [process.execPath, await (hosts.wasm ??= buildProgram('random', [HOST]))], env };
  const host = await (hosts.native ??= buildForPeer('random', [HOST]));
  return { command: [host], env: { ...(peer && peerEnvironment(peer)), ...env } };
}

export const jobText = ({ seed, global, local, source }) =>
  `${[seed, ...global, ...local, source.length].join(' ')}\n${source}`;

/** For each kernel a hash, or a text that starts with "error". A crash costs only the kernel that caused it. */
export async function resultsOf(kernels, way) {
  const { command, env } = await commandFor(WAYS[way]);
  const results = [];
  while (results.length < kernels.length) {
    const jobs = join(outputFolder('random'), `jobs-${process.pid}-${fileCount++ % 64}`);
    writeFileSync(jobs, kernels.slice(results.length).map(jobText).join(''));
    const timeout = 60_000 + kernels.length * 10_000;
    const { status, stdout, stderr } = await execute(command[0], [...command.slice(1), WAYS[way].options, jobs], {
      env,
      timeout,
    });
    for (const [, result] of stdout.matchAll(/^\d+ (.*)$/gm))
      results.push(result.replace(/^error.*/, (line) => `${line}: ${stderr.slice(0, 400)}`));
    if (results.length < kernels.length) results.push(`error: ended with ${status}: ${stderr.slice(-400)}`);
  }
  return results;
}

/** The kernels on which the ways disagree or fail, as `{ seed, index, results }`. */
export async function differences(kernels, ways) {
  const results = [];
  for (const way of ways) results.push(await resultsOf(kernels, way));
  const agree = (index) =>
    results.every((list) => list[index] === results[0][index] && !list[index].startsWith('error'));
  const describe = (index) => Object.fromEntries(ways.map((way, place) => [way, results[place][index]]));
  return kernels.flatMap(({ seed }, index) => (agree(index) ? [] : [{ seed, index, results: describe(index) }]));
}
