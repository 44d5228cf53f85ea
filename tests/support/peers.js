// Native OpenCL platforms from conda-forge, as references.
import { join } from 'node:path';
import { condaPrefix } from './packages.js';
import { inPackage, outputFolder } from './paths.js';
import { execute, succeeded } from './programs.js';

const PACKAGES = { pocl: 'pocl-cpu=7.1', intel: 'intel-opencl-rt=2026.2.0' };

const prefixOf = (peer) => condaPrefix(PACKAGES[peer].replace('=', '-'), [PACKAGES[peer]]);

/** The variables under which a native program sees only that platform. */
export const peerEnvironment = (peer) => ({ OCL_ICD_VENDORS: join(prefixOf(peer), 'etc/OpenCL/vendors') });

/** Builds build/tests/NAME/native from C sources and flags, and returns its path. */
export async function buildForPeer(name, args) {
  const path = join(outputFolder(name), 'native');
  const libraries = join(prefixOf('pocl'), 'lib');
  const linking = [join(libraries, 'libOpenCL.so.1'), `-Wl,-rpath,${libraries}`, '-lm'];
  succeeded(await execute('cc', ['-O1', `-I${inPackage('dist/include')}`, ...args, ...linking, '-o', path]));
  return path;
}
