// SPIR-V from two producers: the toolchain's Clang, as `wasmcl compile --clang` calls it, and llvm-spirv at -O2.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compileWithClang } from '../../dist/cli/compile-clang.js';
import { condaPrefix } from './packages.js';
import { temporaryFolder } from './paths.js';
import { execute } from './programs.js';

export const PRODUCERS = ['clang', 'llvm-spirv'];

/** Clang 19, llvm-spirv and Khronos's SPIRV-Tools. */
export const spirvTool = (name) => join(condaPrefix('llvm-spirv-19', ['llvm-spirv-19', 'clang-19']), 'bin', name);

const folder = temporaryFolder();
let outputCount = 0;

async function compileWithLlvmSpirv(source, options) {
  const [bitcode, output] = ['bc', 'spv'].map((extension) => join(folder, `${outputCount++}.${extension}`));
  const flags = ['--no-default-config', '--target=spir', '-O2', '-emit-llvm', '-c'];
  const features = ['--spirv-max-version=1.4', '--spirv-ext=+SPV_KHR_subgroup_rotate'];
  let result = await execute(spirvTool('clang-19'), [...flags, ...options, source, '-o', bitcode]);
  if (result.status === 0) result = await execute(spirvTool('llvm-spirv-19'), [...features, bitcode, '-o', output]);
  return { code: result.status === 0 ? readFileSync(output) : undefined, log: result.stderr };
}

/** Resolves to { code, log }, with no code after a failure. */
export async function produceSpirv(producer, source, options = []) {
  if (!PRODUCERS.includes(producer)) throw new Error(`the producers are ${PRODUCERS.join(' and ')}`);
  return (producer === 'clang' ? compileWithClang : compileWithLlvmSpirv)(source, options.filter(Boolean));
}
