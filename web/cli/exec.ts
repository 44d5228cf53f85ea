// `wasmcl exec`: for Makefiles and scripts that call the compiler by its name.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cachedFolder } from './cache.js';
import { inPackage } from './paths.js';
import { Failure, shellWord } from './process.js';

const COMPILERS = { cc: ['cc', 'gcc', 'clang'], 'c++': ['c++', 'g++', 'clang++'] };

function compilerFolder(): string {
  const wasmcl = [process.execPath, inPackage('dist/cli/main.js')].map(shellWord).join(' ');
  return cachedFolder(`compilers/${createHash('sha256').update(wasmcl).digest('hex').slice(0, 16)}`, (folder) => {
    for (const [command, names] of Object.entries(COMPILERS))
      for (const name of names)
        writeFileSync(join(folder, name), `#!/bin/sh\nexec ${wasmcl} ${command} "$@"\n`, { mode: 0o755 });
  });
}

export function execWithCompilers([command, ...args]: string[]): void {
  if (!command) throw new Failure('name a command, as in `wasmcl exec make`', 2);
  const env = { ...process.env, PATH: `${compilerFolder()}${delimiter}${process.env.PATH ?? ''}` };
  const { status, error } = spawnSync(command, args, { env, stdio: 'inherit' });
  if (error) throw new Failure(`${command} could not be run (${error.message})`);
  process.exitCode = status ?? 1;
}
