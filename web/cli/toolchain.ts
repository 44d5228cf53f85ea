import { realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import which from 'which';
import { condaPrefix, findCondaClient, installedFolder, isInstalled } from './cache.js';
import { inCache } from './paths.js';
import { announce, run } from './process.js';

const EMSCRIPTEN_VERSION = '4.0.9';
const BINARYEN_VERSION = '121';
export const CONDA_NAME = `toolchain-${EMSCRIPTEN_VERSION}`;
export const HEADERS_VERSION = '2025.06.13';

export interface Toolchain {
  /** Emscripten's version. */
  version: string;
  isPinned: boolean;
  /** An environment with emcc on its PATH. */
  env: NodeJS.ProcessEnv;
}

const pathWith = (folder: string): string => `${folder}${delimiter}${process.env.PATH ?? ''}`;

/** The prefix of the pinned packages from conda-forge; undefined on a machine with no conda client. */
export function condaToolchain(): string | undefined {
  if (!isInstalled(CONDA_NAME) && !findCondaClient()) return undefined;
  const packages = [`emscripten=${EMSCRIPTEN_VERSION}`, `opencl-headers=${HEADERS_VERSION}`, 'cmake', 'ninja'];
  return condaPrefix(CONDA_NAME, packages);
}

/**
 * conda-forge's Emscripten comes with a Binaryen that is too old for it. The newest one there has every pass that it
 * asks for, though not the version number that it expects. npm's has the number, but is JavaScript, and slow.
 */
function condaEnvironment(prefix: string): NodeJS.ProcessEnv {
  return {
    PATH: pathWith(join(prefix, 'bin')),
    EM_BINARYEN_ROOT: condaPrefix(`binaryen-${BINARYEN_VERSION}`, [`binaryen=${BINARYEN_VERSION}`]),
    EMCC_CFLAGS: `-Wno-version-check ${process.env.EMCC_CFLAGS ?? ''}`,
  };
}

export function cloneTag(repository: string, tag: string, folder: string): void {
  run('git', ['clone', '--depth=1', '--branch', tag, `https://github.com/${repository}.git`, folder], {
    remedy: 'Install git and check that GitHub can be reached, or install micromamba, and try again.',
  });
}

function emsdkEnvironment(): NodeJS.ProcessEnv {
  const emsdk = installedFolder(`emsdk-${EMSCRIPTEN_VERSION}`, (folder) => {
    announce(`found no conda client; installing Emscripten ${EMSCRIPTEN_VERSION} with emsdk into ${folder}`);
    cloneTag('emscripten-core/emsdk', EMSCRIPTEN_VERSION, folder);
    for (const step of ['install', 'activate']) run(join(folder, 'emsdk'), [step, EMSCRIPTEN_VERSION]);
  });
  return { PATH: pathWith(join(emsdk, 'upstream/emscripten')), EM_CONFIG: join(emsdk, '.emscripten') };
}

/** The toolchain that wasmcl is built and tested with, installed into the cache on first use. */
export function pinnedToolchain(): Toolchain {
  const prefix = condaToolchain();
  const env = prefix ? condaEnvironment(prefix) : emsdkEnvironment();
  return { version: EMSCRIPTEN_VERSION, isPinned: true, env: { ...process.env, ...env } };
}

/** The user's own Emscripten where one on PATH is new enough, since their other libraries were built with it. */
export function userToolchain(): Toolchain {
  const emcc = which.sync('emcc', { nothrow: true });
  if (!emcc || realpathSync(emcc).startsWith(inCache(CONDA_NAME))) return pinnedToolchain();
  const version = run(emcc, ['-dumpversion'], { stdio: 'pipe' }).trim();
  if (version.localeCompare(EMSCRIPTEN_VERSION, 'en', { numeric: true }) >= 0) {
    return { version, isPinned: false, env: process.env };
  }
  announce(`Emscripten ${version} in ${dirname(emcc)} is too old; using ${EMSCRIPTEN_VERSION} from the cache`);
  return pinnedToolchain();
}
