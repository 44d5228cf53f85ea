// The wasm modules of the JavaScript API.
import { copyFileSync } from 'node:fs';
import { C_FUNCTIONS } from '../web/api/module.js';
import { build } from '../web/cli/cmake.js';
import { glueFiles, libraryLinkFlags, libraryProject } from '../web/cli/library.js';
import { inPackage } from '../web/cli/paths.js';
import { announce } from '../web/cli/process.js';
import type { Toolchain } from '../web/cli/toolchain.js';
import { linkIfStale } from './link.js';

export type Variant = 'threaded' | 'unthreaded';

const WASM_NAMES: Record<Variant, string> = { threaded: 'wasmcl.wasm', unthreaded: 'wasmcl-unthreaded.wasm' };
/** CMake's targets, in the order of linking. */
const TARGETS: Record<Variant, string[]> = { threaded: ['wasmcl_bridge', 'wasmcl'], unthreaded: ['wasmcl_unthreaded'] };
const GLUE = inPackage('web/bridge/glue.js');
/** Long functions and functions that are alike compress better when they are left as they are. */
const SMALLER_GZIP = ['--one-caller-inline-max-function-size=100', '--skip-pass=merge-similar-functions', '-Oz'];

export const archiveOf = (target: string): string => inPackage('build/threaded', `lib${target}.a`);

/** Emscripten's JavaScript for a module. */
export const moduleScript = (variant: Variant): string => inPackage('build', variant, 'module.cjs');

export function compileLibraries(toolchain: Toolchain, variants: Variant[]): void {
  announce('compiling the library');
  build(
    libraryProject(toolchain, inPackage('build/threaded')),
    variants.flatMap((variant) => TARGETS[variant]),
  );
}

function linkFlags(variant: Variant, dev: boolean): string[] {
  return [
    ...(dev ? ['-O1', '--profiling-funcs'] : ['-Oz', `-sBINARYEN_EXTRA_PASSES=${SMALLER_GZIP.join()}`]),
    ...(variant === 'threaded' ? ['-pthread'] : []),
    ...libraryLinkFlags(),
    `--js-library=${GLUE}`,
    '--no-entry',
    '-sMODULARIZE',
    // web/hosts does all that differs in Node.
    '-sENVIRONMENT=web,worker',
    '-sINCOMING_MODULE_JS_API=wasmMemory,instantiateWasm,printErr,onAbort,noExitRuntime',
    `-sEXPORTED_FUNCTIONS=${C_FUNCTIONS.map((name) => `_${name}`).join()}`,
    '-sIMPORTED_MEMORY',
    '-sINITIAL_MEMORY=16MB',
    // Without threads the compiler runs on this stack.
    '-sSTACK_SIZE=2MB',
    '-sFILESYSTEM=0',
    '-sDYNAMIC_EXECUTION=0',
    '-sSUPPORT_LONGJMP=wasm',
  ];
}

export async function linkModule(toolchain: Toolchain, variant: Variant, dev: boolean): Promise<void> {
  const archives = TARGETS[variant].map(archiveOf);
  const inputs = [...archives, ...glueFiles(), GLUE];
  await linkIfStale(toolchain, moduleScript(variant), [...archives, ...linkFlags(variant, dev)], inputs);
  copyFileSync(inPackage('build', variant, 'module.wasm'), inPackage('dist', WASM_NAMES[variant]));
}
