// The module behind `wasmcl compile`: the compiler alone, for Node.
import { copyFileSync } from 'node:fs';
import { inPackage } from '../web/cli/paths.js';
import type { Toolchain } from '../web/cli/toolchain.js';
import { linkIfStale } from './link.js';
import { archiveOf } from './modules.js';

export async function buildPrecompiler(toolchain: Toolchain): Promise<void> {
  // The compiler starts no threads, so the threaded library's objects serve a module without any.
  const inputs = [inPackage('tools/precompiler.c'), archiveOf('wasmcl')];
  const flags = [
    // No page downloads this, so it is not worth Binaryen's time.
    ...['-O1', '--profiling-funcs'],
    ...['-std=c11', '-Wall', '-Wextra', '-Werror', '-I', inPackage(), '--no-entry'],
    ...['-sMODULARIZE', '-sENVIRONMENT=node', '-sFILESYSTEM=0', '-sSUPPORT_LONGJMP=wasm', '-sSTACK_SIZE=8MB'],
    ...['-sALLOW_MEMORY_GROWTH', '-sALLOW_TABLE_GROWTH'],
    '-sEXPORTED_FUNCTIONS=_add_input,_make_binary,_show,_malloc',
    '-sEXPORTED_RUNTIME_METHODS=addFunction,HEAPU8,HEAPU32,stringToNewUTF8,UTF8ToString',
  ];
  await linkIfStale(toolchain, inPackage('build/threaded/precompiler.cjs'), [...inputs, ...flags], inputs);
  for (const name of ['precompiler.cjs', 'precompiler.wasm'])
    copyFileSync(inPackage('build/threaded', name), inPackage('dist/cli', name));
}
