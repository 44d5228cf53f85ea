// `npm run lint [-- PATH...]`: the formatters and the linters, on the files that git knows or would add.
// With --fix the formatters rewrite the files.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { INCLUDE_FOLDER } from '../web/cli/library.js';
import { inPackage } from '../web/cli/paths.js';
import { announce, Failure, main, run } from '../web/cli/process.js';
import { pinnedToolchain } from '../web/cli/toolchain.js';
import { writeConstants } from './constants.js';
import { gatherHeaders } from './headers.js';
import { strayIncludes } from './layers.js';

type Check = [command: string, ...args: string[]];

/** These build natively. All other C is checked as Emscripten sees it. */
const NATIVE = /^(compiler|tools|tests\/builtins)\//;

/** The folder of the headers that CMake generates. */
function generatedHeaders(): string {
  const [folder, library] = [inPackage('build/lint'), inPackage('compiler/builtins')];
  const templates = readdirSync(library, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.cl'));
  mkdirSync(folder, { recursive: true });
  run(process.execPath, ['pack/main.js', join(folder, 'library_table.h'), ...templates], { cwd: library });
  return folder;
}

function tidyChecks(files: string[]): Check[] {
  if (!files.length) return [];
  const cache = run('em-config', ['CACHE'], { env: pinnedToolchain().env, stdio: 'pipe' }).trim();
  const common = [
    '-std=gnu11',
    '-Wall',
    '-Wextra',
    '-I.',
    '-Iruntime/include',
    `-isystem${INCLUDE_FOLDER}`,
    `-isystem${generatedHeaders()}`,
  ];
  const forWasm = [
    ...['--target=wasm32-unknown-emscripten', '-pthread', '-msimd128', `--sysroot=${join(cache, 'sysroot')}`],
    `-isystem${join(cache, 'sysroot/include/compat')}`,
  ];
  return files.map((file) => {
    const version = /^(runtime|devices|web)\//.test(file) ? ['-DCL_TARGET_OPENCL_VERSION=310'] : [];
    return ['clang-tidy', '--quiet', file, '--', ...common, ...version, ...(NATIVE.test(file) ? [] : forWasm)];
  });
}

function checksOf(files: string[], fix: boolean): Check[] {
  const named = (pattern: RegExp): string[] => files.filter((file) => pattern.test(file));
  const [c, scripts] = [named(/\.(c|h|cpp)$/), named(/\.[mc]?[jt]s$/)];
  const checks: Check[] = [];
  if (scripts.length) {
    checks.push(['eslint', '--max-warnings=0', ...scripts]);
    checks.push(['prettier', fix ? '--write' : '--check', '--log-level=warn', ...scripts, ...named(/\.(css|html)$/)]);
  }
  if (named(/^(scripts|web|tools|bench|compiler)\/.*\.[jt]s$/).length) checks.push(['tsc', '--strict']);
  if (named(/^(runtime|devices)\/.*\.[jt]s$/).length) checks.push(['tsc', '-p', 'tsconfig.glue.json']);
  if (c.length) checks.push(['clang-format', ...(fix ? ['-i'] : ['--dry-run', '--Werror']), ...c]);
  // The drivers of outside libraries need headers that only their tests download.
  return [...checks, ...tidyChecks(named(/^(?!tests\/outside\/libraries\/).*\.c$/))];
}

/** Prints what a check found. Resolves to whether it passed. */
function passes([command, ...args]: Check): Promise<boolean> {
  return new Promise((resolve) => {
    execFile(command, args, { cwd: inPackage(), maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (error?.code === 'ENOENT') announce(`install ${command}`);
      if (error) process.stderr.write(stdout + stderr.replace(/^(\d+ \w+s? .*generated\.|Error while .*)\n/gm, ''));
      resolve(!error);
    });
  });
}

await main(async () => {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { fix: { type: 'boolean' } } });
  gatherHeaders();
  writeConstants();
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...positionals];
  const files = run('git', list, { cwd: inPackage(), stdio: 'pipe' })
    .split('\0')
    .filter((file) => file && existsSync(inPackage(file)));
  const checks = checksOf(files, values.fix ?? false);
  const strays = files.filter((file) => /\.[ch]$/.test(file)).flatMap((file) => strayIncludes(file));
  for (const stray of strays) process.stderr.write(`${stray}\n`);
  const failed = new Set<string>(strays.length ? ['the check of includes'] : []);
  const work = async (): Promise<void> => {
    for (let check; (check = checks.shift());) if (!(await passes(check))) failed.add(check[0]);
  };
  await Promise.all(Array.from({ length: values.fix ? 1 : availableParallelism() }, work));
  if (failed.size) throw new Failure(`findings from ${[...failed].join(', ')}`);
  announce('the linters found nothing');
});
