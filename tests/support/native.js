import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { lock } from 'proper-lockfile';
import { build } from '../../dist/cli/cmake.js';
import { condaToolchain } from './packages.js';
import { inPackage } from './paths.js';

const FLAGS = { native: '-O1 -g1', sanitized: '-O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all' };

/** Test files run side by side and share the folder. The build blocks this thread, so the lock cannot be refreshed. */
const LOCK_OPTIONS = { stale: 600_000, retries: { forever: true, factor: 1, minTimeout: 250 } };

/**
 * Builds a target of the native CMake build, in which the compiler keeps its assertions, and returns the path of
 * the program. With `sanitize`, it runs under ASan and UBSan.
 */
export async function buildNative(target, { sanitize = false } = {}) {
  const kind = sanitize ? 'sanitized' : 'native';
  const folder = inPackage('build', kind);
  // The system's compiler and linker come first; CMake and Ninja may be the toolchain's.
  const PATH = [process.env.PATH, join(condaToolchain() ?? '', 'bin')].join(delimiter);
  const variables = { CMAKE_C_FLAGS: FLAGS[kind], WASMCL_OPENCL_HEADERS: inPackage('dist/include') };
  mkdirSync(folder, { recursive: true });
  const unlock = await lock(folder, LOCK_OPTIONS);
  try {
    build({ folder, env: { ...process.env, PATH }, forWasm: false, variables }, [target]);
  } finally {
    await unlock();
  }
  return join(folder, target);
}
