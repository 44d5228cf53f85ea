// The flags that make emcc build an OpenCL host program. Each function takes the user's own flags, which come after
// ours on the command line, and so win.
import { dirname } from 'node:path';
import { joined, LENIENCY, LINUX_MACROS } from './gcc.js';
import { escapeObject, INCLUDE_FOLDER, libraryArchive, libraryLinkFlags } from './library.js';
import { inPackage } from './paths.js';
import { Failure } from './process.js';
import type { Toolchain } from './toolchain.js';

const EXCEPTION_MODE =
  /^-f(exceptions|wasm-exceptions|ignore-exceptions)$|^-s(NO_)?(DISABLE_EXCEPTION_\w+|EXCEPTION_CATCHING_ALLOWED|SUPPORT_LONGJMP|WASM_LEGACY_EXCEPTIONS)\b/;

const inPorting = (name: string): string => inPackage('web/porting', name);
const wrapped = (...names: string[]): string[] => names.map((name) => `-Wl,--wrap=${name}`);

/** These two take joined flags. */
export const outputOf = (flags: string[]): string | undefined => flags.findLast((flag) => /^-o./.test(flag))?.slice(2);

export function outputKind(flags: string[]): 'page' | 'module' | 'script' | 'executable' {
  const output = outputOf(flags) ?? '.js';
  if (output.endsWith('.html')) return 'page';
  if (output.endsWith('.mjs') || flags.some((flag) => flag.startsWith('-sEXPORT_ES6'))) return 'module';
  return /\.(c?js|wasm)$/.test(output) || flags.some((flag) => flag.startsWith('--oformat')) ? 'script' : 'executable';
}

export function isLp64(flags: string[]): boolean {
  const choice = flags.findLast((flag) => /^-m(32|64)$|^-sMEMORY64\b/.test(flag));
  if (/^-sMEMORY64(=1)?$/.test(choice ?? ''))
    throw new Failure(`wasmcl has no library for ${choice}; without that flag, pointers have 64 bits on any engine`, 2);
  const isWide = choice !== '-m32' && choice !== '-sMEMORY64=0';
  if (isWide && flags.some((flag) => /^-fsanitize=.*address/.test(flag)))
    throw new Failure("Emscripten's AddressSanitizer needs 32-bit pointers: add -m32", 2);
  return isWide;
}

/** Binaryen lowers the 64-bit module to one that today's engines run, which it cannot do for SIMD. */
const abiFlags = (flags: string[]): string[] => [isLp64(flags) ? '-sMEMORY64=2' : '-msimd128'];

/** Native wasm exceptions, unless the user picks another mode. */
function exceptionFlags(flags: string[]): string[] {
  const isSettled = (flag: string): boolean => EXCEPTION_MODE.test(flag) && !flag.includes('WASM_LEGACY_EXCEPTIONS');
  if (flags.some(isSettled)) return [];
  return flags.includes('-fno-exceptions') ? ['-sSUPPORT_LONGJMP=wasm'] : ['-fwasm-exceptions'];
}

/** A program that brings files along has only those. Else it sees the real ones under Node, and in a page the server's. */
function fileFlags(flags: string[]): string[] {
  if (flags.some((flag) => /^--(preload|embed)-file|^-sWASMFS/.test(flag))) return [];
  const isForNode = outputKind(flags) !== 'page' && !flags.some((flag) => /^-sENVIRONMENT=(?!.*node)/.test(flag));
  if (isForNode) return ['-sNODERAWFS', '-sFORCE_FILESYSTEM'];
  return [
    `--js-library=${inPorting('page/served-files.js')}`,
    ...wrapped('__syscall_openat', '__syscall_stat64', '__syscall_lstat64', '__syscall_faccessat'),
    '-sFORCE_FILESYSTEM',
  ];
}

