import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedFolder, condaPrefix } from '../web/cli/cache.js';
import { INCLUDE_FOLDER } from '../web/cli/library.js';
import { inPackage } from '../web/cli/paths.js';
import { cloneTag, condaToolchain, HEADERS_VERSION } from '../web/cli/toolchain.js';

const BINDINGS_VERSION = '2.0.16';
const SPIRV_VERSION = '1.4.350.0';

/** conda keeps a package's licence with the download, and the record in the prefix says where that is. */
function condaLicence(prefix: string): string {
  const records = join(prefix, 'conda-meta');
  const record = readdirSync(records).find((name) => name.startsWith('opencl-headers-')) ?? '';
  const download = JSON.parse(readFileSync(join(records, record), 'utf8')) as { extracted_package_dir: string };
  return join(download.extracted_package_dir, 'info/licenses/LICENSE');
}

/** A folder with Khronos's CL/ and LICENSE. */
function khronosHeaders(): string {
  return cachedFolder(`opencl-headers-${HEADERS_VERSION}`, (folder) => {
    const prefix = condaToolchain();
    if (!prefix) return cloneTag('KhronosGroup/OpenCL-Headers', `v${HEADERS_VERSION}`, folder);
    cpSync(join(prefix, 'include/CL'), join(folder, 'CL'), { recursive: true });
    cpSync(condaLicence(prefix), join(folder, 'LICENSE'));
  });
}

/** A folder whose include/CL has Khronos's C++ bindings, which are under the same licence. */
function khronosBindings(): string {
  const name = `clhpp-${BINDINGS_VERSION}`;
  if (condaToolchain()) return condaPrefix(name, ['--no-deps', `clhpp=${BINDINGS_VERSION}`]);
  return cachedFolder(`${name}-git`, (folder) => cloneTag('KhronosGroup/OpenCL-CLHPP', `v${BINDINGS_VERSION}`, folder));
}

/** A folder whose include/spirv has the enumerations for the SPIR-V reader. Each header states its licence. */
function spirvHeaders(): string {
  const name = `spirv-headers-${SPIRV_VERSION}`;
  if (condaToolchain()) return condaPrefix(name, ['--no-deps', `spirv-headers=${SPIRV_VERSION}`]);
  const tag = `vulkan-sdk-${SPIRV_VERSION}`;
  return cachedFolder(`${name}-git`, (folder) => cloneTag('KhronosGroup/SPIRV-Headers', tag, folder));
}

/** Gathers the headers that ship with the package. They keep their times, so that nothing is rebuilt for them. */
export function gatherHeaders(): void {
  const copy = (from: string, to: string): void => cpSync(from, to, { recursive: true, preserveTimestamps: true });
  if (!existsSync(join(INCLUDE_FOLDER, 'LICENSE'))) {
    for (const name of ['CL', 'LICENSE']) copy(join(khronosHeaders(), name), join(INCLUDE_FOLDER, name));
  }
  for (const name of ['CL/opencl.hpp', 'CL/cl2.hpp']) {
    if (!existsSync(join(INCLUDE_FOLDER, name)))
      copy(join(khronosBindings(), 'include', name), join(INCLUDE_FOLDER, name));
  }
  for (const name of ['spirv/unified1/spirv.h', 'spirv/unified1/OpenCL.std.h']) {
    if (!existsSync(join(INCLUDE_FOLDER, name)))
      copy(join(spirvHeaders(), 'include', name), join(INCLUDE_FOLDER, name));
  }
  copy(inPackage('runtime/include'), INCLUDE_FOLDER);
}
