// Clang as the front end to SPIR-V.
import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import which from 'which';
import { inCache } from './paths.js';
import { Failure } from './process.js';
import { CONDA_NAME } from './toolchain.js';

const OLDEST_VERSION = 20;
const HOW_TO_GET = `Install Clang ${OLDEST_VERSION} or later (for example \`micromamba install -c conda-forge clang=21\`), and put it on PATH or name it in WASMCL_CLANG.`;

let found: string | undefined;

function hasSpirvTarget(clang: string): boolean {
  const { status, stdout } = spawnSync(clang, ['--print-targets'], { encoding: 'utf8' });
  return status === 0 && stdout.includes('spirv32');
}

export function findClang(): string {
  const named = process.env.WASMCL_CLANG;
  const onPath = which.sync('clang', { all: true, nothrow: true }) ?? [];
  found ??= (named ? [named] : [inCache(CONDA_NAME, 'bin/clang'), ...onPath]).find(hasSpirvTarget);
  if (found) return found;
  throw new Failure(`${named ? `${named} is not a` : 'found no'} Clang that can make SPIR-V. ${HOW_TO_GET}`);
}

/**
 * Clang 21's SPIR-V target crashes on some built-in functions and miscompiles others, such as vloada_half3. With
 * these names it takes them for imports, which compiler/spirv/mangling.c finds in wasmcl's own library.
 */
const hideBuiltIns = (llvm: string): string =>
  llvm.replace(/"[^"]*"|([@$])(?:llvm\.(?=fmuladd)|(?=_Z))/g, (match, sigil?: string) =>
    sigil ? `${sigil}cl.` : match,
  );

/**
 * C99 lets a compiler drop the body of a plain `inline` function, which kernels count on, and Clang does so at -O0.
 * These flags keep it, and run no optimization. It then becomes a definition that several inputs may have.
 */
const KEEP_INLINE = ['-O1', '-Xclang', '-disable-llvm-passes', '-Xclang', '-disable-lifetime-markers'];
const defineInline = (llvm: string): string => llvm.replace(/^define available_externally/gm, 'define linkonce_odr');

/**
 * `options` are OpenCL's build options, as separate words, and -m64. Clang does not optimize, as that can miscompile private
 * arrays: wasmcl's optimizer does. There is no `code` when the source has errors.
 */
export function compileWithClang(source: string, options: string[]): { code?: Buffer; log: string } {
  const target = options.includes('-m64') ? '--target=spirv64' : '--target=spirv32';
  const clang = (args: string[], input?: Buffer): SpawnSyncReturns<Buffer> =>
    spawnSync(findClang(), ['--no-default-config', target, '-O0', '-o', '-', ...args], {
      input,
      maxBuffer: Infinity,
    });
  const language = /\.clcpp$/i.test(source) ? ['-x', 'clcpp', '-cl-std=clc++2021'] : ['-x', 'cl', ...KEEP_INLINE];
  const front = clang([
    ...[...language, '-S', '-emit-llvm', '-fno-discard-value-names'],
    ...['-Xclang', '-cl-ext=-cl_intel_subgroups'],
    // Clang knows no 3.1, and has all that it adds as extensions of 3.0.
    ...options.filter((word) => word !== '-m64').map((word) => word.replace(/^-cl-std=cl3\.1$/i, '-cl-std=CL3.0')),
    ...['--', source],
  ]);
  if (front.status !== 0) return { log: front.stderr.toString() };
  // With the extension, templates and inline functions may be in several inputs.
  const flags = ['-x', 'ir', '-c', '-fintegrated-objemitter', '-mllvm', '--spirv-ext=+SPV_KHR_linkonce_odr', '-'];
  const back = clang(flags, Buffer.from(hideBuiltIns(defineInline(front.stdout.toString()))));
  return {
    code: back.status === 0 ? back.stdout : undefined,
    log: `${front.stderr.toString()}${back.stderr.toString()}`,
  };
}
