// SPIR-V from two producers: the toolchain's Clang, as `wasmcl compile --clang` calls it, and llvm-spirv at -O2.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { clangCommand } from '../../dist/cli/compile-clang.js';
import { condaPrefix } from './packages.js';
import { temporaryFolder } from './paths.js';
import { execute } from './programs.js';

export const PRODUCERS = ['clang', 'llvm-spirv'];

const folder = temporaryFolder();
let outputCount = 0;

function commandsFor(producer, source, options, output) {
  if (producer === 'clang') return [clangCommand(source, options, output)];
  const tools = join(condaPrefix('llvm-spirv-19', ['llvm-spirv-19', 'clang-19']), 'bin');
  const flags = ['--no-default-config', '--target=spir', '-O2', '-emit-llvm', '-c'];
  return [
    [join(tools, 'clang-19'), ...flags, ...options, source, '-o', `${output}.bc`],
    [join(tools, 'llvm-spirv-19'), '--spirv-max-version=1.4', `${output}.bc`, '-o', output],
  ];
}

/** Resolves to { code }, or to { problem } with what the producer said. */
export async function produceSpirv(producer, source, options = []) {
  const output = join(folder, `${outputCount++}.spv`);
  for (const [program, ...args] of commandsFor(producer, source, options.filter(Boolean), output)) {
    const { status, stderr } = await execute(program, args);
    if (status !== 0) return { problem: stderr || `ended with ${status}` };
  }
  return { code: readFileSync(output), path: output };
}
