// The toolchain's Clang, as the reference for what the language allows.
import { join } from 'node:path';
import { condaToolchain } from '../support/packages.js';
import { execute } from '../support/programs.js';

const FLAGS = ['--no-default-config', '--target=spir', '-fsyntax-only', '-ferror-limit=0', '-xcl', '-cl-std=CL1.2'];

/** Checks the source. Resolves to { status, stderr }. */
export function askClang(source, options = []) {
  const clang = condaToolchain() ? join(condaToolchain(), 'bin/clang') : 'clang';
  return execute(clang, [...FLAGS, ...options, '-'], { input: source });
}