function threadedFlags(flags: string[]): string[] {
  const kind = outputKind(flags);
  return [
    ...['-pthread', '-sPROXY_TO_PTHREAD'],
    ...(kind === 'page' ? [`--shell-file=${inPorting('page/page.html')}`] : []),
    ...(kind === 'executable' ? ['-sSINGLE_FILE', `--extern-pre-js=${inPorting('executable.sh')}`] : []),
    ...(kind === 'module' ? [] : [`--extern-pre-js=${inPorting('commonjs.js')}`]),
  ];
}

/** For the worker that a page starts where it has no threads. */
const unthreadedFlags = (): string[] => [
  `--js-library=${inPorting('page/without-threads.js')}`,
  `--extern-post-js=${inPorting('page/worker.js')}`,
  ...wrapped('exit', 'emscripten_thread_sleep', 'sched_yield'),
  ...['--no-entry', '-Wl,--undefined=wcl_page_run_main', '-sENVIRONMENT=worker', '-sIMPORTED_MEMORY'],
  ...['-sMODULARIZE', '-sEXPORT_NAME=createProgram'],
];

/** Clang 21's back end crashes on common symbols, which -fcommon makes, and which OpenMP's locks are for wasm64. */
export function makesCommonSymbols(flags: string[]): boolean {
  const makesCode = !flags.some((flag) => /^(-E|-S|-M|-MM|-fsyntax-only|-flto.*|-emit-llvm)$/.test(flag));
  const hasLocks = flags.some((flag) => /^-fopenmp(=|$)/.test(flag)) && isLp64(flags);
  return makesCode && (hasLocks || flags.findLast((flag) => /^-f(no-)?common$/.test(flag)) === '-fcommon');
}

/** As bitcode they reach the linker, which takes each from one file only. `wasmcl cc` makes them weak instead. */
const commonSymbolFlags = (flags: string[]): string[] =>
  makesCommonSymbols(flags) ? ['-Xclang', '-emit-llvm-bc'] : [];

/** Those of the user's flags that every object file has to share. */
export const sharedFlags = (flags: string[]): string[] =>
  flags.filter((flag) => EXCEPTION_MODE.test(flag) || /^-(m32|m64|sMEMORY64.*|fno-exceptions|fPIC|O.*)$/.test(flag));

export function compileFlags(userFlags: string[], hasThreads = true): string[] {
  const flags = joined(userFlags);
  return [
    ...(hasThreads ? ['-pthread'] : []),
    ...[...abiFlags(flags), ...exceptionFlags(flags), ...commonSymbolFlags(flags), ...LENIENCY, ...LINUX_MACROS],
    ...[INCLUDE_FOLDER, inPorting('include')].map((folder) => `-isystem${folder}`),
  ];
}

export function linkFlags(toolchain: Toolchain, userFlags: string[], hasThreads = true): string[] {
  const flags = joined(userFlags);
  const modeFlags = [...abiFlags(flags), ...exceptionFlags(flags)];
  const ownMode = flags.filter((flag) => EXCEPTION_MODE.test(flag));
  const sanitizers = flags.filter((flag) => flag.startsWith('-fsanitize='));
  const archive = libraryArchive(toolchain, { isLp64: isLp64(flags), hasThreads, sanitizers });
  return [
    ...modeFlags,
    ...(ownMode.length ? [escapeObject(toolchain, [...modeFlags, ...ownMode])] : []),
    // With the folder, a Makefile may keep its -lOpenCL.
    ...[archive, `-L${dirname(archive)}`],
    ...libraryLinkFlags(),
    `--js-library=${inPorting('process.js')}`,
    ...fileFlags(flags),
    ...(hasThreads ? threadedFlags(flags) : unthreadedFlags()),
    ...(isLp64(flags) ? [`--js-library=${inPorting('lp64.js')}`, '-Wno-limited-postlink-optimizations'] : []),
    ...['-sEXIT_RUNTIME', '-sSTACK_SIZE=8MB', '-sINITIAL_MEMORY=64MB'],
  ];
}
