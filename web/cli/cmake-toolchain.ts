// `wasmcl cmake-toolchain`: Emscripten's toolchain file, with `wasmcl cc` as the compiler.
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedFolder } from './cache.js';
import { INCLUDE_FOLDER, libraryArchive } from './library.js';
import { inPackage } from './paths.js';
import { run } from './process.js';
import { userToolchain } from './toolchain.js';

/** In brackets, no character of a path means anything to CMake. */
const literal = (path: string): string => `[==[${path.replaceAll('\\', '/')}]==]`;

export function cmakeToolchainFile(): string {
  const toolchain = userToolchain();
  const emscripten = run('em-config', ['EMSCRIPTEN_ROOT'], { env: toolchain.env, stdio: 'pipe' }).trim();
  const wasmcl = `${literal(process.execPath)} ${literal(inPackage('dist/cli/main.js'))}`;
  const text = [
    `set(ENV{PATH} ${literal(toolchain.env.PATH ?? '')})`,
    `include(${literal(join(emscripten, 'cmake/Modules/Platform/Emscripten.cmake'))})`,
    `set(CMAKE_C_COMPILER ${wasmcl} cc)`,
    `set(CMAKE_CXX_COMPILER ${wasmcl} c++)`,
    `set(OpenCL_INCLUDE_DIR ${literal(INCLUDE_FOLDER)} CACHE PATH "OpenCL's headers")`,
    `set(OpenCL_LIBRARY ${literal(libraryArchive(toolchain, []))} CACHE FILEPATH "wasmcl's library")`,
    '',
  ].join('\n');
  const name = `cmake/${createHash('sha256').update(text).digest('hex').slice(0, 16)}`;
  return join(
    cachedFolder(name, (folder) => writeFileSync(join(folder, 'wasmcl.cmake'), text)),
    'wasmcl.cmake',
  );
}
