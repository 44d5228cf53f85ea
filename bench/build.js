// @ts-check
// Builds the host program and the precompiled kernels into build/bench, and installs the native platforms.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BASELINE_FOLDER, BUILD_FOLDER, GPUJS_FOLDER, inCheckout, KERNEL_FOLDER } from './paths.js';

// These exist once the package has been built.
/** @type {typeof import('../web/cli/cache.js')} */
const { condaPrefix } = await import(inCheckout('dist/cli/cache.js'));
/** @type {typeof import('../web/cli/compile-clang.js')} */
const { compileWithClang } = await import(inCheckout('dist/cli/compile-clang.js'));
/** @type {typeof import('../web/cli/process.js')} */
const { run } = await import(inCheckout('dist/cli/process.js'));

/** @param {string} folder */
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name)));
const HOST_FILES = filesIn(inCheckout('bench/host'));
const HOST_SOURCES = HOST_FILES.filter((path) => path.endsWith('.c'));
const KERNELS = filesIn(KERNEL_FOLDER).filter((path) => path.endsWith('.cl'));
const [COMMAND, LIBRARY] = ['dist/cli/main.js', 'build/threaded/libwasmcl.a'];
const FOR_NODE = ['cc', '-O3', '--profiling-funcs', ...HOST_SOURCES];

const PACKAGES = { pocl: 'pocl-cpu=7.1', intel: 'intel-opencl-rt=2026.2.0' };

/** @param {keyof PACKAGES} name */
export const installPlatform = (name) => condaPrefix(PACKAGES[name].replace('=', '-'), [PACKAGES[name]]);

/** @type {(path: string, inputs: string[]) => boolean} */
const isFresh = (path, inputs) =>
  existsSync(path) && inputs.every((input) => statSync(input).mtimeMs < statSync(path).mtimeMs);

/**
 * Runs a command that writes `output` when given "-o output", unless that is newer than the inputs.
 * @param {string} output
 * @param {string[]} inputs
 * @param {string} command
 * @param {string[]} args
 */
function make(output, inputs, command, args) {
  const path = join(BUILD_FOLDER, output);
  if (isFresh(path, inputs)) return;
  mkdirSync(dirname(path), { recursive: true });
  run(command, [...args, '-o', path]);
}

/** @type {(output: string, inputs: string[], args: string[], checkout?: string) => void} */
const makeWithWasmcl = (output, inputs, args, checkout = inCheckout('')) =>
  make(output, [...inputs, join(checkout, LIBRARY)], process.execPath, [join(checkout, COMMAND), ...args]);

/** @param {string} checkout */
export const isBuilt = (checkout) => [COMMAND, LIBRARY].every((path) => existsSync(join(checkout, path)));

/**
 * @typedef {object} Sources
 * @property {() => string} prefix Of a native platform, for its OpenCL loader.
 * @property {() => string} baseline The other checkout.
 */

/** @satisfies {Record<string, (sources: Sources) => void>} */
export const BUILDERS = {
  native({ prefix }) {
    const flags = ['-O2', `-I${inCheckout('dist/include')}`, ...HOST_SOURCES];
    make('host', HOST_FILES, 'cc', [...flags, join(prefix(), 'lib/libOpenCL.so.1'), '-lm']);
  },
  node: () => makeWithWasmcl('host.js', HOST_FILES, FOR_NODE),
  // Host code has SIMD only under this ABI.
  m32: () => makeWithWasmcl('m32/host.js', HOST_FILES, [...FOR_NODE, '-m32']),
  baseline({ baseline }) {
    // This file makes the program stale when the checkout is another one, however old its build.
    const [checkout, origin] = [baseline(), join(BASELINE_FOLDER, 'origin.txt')];
    mkdirSync(BASELINE_FOLDER, { recursive: true });
    if (!existsSync(origin) || readFileSync(origin, 'utf8') !== checkout) writeFileSync(origin, checkout);
    makeWithWasmcl('baseline/host.js', [...HOST_FILES, origin], FOR_NODE, checkout);
  },
  page() {
    const flags = ['cc', '-O3', `--embed-file=${KERNEL_FOLDER}@/kernels`, ...HOST_SOURCES];
    makeWithWasmcl('page.html', [...HOST_FILES, ...KERNELS], flags);
  },
  binaries() {
    for (const path of KERNELS)
      makeWithWasmcl(`kernels${path.slice(KERNEL_FOLDER.length)}bin`, [path], ['compile', path]);
  },
  spirv() {
    for (const source of KERNELS) {
      const path = join(BUILD_FOLDER, 'spirv', source.slice(KERNEL_FOLDER.length).replace(/cl$/, 'spv'));
      if (isFresh(path, [source])) continue;
      const { code, log } = compileWithClang(source, []);
      if (!code) throw new Error(log);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, code);
    }
  },
  gpujs() {
    if (existsSync(join(GPUJS_FOLDER, 'node_modules/gpu.js'))) return;
    run('npm', ['install', '--prefix', GPUJS_FOLDER, '--ignore-scripts', '--omit=optional', 'gpu.js@2.24.1']);
  },
};
