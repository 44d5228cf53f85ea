// `wasmcl cmake-toolchain`: Emscripten's toolchain file, with `wasmcl cc` as the compiler.
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cachedFolder } from './cache.js';
import { INCLUDE_FOLDER } from './library.js';
import { inPackage } from './paths.js';
import { run } from './process.js';
import { userToolchain } from './toolchain.js';

/** In brackets, no character of a path means anything to CMake. */
const literal = (path: string): string => `[==[${path.replaceAll('\\', '/')}]==]`;

/** CMake loads the platform's module again after it has found the compilers, and Emscripten's sets them to emcc. */
const platformModule = (original: string): string =>
  [
    'set(wasmcl_c_compiler "${CMAKE_C_COMPILER}")',
    'set(wasmcl_cxx_compiler "${CMAKE_CXX_COMPILER}")',
    `include(${original})`,
    'set(CMAKE_C_COMPILER "${wasmcl_c_compiler}")',
    'set(CMAKE_CXX_COMPILER "${wasmcl_cxx_compiler}")',
    'if(NOT "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS} $ENV{CFLAGS} $ENV{CXXFLAGS}" MATCHES "-m32")',
    '  set(CMAKE_LIBRARY_ARCHITECTURE wasm64-emscripten)',
    ...['SIZEOF_VOID_P', 'C_SIZEOF_DATA_PTR', 'CXX_SIZEOF_DATA_PTR'].map((size) => `  set(CMAKE_${size} 8)`),
    'endif()',
    '',
  ].join('\n');

export function cmakeToolchainFile(): string {
  const toolchain = userToolchain();
  const emscripten = run('em-config', ['EMSCRIPTEN_ROOT'], { env: toolchain.env, stdio: 'pipe' }).trim();
  const wasmcl = `${literal(process.execPath)} ${literal(inPackage('dist/cli/main.js'))}`;
  const platform = literal(join(emscripten, 'cmake/Modules/Platform/Emscripten.cmake'));
  const text = [
    `set(ENV{PATH} ${literal(toolchain.env.PATH ?? '')})`,
    `include(${platform})`,
    `set(CMAKE_C_COMPILER ${wasmcl} cc)`,
    `set(CMAKE_CXX_COMPILER ${wasmcl} c++)`,
    'list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")',
    // For projects that search for the headers and the library themselves.
    `list(APPEND CMAKE_FIND_ROOT_PATH ${literal(dirname(INCLUDE_FOLDER))} "\${CMAKE_CURRENT_LIST_DIR}")`,
    `set(OpenCL_INCLUDE_DIR ${literal(INCLUDE_FOLDER)} CACHE PATH "OpenCL's headers")`,
    `set(OpenCL_LIBRARY "\${CMAKE_CURRENT_LIST_DIR}/lib/libOpenCL.a" CACHE FILEPATH "Empty: wasmcl cc links the library")`,
    '',
  ].join('\n');
  const name = `cmake/${createHash('sha256')
    .update(text + platformModule(platform))
    .digest('hex')
    .slice(0, 16)}`;
  const write = (folder: string): void => {
    writeFileSync(join(folder, 'wasmcl.cmake'), text);
    for (const inner of ['lib', 'Platform']) mkdirSync(join(folder, inner));
    writeFileSync(join(folder, 'lib/libOpenCL.a'), '!<arch>\n');
    writeFileSync(join(folder, 'Platform/Emscripten.cmake'), platformModule(platform));
  };
  return join(cachedFolder(name, write), 'wasmcl.cmake');
}
