// Object files on their way from Clang to the linker.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, parse } from 'node:path';
import { outputOf } from './flags.js';

const SOURCE = /^[^-].*\.(c|cc|cp|cpp|cxx|c\+\+|C|i|ii)$/;
const LINKABLE = /^[^-].*\.(o|obj|lo|a|so[.\d]*)$/;
const TAKES_FILE = /^(-include|-imacros|-M[FTQ]|--(embed|preload)-file)$/;

export interface Workshop {
  /** A new path in a folder that is removed afterwards. */
  newPath(name: string): string;
  /** With the user's flags, or else with only those that pick the ABI and the level. */
  compile(source: string, object: string, flags?: string[]): void;
}

const isFile = (args: string[], index: number, kind: RegExp): boolean =>
  kind.test(args[index] ?? '') && !TAKES_FILE.test(args[index - 1] ?? '');

export const isLinkable = (args: string[], index: number): boolean => isFile(args, index, LINKABLE);

/** Given as a plain argument, it would be taken for a source after -x. */
export const forLinker = (path: string): string[] => ['-Xlinker', path];

/** A link's arguments, with an object file in the place of each source. */
export function withSourcesCompiled(args: string[], workshop: Workshop): string[] {
  const isForLinker = (index: number): boolean =>
    isLinkable(args, index) || args[index - 1] === '-Xlinker' || /^-(o.+|Xlinker|)$/.test(args[index] ?? '');
  const flags = args.filter((_, index) => !isFile(args, index, SOURCE) && !isForLinker(index));
  return args.flatMap((arg, index) => {
    if (!isFile(args, index, SOURCE)) return [arg];
    const object = workshop.newPath(`${basename(arg)}.o`);
    workshop.compile(arg, object, flags);
    return forLinker(object);
  });
}

/** The files that -c writes. */
export function objectsOf(flags: string[]): string[] {
  const output = outputOf(flags);
  if (output) return [output];
  return flags.filter((_, index) => isFile(flags, index, SOURCE)).map((source) => `${parse(source).name}.o`);
}

/** Has Clang write LLVM's text where our flags ask for bitcode. */
export const asText = (ours: string[]): string[] =>
  ours.map((flag) => (flag === '-emit-llvm-bc' ? '-emit-llvm' : flag));

/** Turns that text into the object file. wasm has no common symbols, and weak ones merge in the same way. */
export function finishWithWeakSymbols(object: string, workshop: Workshop): void {
  const text = statSync(object).isFile() ? readFileSync(object, 'utf8') : '';
  // The source may have been assembly, or the output /dev/null.
  if (!text.startsWith('; ModuleID')) return;
  const source = workshop.newPath(`${basename(object)}.ll`);
  writeFileSync(source, text.replace(/^(@\S+ = )common /gm, '$1weak '));
  workshop.compile(source, object);
}
