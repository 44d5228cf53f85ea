// The wasm modules of the JavaScript API.
import { copyFileSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { C_FUNCTIONS } from '../web/api/module.js';
import { build } from '../web/cli/cmake.js';
import { glueFiles, libraryLinkFlags, libraryProject, type Variant } from '../web/cli/library.js';
import { inPackage } from '../web/cli/paths.js';
import { announce, run } from '../web/cli/process.js';
import type { Toolchain } from '../web/cli/toolchain.js';

const WASM_NAMES: Record<Variant, string> = { threaded: 'wasmcl.wasm', unthreaded: 'wasmcl-unthreaded.wasm' };
const GLUE = inPackage('web/bridge/glue.js');

/** Emscripten's JavaScript for a module. */
export const moduleScript = (variant: Variant): string => inPackage('build', variant, 'module.cjs');

/** Runs emcc with `-o output`, unless neither the arguments nor the input files have changed since it last did. */
export function linkIfStale(toolchain: Toolchain, output: string, args: string[], inputs: string[]): void {
  const record = `${output}.inputs`;
  const state = JSON.stringify([args, inputs.map((path) => statSync(path).mtimeMs)]);
  if (existsSync(output) && existsSync(record) && readFileSync(record, 'utf8') === state) return;
  announce(`linking ${output.slice(inPackage().length)}`);
  rmSync(record, { force: true });
  run('emcc', [...args, '-o', output], { env: toolchain.env });
  writeFileSync(record, state);
}

function linkFlags(variant: Variant, dev: boolean): string[] {
  return [
    ...(dev ? ['-O1', '--profiling-funcs'] : ['-Os']),
    ...['-sERROR_ON_UNDEFINED_SYMBOLS=0', '-Wno-undefined'],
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

export function buildModule(toolchain: Toolchain, variant: Variant, dev: boolean): void {
  const folder = inPackage('build', variant);
  announce(`compiling the ${variant} library`);
  build(libraryProject(toolchain, variant, folder), ['wasmcl', 'wasmcl_bridge']);
  const archives = ['libwasmcl_bridge.a', 'libwasmcl.a'].map((name) => inPackage('build', variant, name));
  linkIfStale(
    toolchain,
    moduleScript(variant),
    [...archives, ...linkFlags(variant, dev)],
    [...archives, ...glueFiles(), GLUE],
  );
  copyFileSync(inPackage('build', variant, 'module.wasm'), inPackage('dist', WASM_NAMES[variant]));
}
