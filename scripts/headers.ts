import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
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

/** The pinned headers end at OpenCL 3.0. They get 3.1 as a target, and the declarations of CL/cl_3_1.h. */
function addVersion31(): void {
  const notice = '/* Changed by wasmcl, for OpenCL 3.1. */\n';
  const change = (name: string, edit: (text: string) => string): void => {
    const path = join(INCLUDE_FOLDER, 'CL', name);
    const text = readFileSync(path, 'utf8');
    if (!text.startsWith(notice)) writeFileSync(path, notice + edit(text));
  };
  change('cl.h', (text) => `${text}\n#include <CL/cl_3_1.h>\n`);
  change('cl_version.h', (text) =>
    text
      .replace('!= 300', '!= 300 && CL_TARGET_OPENCL_VERSION != 310')
      .replace('220, 300)', '220, 300, 310)')
      .replaceAll('300 (OpenCL 3.0)', '310 (OpenCL 3.1)')
      .replaceAll('#define CL_TARGET_OPENCL_VERSION 300', '#define CL_TARGET_OPENCL_VERSION 310')
      .replace('/* OpenCL Version */', '$&\n#if CL_TARGET_OPENCL_VERSION >= 310\n#define CL_VERSION_3_1 1\n#endif'),
  );
}

/** Gathers the headers that ship with the package. They keep their times, so that nothing is rebuilt for them. */
export function gatherHeaders(): void {
  const copy = (from: string, to: string): void => cpSync(from, to, { recursive: true, preserveTimestamps: true });
  if (!existsSync(join(INCLUDE_FOLDER, 'LICENSE'))) {
    for (const name of ['CL', 'LICENSE']) copy(join(khronosHeaders(), name), join(INCLUDE_FOLDER, name));
  }
  addVersion31();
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
