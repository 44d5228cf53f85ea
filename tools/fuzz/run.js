// @ts-check
// `node tools/fuzz/run.js source|spirv|container [LIBFUZZER FLAG...]`, after `npm run build`: builds a fuzzer with
// ASan and UBSan, and runs it in build/fuzz for 20 minutes. It needs a `clang` with libFuzzer.
import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeSeeds } from './seeds.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const folder = join(root, 'build/fuzz');
const [target, ...flags] = process.argv.slice(2);

/** @type {(command: string, args: string[]) => void} */
function run(command, args) {
  const { status } = spawnSync(command, args, { cwd: folder, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

if (target !== 'source' && target !== 'spirv' && target !== 'container')
  throw new Error('name a target: source, spirv or container');
const corpus = join(folder, `corpus-${target}`);
mkdirSync(corpus, { recursive: true });
run('cmake', ['-S', root, '-B', folder, '-DCMAKE_C_COMPILER=clang', '-DWASMCL_FUZZ=ON']);
run('cmake', ['--build', folder, '--parallel', `${availableParallelism()}`, '--target', `fuzz-${target}`]);
await writeSeeds(target, corpus);
const limits = ['-timeout=30', '-rss_limit_mb=3000', '-max_len=16384', '-max_total_time=1200'];
run(`./fuzz-${target}`, [corpus, ...limits, '-print_final_stats=1', ...flags]);
