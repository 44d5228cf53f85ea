import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { inPackage } from './paths.js';
import { Failure, run } from './process.js';

export interface CMakeBuild {
  folder: string;
  env: NodeJS.ProcessEnv;
  forWasm: boolean;
  variables: Record<string, string>;
}

/** Configures wasmcl's own CMake project, unless the folder has the same configuration already. */
export function configure({ folder, env, forWasm, variables }: CMakeBuild): void {
  const has = (tool: string): boolean => which.sync(tool, { nothrow: true, path: env.PATH }) !== null;
  if (!has('cmake')) throw new Failure('building the library needs CMake 3.20 or later: install it, and try again');
  const args = ['-S', inPackage(), '-B', folder, ...(has('ninja') ? ['-G', 'Ninja'] : [])];
  args.push(...Object.entries(variables).map(([name, value]) => `-D${name}=${value}`));

  const record = join(folder, 'configuration.txt');
  if (existsSync(record) && readFileSync(record, 'utf8') === args.join('\n')) return;
  if (forWasm) run('emcmake', ['cmake', ...args], { env, stdio: 'pipe' });
  else run('cmake', args, { env, stdio: 'pipe', remedy: 'The native build needs a C compiler, such as gcc.' });
  writeFileSync(record, args.join('\n'));
}

/** Brings the targets up to date. Progress is shown on a terminal; elsewhere only errors are. */
export function build(project: CMakeBuild, targets: string[]): void {
  configure(project);
  const args = ['--build', project.folder, '--parallel', String(availableParallelism()), '--target', ...targets];
  run('cmake', args, { env: project.env, stdio: process.stderr.isTTY ? ['ignore', 2, 2] : 'pipe' });
}
