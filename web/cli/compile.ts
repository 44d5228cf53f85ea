// `wasmcl compile`. docs/precompiling.md is its manual.
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, extname, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { findBinaryen, type WasmTools } from './compile-binaryen.js';
import { compileWithClang } from './compile-clang.js';
import { type Input, type Piece, precompile, type Precompiled } from './compile-module.js';
import { declareKernels } from './compile-types.js';
import { Failure } from './process.js';

const USAGE = `Usage: wasmcl compile FILE... [-o NAME.clbin] [FLAG...]
Compiles OpenCL C (.cl), C++ for OpenCL (.clcpp) and SPIR-V (.spv) into one program binary for both devices.

  -o FILE             the binary; by default, the first input's name with .clbin
  -D NAME[=VALUE], -U NAME, -I FOLDER, -cl-*, -w, -Werror
                      build options, as clBuildProgram takes them
  -m64                ready code for C and C++ programs, where size_t has 64 bits; -m32, the default, is for JavaScript
  --clang             compile .cl files with Clang
  --emit FORM         print the generated code: ir, vector (the CPU's vectorized IR), wat or wgsl
  --report            print each kernel's width, and the lines that gather, diverge or stay scalar
  --types FILE        write a .d.ts with the kernels' signatures
  --no-binaryen       leave the wasm as wasmcl generates it

With --emit or --report, a binary is written only if -o names one.`;

const FLAGS = {
  output: { type: 'string', short: 'o' },
  define: { type: 'string', short: 'D', multiple: true },
  undefine: { type: 'string', short: 'U', multiple: true },
  include: { type: 'string', short: 'I', multiple: true },
  clang: { type: 'boolean' },
  emit: { type: 'string' },
  report: { type: 'boolean' },
  types: { type: 'string' },
  'no-binaryen': { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const;

const COMMENT_MARKS: Record<string, string> = { ir: ';', vector: ';', wat: ';;', wgsl: '//' };

/** These have one dash and many letters, which parseArgs would take apart. */
const isBuildFlag = (word: string): boolean => /^-(cl-|wasmcl-|W|w$|g$|m32$|m64$)/.test(word);

/** As compiler/front/options.c reads words. */
const escapeWord = (word: string): string => word.replace(/\s/g, ' ').replace(/["' ]/g, '\\$&');

function spirvFromClang(name: string, options: string[]): Buffer {
  const { code, log } = compileWithClang(
    name,
    options.filter((word) => !word.startsWith('-wasmcl-')),
  );
  process.stderr.write(log);
  if (!code) throw new Failure(`Clang could not compile ${name}`);
  return code;
}

function readInput(name: string, allOptions: string[], usesClang: boolean): Input {
  const extension = extname(name).toLowerCase();
  // A -cl-std is for the inputs in its own language.
  const options = allOptions.filter(
    (word) => !word.startsWith('-cl-std=') || word.includes('++') === (extension === '.clcpp'),
  );
  if (!['.cl', '.clcpp', '.spv'].includes(extension)) throw new Failure(`${name} is not a .cl, .clcpp or .spv file`, 2);
  if (!statSync(name, { throwIfNoEntry: false })?.isFile()) throw new Failure(`there is no file ${name}`);
  const ownOptions = (words: string[]): string =>
    words
      .filter((word) => word !== '-m64')
      .map(escapeWord)
      .join(' ');
  if (extension === '.cl' && !usesClang)
    return { name, options: ownOptions(options), bytes: readFileSync(name), isSpirv: false };
  const bytes = extension === '.spv' ? readFileSync(name) : spirvFromClang(name, options);
  return { name, options: ownOptions(options.filter((word) => !/^-([DUI]|cl-std=)/.test(word))), bytes, isSpirv: true };
}

/** An earlier file stays as it was unless the new one is complete. */
function writeOutput(path: string, contents: string | Uint8Array): void {
  const isDevice = statSync(path, { throwIfNoEntry: false })?.isFile() === false;
  const draft = isDevice ? path : `${path}.${process.pid}.draft`;
  try {
    writeFileSync(draft, contents);
    if (!isDevice) renameSync(draft, path);
  } catch (error) {
    if (!isDevice) rmSync(draft, { force: true });
    throw new Failure(`cannot write ${path} (${(error as NodeJS.ErrnoException).code})`);
  }
}

function show(program: Precompiled, what: Parameters<Precompiled['show']>[0]): Piece[] {
  const pieces = program.show(what);
  if (!pieces) throw new Failure(`the program has no ${what} to show`);
  return pieces;
}

function printCode(program: Precompiled, form: string, tools?: WasmTools): void {
  for (const { label, bytes } of show(
    program,
    form === 'wat' ? 'wasm' : form === 'ir' || form === 'vector' ? form : 'wgsl',
  )) {
    if (label === 'kernel') console.log(`${COMMENT_MARKS[form]} kernel ${JSON.stringify(bytes.toString())}`);
    else console.log(label === 'wasm' ? tools?.toText(bytes) : bytes.toString());
  }
}

export async function compile(args: string[]): Promise<void> {
  const parsed = parseArgs({
    args: args.filter((word) => !isBuildFlag(word)),
    options: FLAGS,
    allowPositionals: true,
    tokens: true,
  });
  const { values: flags, positionals: files, tokens } = parsed;
  if (flags.help) return console.log(USAGE);
  if (files[0] === undefined) throw new Failure(`there is no input file\n${USAGE}`, 2);
  if (flags.emit !== undefined && !Object.hasOwn(COMMENT_MARKS, flags.emit))
    throw new Failure(`--emit takes ir, vector, wat or wgsl, not "${flags.emit}"`, 2);
  const output =
    flags.output ?? (flags.emit || flags.report ? undefined : `${basename(files[0], extname(files[0]))}.clbin`);
  const endangered = files.find((file) =>
    [output, flags.types].some((path) => path && resolve(path) === resolve(file)),
  );
  if (endangered) throw new Failure(`${endangered} is both an input and an output`, 2);

  // -D and -U count in their order.
  const options = tokens.flatMap((token) =>
    token.kind === 'option' && 'multiple' in FLAGS[token.name]
      ? [`-${token.name[0]?.toUpperCase()}${token.value}`]
      : [],
  );
  options.push(...args.filter((word) => isBuildFlag(word) && word !== '-m32'));
  const inputs = files.map((file) => readInput(file, options, flags.clang ?? false));
  const optimizes = !flags['no-binaryen'] && (output !== undefined || flags.emit === 'wat');
  const tools = optimizes || flags.emit === 'wat' ? await findBinaryen() : undefined;
  if (flags.emit === 'wat' && !tools) throw new Failure('--emit wat needs Binaryen: run `npm install binaryen`');

  const program = await precompile(inputs, options.includes('-m64'), optimizes ? tools?.optimize : undefined);
  process.stderr.write(program.log);
  if (!program.binary)
    throw new Failure(program.log.includes('error') ? 'no binary was made' : 'there is not enough memory to compile');
  if (flags.emit) printCode(program, flags.emit, tools);
  for (const { label, bytes } of flags.report ? show(program, 'report') : [])
    if (label === 'text') process.stdout.write(bytes);
  if (flags.types) writeOutput(flags.types, declareKernels(show(program, 'signatures')));
  if (output) writeOutput(output, program.binary);
}
