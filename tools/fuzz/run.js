// @ts-check
// `node tools/fuzz/run.js source|spirv|container [LIBFUZZER FLAG...]`, after `npm run build`: builds a fuzzer with
// ASan and UBSan, seeds it with the checkout's kernels, and runs it in build/fuzz. It needs a `clang` with libFuzzer.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
const folder = join(root, 'build/fuzz');
const [target = '', ...flags] = process.argv.slice(2);

/** @type {(command: string, args: string[]) => void} */
function run(command, args) {
  const { status } = spawnSync(command, args, { cwd: folder, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

/** A binary's first unit holds its SPIR-V, which `wasmcl compile --clang` is the easy way to get. @type {(binary: Buffer) => Buffer} */
function spirvIn(binary) {
  const start = binary.indexOf(Buffer.from([3, 2, 0x23, 7]));
  return binary.subarray(start, start + binary.readUInt32LE(start - 4));
}

/** @type {(source: string, seed: string) => void} */
function writeSeed(source, seed) {
  if (target === 'source') return writeFileSync(seed, readFileSync(source));
  const args = [join(root, 'dist/cli/main.js'), 'compile', '--no-binaryen', '-cl-std=CL3.0', source, '-o', seed];
  const { status } = spawnSync(process.execPath, target === 'spirv' ? [...args, '--clang'] : args);
  if (status === 0 && target === 'spirv') writeFileSync(seed, spirvIn(readFileSync(seed)));
}

if (!['source', 'spirv', 'container'].includes(target)) throw new Error('name a target: source, spirv or container');
const corpus = join(folder, `corpus-${target}`);
const isSeeded = existsSync(corpus);
mkdirSync(corpus, { recursive: true });
run('cmake', ['-S', root, '-B', folder, '-DCMAKE_C_COMPILER=clang', '-DWASMCL_FUZZ=ON']);
run('cmake', ['--build', folder, '--parallel', `${availableParallelism()}`, '--target', `fuzz-${target}`]);
for (const area of isSeeded ? [] : ['tests', 'examples', 'bench']) {
  const paths = readdirSync(join(root, area), { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.cl'),
  );
  paths.forEach((path, i) => writeSeed(join(root, area, path), join(corpus, `${area}-${i}`)));
}
run(`./fuzz-${target}`, [corpus, '-timeout=30', '-rss_limit_mb=4096', '-max_total_time=1200', ...flags]);
