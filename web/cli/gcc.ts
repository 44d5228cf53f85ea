// What a command line that was written for gcc on Linux means here.
import { existsSync, readFileSync } from 'node:fs';

/** Clang refuses these, and gcc 12 warns of them at most. */
const TOLERATED = [
  'implicit-function-declaration',
  'implicit-int',
  'int-conversion',
  'incompatible-function-pointer-types',
  'return-mismatch',
  'register',
  'c++11-narrowing',
  'reserved-user-defined-literal',
];

/** Without the last, a C++ function that ends with no `return` traps, even where its result is not used. */
export const LENIENCY = [...TOLERATED.map((warning) => `-Wno-error=${warning}`), '-fno-strict-return'];

export const LINUX_MACROS = ['-D__linux__', '-D__linux'];

const WITHOUT_MEANING = [
  // Our library has these.
  /^-l(:lib)?(OpenCL(\.so[.\d]*)?|gomp|i?omp5?)$/,
  /^[^-].*\/libOpenCL\.so[.\d]*$/,
  // The machine's own headers and libraries are for another machine.
  /^-(I|isystem)\/usr\/include(\/\w+-linux-gnu)?\/?$/,
  /^-L(\/usr)?\/lib(32|64|\/\w+-linux-gnu)?\/?$/,
  // Emscripten has SSE and AVX, and no other part of x86.
  /^-m(32|64|(arch|tune|fpmath|cmodel|prefer-vector-width)=.*|cpu=native|avx512.*|fma4?|f16c|bmi2?|popcnt|lzcnt|aes|mmx)$/,
  /^-(pg|rdynamic|no-pie|static-lib(gcc|stdc\+\+))$/,
  /^-Wl,(--?rpath[,=].*|--(no-)?as-needed|-z,(relro|now|noexecstack)|--(en|dis)able-new-dtags)$/,
];

const WORD = /(?:[^\s'"\\]|\\[^]|'(?:[^'\\]|\\[^])*'|"(?:[^"\\]|\\[^])*")+/g;
const unescaped = (text: string): string => text.replace(/\\([^])/g, '$1');
const unquoted = (word: string): string =>
  word.replace(/\\[^]|(['"])((?:\\[^]|[^])*?)\1/g, (all, _, inside?: string) => unescaped(inside ?? all));

/** `@file` stands for the words in that file. CMake passes its objects so. */
export const withResponseFiles = (args: string[]): string[] =>
  args.flatMap((arg) =>
    arg.startsWith('@') && existsSync(arg.slice(1))
      ? (readFileSync(arg.slice(1), 'utf8').match(WORD) ?? []).map(unquoted)
      : [arg],
  );

/** gcc takes these options with their values as one argument or as two, and emcc its settings too. */
export function joined(args: string[]): string[] {
  const takesNext = (index: number): boolean =>
    args[index] === '-s'
      ? /^[A-Z][A-Z\d_]*(=|$)/.test(args[index + 1] ?? '')
      : /^-([oILl]|isystem)$/.test(args[index] ?? '') && index + 1 < args.length;
  return args.flatMap((arg, index) => (takesNext(index) ? [] : takesNext(index - 1) ? [args[index - 1] + arg] : [arg]));
}

const SIMD = /^-m(s?sse|avx|simd128|relaxed-simd)/;

/** Takes joined flags. */
export const forEmcc = (flags: string[], hasSimd: boolean): string[] =>
  flags.filter((flag) => ![...WITHOUT_MEANING, ...(hasSimd ? [] : [SIMD])].some((pattern) => pattern.test(flag)));
