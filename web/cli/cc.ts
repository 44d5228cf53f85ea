// `wasmcl cc` and `wasmcl c++`.
import { spawnSync } from 'node:child_process';
import { chmodSync, statSync } from 'node:fs';
import { compileFlags, isLp64, linkFlags, outputKind, outputOf } from './flags.js';
import { forEmcc, joined } from './gcc.js';
import { Failure } from './process.js';
import { type Toolchain, userToolchain } from './toolchain.js';

type Driver = 'emcc' | 'em++';

const STOPS_BEFORE_LINKING = /^(-c|-E|-S|-M|-MM|-r|-shared|-fsyntax-only|--version|--help|-dump\w+|--?print-.*)$/;
/** These shape a page, or the script of a program with threads. */
const NOT_FOR_WORKER =
  /^(-o|-l?pthread$|--shell-file=|--extern-(pre|post)-js=|-s(USE_PTHREADS|PTHREAD_POOL_|PROXY_TO_PTHREAD|ENVIRONMENT|SINGLE_FILE))/;
const MEBIBYTE = 2 ** 20;

/** Gives the exit code, and the messages if they are to be held back. */
function emcc(driver: Driver, { env }: Toolchain, args: string[], holdsMessages = false): [number, string] {
  const stdio = ['inherit', 'inherit', holdsMessages ? 'pipe' : 'inherit'] as const;
  const { status, stderr, error } = spawnSync(driver, args, { env, stdio: [...stdio], maxBuffer: Infinity });
  if (error) throw new Failure(`${driver} could not be run (${error.message})`);
  return [status ?? 1, holdsMessages ? stderr.toString() : ''];
}

/**
 * Binaryen would take most of the link's time to make the whole library a little smaller, which only a download gains
 * from. emcc has one level for both, so Clang is given its own.
 */
function levelFlags(flags: string[]): string[] {
  const level = flags.findLast((flag) => /^-O/.test(flag)) ?? '';
  const isDownload =
    outputKind(flags) === 'page' || flags.some((flag) => /^-sENVIRONMENT=|^-flto|^--closure/.test(flag));
  return /^-O[23]$/.test(level) && !isDownload ? ['-O1', '-Xclang', level, '-fvectorize', '-fslp-vectorize'] : [];
}

function link(
  driver: Driver,
  toolchain: Toolchain,
  flags: string[],
  passed: string[],
  hasThreads: boolean,
): [number, string] {
  const ours = [...compileFlags(flags, hasThreads), ...linkFlags(toolchain, flags, hasThreads)];
  // The user's -Wall would turn this warning about our own flags back on.
  const args = [...ours, ...forEmcc(passed, !isLp64(flags)), ...levelFlags(flags), '-Wno-pthreads-mem-growth'];
  const first = emcc(driver, toolchain, args, true);
  if (/wasm-validator error[^]*v128/.test(first[1]))
    throw new Failure('the program uses SIMD instructions, which need 32-bit pointers: build all of it with -m32');
  // Only the linker knows how much memory the program's static arrays take.
  const needed = Number(/initial memory too small, (\d+) bytes needed/.exec(first[1])?.[1]);
  if (!needed) return first;
  return emcc(driver, toolchain, [...args, `-sINITIAL_MEMORY=${Math.ceil(needed / MEBIBYTE) + 16}MB`], true);
}

/** Our page falls back on this script. A program that cannot be linked without threads still gets its page. */
function linkWithoutThreads(driver: Driver, toolchain: Toolchain, flags: string[], page: string): void {
  const passed = [...flags.filter((flag) => !NOT_FOR_WORKER.test(flag)), `-o${page.replace(/html$/, 'unthreaded.js')}`];
  // On a first link this spares minutes of building the C++ library once more.
  const isPlainC = flags.every((flag) =>
    flag.startsWith('-') ? !/^-([xl]|fexceptions)/.test(flag) || /^-l(m|OpenCL)$/.test(flag) : flag.endsWith('.c'),
  );
  if (driver === 'emcc' && isPlainC) passed.push('-sDEFAULT_TO_CXX=0');
  const [status, messages] = link(driver, toolchain, flags, passed, false);
  if (status) process.stderr.write(`${messages}wasmcl: warning: ${page} will run only where it has threads\n`);
}

export function compileHostProgram(driver: Driver, args: string[]): void {
  if (!args.length) throw new Failure('name the source files and the output, as in `wasmcl cc host.c -o host`', 2);
  const toolchain = userToolchain();
  const flags = joined(args);
  const hasInput = flags.some((flag) => !flag.startsWith('-') || flag === '-');
  if (!hasInput || flags.some((flag) => STOPS_BEFORE_LINKING.test(flag))) {
    [process.exitCode] = emcc(driver, toolchain, [...compileFlags(flags), ...forEmcc(flags, !isLp64(flags))]);
    return;
  }
  const output = outputOf(flags) ?? 'a.out';
  if (!outputOf(flags)) flags.push(`-o${output}`);
  const [status, messages] = link(driver, toolchain, flags, flags, true);
  process.stderr.write(messages);
  process.exitCode = status;
  if (status) return;
  const { mode } = statSync(output);
  const kind = outputKind(flags);
  if (kind === 'executable' && statSync(output).isFile()) chmodSync(output, mode | ((mode & 0o444) >> 2));
  if (kind === 'page' && !flags.some((flag) => flag.startsWith('--shell-file')))
    linkWithoutThreads(driver, toolchain, flags, output);
}
