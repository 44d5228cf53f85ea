// Object files on their way from Clang to the linker.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, parse } from 'node:path';
import { outputOf } from './flags.js';
import { withFormatsMended } from './formats.js';

const SOURCE = /^[^-].*\.(c|cc|cp|cpp|cxx|c\+\+|C|i|ii)$/;
const LINKABLE = /^[^-].*\.(o|obj|lo|a|so[.\d]*)$/;
const TAKES_FILE = /^(-include|-imacros|-M[FTQ]|--(embed|preload)-file)$/;

export interface Workshop {
  /** A new path in a folder that is removed afterwards. */
  newPath(name: string): string;
  /** With the user's flags, or else with only those that pick the ABI and the level. */
  compile(source: string, object: string, flags?: string[]): void;
  /** LLVM's text for the source, unoptimized. */
  translate(source: string, flags: string[]): string;
}

const isFile = (args: string[], index: number, kind: RegExp): boolean =>
  kind.test(args[index] ?? '') && !TAKES_FILE.test(args[index - 1] ?? '');

export const isLinkable = (args: string[], index: number): boolean => isFile(args, index, LINKABLE);

/** Given as a plain argument, it would be taken for a source after -x. */
export const forLinker = (path: string): string[] => ['-Xlinker', path];

function withoutFiles(args: string[]): string[] {
  const isForLinker = (index: number): boolean =>
    isLinkable(args, index) || args[index - 1] === '-Xlinker' || /^-(o.+|Xlinker|)$/.test(args[index] ?? '');
  return args.filter((_, index) => !isFile(args, index, SOURCE) && !isForLinker(index));
}

/** A link's arguments, with an object file in the place of each source. */
export function withSourcesCompiled(args: string[], workshop: Workshop): string[] {
  const flags = withoutFiles(args);
  return args.flatMap((arg, index) => {
    if (!isFile(args, index, SOURCE)) return [arg];
    const object = workshop.newPath(`${basename(arg)}.o`);
    workshop.compile(arg, object, flags);
    return forLinker(object);
  });
}

function compileText(text: string, object: string, workshop: Workshop): void {
  const source = workshop.newPath(`${basename(object)}.ll`);
  writeFileSync(source, text);
  workshop.compile(source, object);
}

/** Writes the object file only if the source has a call of printf to mend, and says whether it has. */
function compileMended(source: string, object: string, args: string[], workshop: Workshop): boolean {
  const flags = withoutFiles(args).filter(
    (flag, i, all) => !/^-M|^-Wp,-M/.test(flag) && !/^-M[FTQ]$/.test(all[i - 1] ?? ''),
  );
  const text = workshop.translate(source, flags);
  const mended = withFormatsMended(text);
  if (mended !== text) compileText(mended, object, workshop);
  return mended !== text;
}

/** A link's arguments, with an object file in the place of each source that needs it. */
export const withSourcesMended = (args: string[], workshop: Workshop): string[] =>
  args.flatMap((arg, index) => {
    if (!isFile(args, index, SOURCE)) return [arg];
    const object = workshop.newPath(`${basename(arg)}.o`);
    return compileMended(arg, object, args, workshop) ? forLinker(object) : [arg];
  });

/** After -c. */
export function mendObjects(args: string[], workshop: Workshop): void {
  const sources = args.filter((_, index) => isFile(args, index, SOURCE));
  objectsOf(args).forEach((object, index) => {
    const source = sources[index];
    if (source && statSync(object, { throwIfNoEntry: false })?.isFile() && readFileSync(object).includes('printf'))
      compileMended(source, object, args, workshop);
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
  const weakened = text.replace(/^(@\S+ = )common /gm, '$1weak ');
  compileText(/^target triple = "wasm64/m.test(text) ? withFormatsMended(weakened) : weakened, object, workshop);
}
