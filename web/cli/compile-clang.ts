// Clang as the front end to SPIR-V.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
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
 * Clang 21 can miscompile private arrays when it optimizes for SPIR-V, so it does not: wasmcl's optimizer does.
 * `options` are OpenCL's build options, as separate words.
 */
export function clangCommand(source: string, options: string[], output: string): string[] {
  const isCpp = source.endsWith('.clcpp');
  return [
    ...[findClang(), '--no-default-config', '--target=spirv32', '-fintegrated-objemitter', '-c'],
    ...['-x', isCpp ? 'clcpp' : 'cl', ...(isCpp ? ['-cl-std=clc++2021'] : [])],
    // Templates and inline functions may be in several inputs.
    ...['-mllvm', '--spirv-ext=+SPV_KHR_linkonce_odr'],
    ...['-Xclang', '-cl-ext=-cl_khr_fp16,-cl_khr_subgroups,-cl_intel_subgroups,-__opencl_c_subgroups'],
    ...['-fno-discard-value-names', ...options, '-O0', '-o', output, '--', source],
  ];
}

/** Clang prints its own diagnostics. */
export function compileWithClang(source: string, options: string[]): Uint8Array {
  const folder = mkdtempSync(join(tmpdir(), 'wasmcl-'));
  try {
    const [clang = '', ...args] = clangCommand(source, options, join(folder, 'module.spv'));
    if (spawnSync(clang, args, { stdio: ['ignore', 2, 2] }).status !== 0)
      throw new Failure(`Clang could not compile ${source}`);
    return readFileSync(join(folder, 'module.spv'));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
