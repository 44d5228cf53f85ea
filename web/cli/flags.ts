// The flags that make emcc build an OpenCL host program. Each function takes the user's own flags, which come after
// ours on the command line, and so win.
import { dirname } from 'node:path';
import { escapeObject, INCLUDE_FOLDER, libraryArchive, libraryLinkFlags } from './library.js';
import { inPackage } from './paths.js';
import type { Toolchain } from './toolchain.js';

const EXCEPTION_MODE =
  /^-f(exceptions|wasm-exceptions|ignore-exceptions)$|^-s(NO_)?(DISABLE_EXCEPTION_\w+|EXCEPTION_CATCHING_ALLOWED|SUPPORT_LONGJMP|WASM_LEGACY_EXCEPTIONS)\b/;

/** emcc takes a setting as one argument or as two, and so it does the output's name. */
function joined(args: string[]): string[] {
  return args.flatMap((arg, index) => {
    const previous = args[index - 1];
    if (arg === '-s' || arg === '-o') return [];
    return previous === '-s' || previous === '-o' ? [previous + arg] : [arg];
  });
}

/** Native wasm exceptions, unless the user picks another mode. */
function exceptionFlags(userFlags: string[]): string[] {
  const flags = joined(userFlags);
  const isSettled = (flag: string): boolean => EXCEPTION_MODE.test(flag) && !flag.includes('WASM_LEGACY_EXCEPTIONS');
  if (flags.some(isSettled)) return [];
  return flags.includes('-fno-exceptions') ? ['-sSUPPORT_LONGJMP=wasm'] : ['-fwasm-exceptions'];
}

/** Under Node a program sees the real files. A page, or a program that brings its files along, has them in memory. */
function hostFlags(flags: string[]): string[] {
  const isPage = flags.some((flag) => /^-o.*\.html$/.test(flag));
  const hasOwnFiles = flags.some((flag) => /^--(preload|embed)-file|^-sWASMFS|^-sENVIRONMENT=(?!.*node)/.test(flag));
  const isModule = flags.some((flag) => /^-o.*\.mjs$|^-sEXPORT_ES6/.test(flag));
  return [
    `--js-library=${inPackage('web/porting/process.js')}`,
    ...(isPage ? [`--shell-file=${inPackage('web/porting/page.html')}`] : []),
    ...(isPage || hasOwnFiles ? [] : ['-sNODERAWFS', '-sFORCE_FILESYSTEM']),
    ...(isModule ? [] : [`--extern-pre-js=${inPackage('web/porting/commonjs.js')}`]),
  ];
}

export function compileFlags(userFlags: string[]): string[] {
  return ['-pthread', '-msimd128', ...exceptionFlags(userFlags), `-isystem${INCLUDE_FOLDER}`];
}

export function linkFlags(toolchain: Toolchain, userFlags: string[]): string[] {
  const flags = joined(userFlags);
  const ownMode = flags.filter((flag) => EXCEPTION_MODE.test(flag));
  const sanitizers = flags.filter((flag) => flag.startsWith('-fsanitize='));
  const archive = libraryArchive(toolchain, sanitizers);
  return [
    '-pthread',
    ...exceptionFlags(flags),
    ...(ownMode.length ? [escapeObject(toolchain, [...exceptionFlags(flags), ...ownMode])] : []),
    // With the folder, a Makefile may keep its -lOpenCL.
    ...[archive, `-L${dirname(archive)}`],
    ...libraryLinkFlags(),
    '-sPROXY_TO_PTHREAD',
    '-sEXIT_RUNTIME',
    '-sSTACK_SIZE=8MB',
    '-sINITIAL_MEMORY=64MB',
    ...hostFlags(flags),
  ];
}
