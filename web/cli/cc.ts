// `wasmcl cc` and `wasmcl c++`.
import { spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { linkWithAdapters, type Outcome } from './adapters.js';
import { compileFlags, isLp64, linkFlags, makesCommonSymbols, outputKind, outputOf, sharedFlags } from './flags.js';
import { hidesFormatWarnings, warnsOfFormats } from './formats.js';
import { forEmcc, joined, withResponseFiles } from './gcc.js';
import {
  asText,
  finishWithWeakSymbols,
  forLinker,
  mendObjects,
  objectsOf,
  withSourcesCompiled,
  withSourcesMended,
  type Workshop,
} from './objects.js';
import { Failure } from './process.js';
import { type Toolchain, userToolchain } from './toolchain.js';

type Driver = 'emcc' | 'em++';

interface Job {
  driver: Driver;
  toolchain: Toolchain;
  /** The user's, joined. */
  flags: string[];
  /** A source on stdin, which may be compiled more than once. */
  input: Buffer | undefined;
  /** For temporary files. */
  folder: string;
}

const STOPS_BEFORE_LINKING = /^(-c|-E|-S|-M|-MM|-r|-shared|-fsyntax-only|--version|--help|-dump\w+|--?print-.*)$/;
const MAKES_NO_OBJECT = /^(-E|-S|-M|-MM|-fsyntax-only)$/;
/** These shape a page, or the script of a program with threads. */
const NOT_FOR_WORKER =
  /^(-o|-l?pthread$|--shell-file=|--extern-(pre|post)-js=|-s(USE_PTHREADS|PTHREAD_POOL_|PROXY_TO_PTHREAD|ENVIRONMENT|SINGLE_FILE))/;
const MEBIBYTE = 2 ** 20;

/** The messages are returned if they are to be held back. */
function emcc({ driver, toolchain: { env }, input }: Job, args: string[], holdsMessages = false): Outcome {
  const stdio = [input ? 'pipe' : 'inherit', 'inherit', holdsMessages ? 'pipe' : 'inherit'] as const;
  const { status, stderr, error } = spawnSync(driver, args, { env, input, stdio: [...stdio], maxBuffer: Infinity });
  if (error && status === null) throw new Failure(`${driver} could not be run (${error.message})`);
  return { status: status ?? 1, messages: holdsMessages ? stderr.toString() : '' };
}

let fileCount = 0;

/** Compiles without warnings where the user has seen them already. */
function workshopFor(job: Job, hasThreads: boolean, showsWarnings: boolean): Workshop {
  const workshop: Workshop = {
    newPath: (name) => join(job.folder, `${fileCount++}-${name}`),
    compile(source, object, own) {
      const flags = own ? job.flags : sharedFlags(job.flags);
      const args = [
        ...asText(compileFlags(flags, hasThreads)),
        ...(own ?? forEmcc(flags, false)),
        ...[own && showsWarnings ? '-Wno-unused-command-line-argument' : '-w', '-c', source, `-o${object}`],
      ];
      const { status } = emcc(own ? job : { ...job, driver: 'emcc' }, args);
      if (status) throw new Failure(`${source} could not be compiled`, status);
      if (makesCommonSymbols(flags)) finishWithWeakSymbols(object, workshop);
    },
    translate(source, own) {
      const output = workshop.newPath('translated.ll');
      const asWritten = ['-Xclang', '-emit-llvm', '-Xclang', '-disable-llvm-passes'];
      const args = [...compileFlags(job.flags, hasThreads), ...own, ...asWritten, '-w', '-c', source, `-o${output}`];
      // The source's own compilation reports its errors.
      return emcc(job, args, true).status ? '' : readFileSync(output, 'utf8');
    },
  };
  return workshop;
}

/** Where there are common symbols, every source is mended on its way. */
const mendsFormatsApart = (flags: string[]): boolean =>
  isLp64(flags) && !makesCommonSymbols(flags) && !flags.some((flag) => /^(-flto.*|-emit-llvm)$/.test(flag));

/**
 * Binaryen would take most of the link's time to make the whole library a little smaller, which only a download gains
 * from. emcc has one level for both, so Clang is given its own.
 */
function levelFlags(flags: string[]): string[] {
  const level = flags.findLast((flag) => /^-O/.test(flag))?.replace(/^-O(fast|[4-9])$/, '-O3') ?? '';
  // emcc would take it for -O2.
  if (level === '-O') return ['-O1'];
  const isDownload =
    outputKind(flags) === 'page' || flags.some((flag) => /^-sENVIRONMENT=|^-flto|^--closure/.test(flag));
  return /^-O[23]$/.test(level) && !isDownload ? ['-O1', '-Xclang', level, '-fvectorize', '-fslp-vectorize'] : [];
}

function link(job: Job, passed: string[], hasThreads: boolean): Outcome {
  const { toolchain, flags } = job;
  const all = [...compileFlags(flags, hasThreads), ...linkFlags(toolchain, flags, hasThreads)];
  // The user's flags win by coming after ours, and the user's functions by coming before our archive's.
  const ours = all.filter((flag) => !flag.endsWith('.a'));
  const archives = all.filter((flag) => flag.endsWith('.a')).flatMap(forLinker);
  // The user's -Wall would turn these warnings about our own flags back on.
  const last = [...archives, ...levelFlags(flags), ...all.filter((flag) => /^-Wno-(?!error=)/.test(flag))];

  function linkOnce(args: string[]): Outcome {
    const outcome = emcc(job, [...ours, ...args, ...last], true);
    if (/wasm-validator error[^]*v128/.test(outcome.messages))
      throw new Failure('the program uses SIMD instructions, which need 32-bit pointers: build all of it with -m32');
    // Only the linker knows how much memory the program's static arrays take.
    const needed = Number(/initial memory too small, (\d+) bytes needed/.exec(outcome.messages)?.[1]);
    if (!needed) return outcome;
    last.push(`-sINITIAL_MEMORY=${Math.ceil(needed / MEBIBYTE) + 16}MB`);
    return emcc(job, [...ours, ...args, ...last], true);
  }

  const given = forEmcc(passed, !isLp64(flags));
  const args = makesCommonSymbols(flags) ? withSourcesCompiled(given, workshopFor(job, hasThreads, hasThreads)) : given;
  const workshop = workshopFor(job, hasThreads, false);
  const linkMended = (): Outcome => linkWithAdapters(withSourcesMended(args, workshop), linkOnce, workshop);
  if (mendsFormatsApart(flags) && hidesFormatWarnings(flags)) return linkMended();
  const first = linkWithAdapters(args, linkOnce, workshop);
  if (first.status || !mendsFormatsApart(flags) || !warnsOfFormats(first.messages)) return first;
  const second = linkMended();
  return second.status ? second : first;
}

/** Our page falls back on this script. A program that cannot be linked without threads still gets its page. */
function linkWithoutThreads(job: Job, page: string): void {
  const { driver, flags } = job;
  const passed = [...flags.filter((flag) => !NOT_FOR_WORKER.test(flag)), `-o${page.replace(/html$/, 'unthreaded.js')}`];
  // On a first link this spares minutes of building the C++ library once more.
  const isPlainC = flags.every((flag) =>
    flag.startsWith('-') ? !/^-([xl]|fexceptions)/.test(flag) || /^-l(m|OpenCL)$/.test(flag) : flag.endsWith('.c'),
  );
  if (driver === 'emcc' && isPlainC) passed.push('-sDEFAULT_TO_CXX=0');
  const { status, messages } = link(job, passed, false);
  if (status) process.stderr.write(`${messages}wasmcl: warning: ${page} will run only where it has threads\n`);
}

function compileOnly(job: Job): number {
  const { flags } = job;
  const isFinishedHere = flags.includes('-c') && makesCommonSymbols(flags);
  const ours = isFinishedHere ? asText(compileFlags(flags)) : compileFlags(flags);
  const given = forEmcc(flags, !isLp64(flags));
  const mends = flags.includes('-c') && mendsFormatsApart(flags) && !flags.some((flag) => MAKES_NO_OBJECT.test(flag));
  const colors = mends && process.stderr.isTTY ? ['-fcolor-diagnostics'] : [];
  const { status, messages } = emcc(job, [...ours, ...colors, ...given], mends);
  process.stderr.write(messages);
  if (status) return status;
  const workshop = workshopFor(job, true, false);
  if (isFinishedHere) for (const path of objectsOf(flags)) finishWithWeakSymbols(path, workshop);
  if (mends && (hidesFormatWarnings(flags) || warnsOfFormats(messages))) mendObjects(given, workshop);
  return 0;
}

function buildProgram(job: Job): number {
  const { flags } = job;
  const output = outputOf(flags) ?? 'a.out';
  if (!outputOf(flags)) flags.push(`-o${output}`);
  const { status, messages } = link(job, flags, true);
  process.stderr.write(messages);
  if (status) return status;
  const { mode } = statSync(output);
  const kind = outputKind(flags);
  if (kind === 'executable' && statSync(output).isFile()) chmodSync(output, mode | ((mode & 0o444) >> 2));
  if (kind === 'page' && !flags.some((flag) => flag.startsWith('--shell-file'))) linkWithoutThreads(job, output);
  return 0;
}

export function compileHostProgram(driver: Driver, args: string[]): void {
  if (!args.length) throw new Failure('name the source files and the output, as in `wasmcl cc host.c -o host`', 2);
  const flags = joined(withResponseFiles(args));
  const hasInput = flags.some((flag) => !flag.startsWith('-') || flag === '-');
  const links = hasInput && !flags.some((flag) => STOPS_BEFORE_LINKING.test(flag));
  const input = links && flags.includes('-') ? readFileSync(0) : undefined;
  const job = { driver, toolchain: userToolchain(), flags, input, folder: mkdtempSync(join(tmpdir(), 'wasmcl-')) };
  try {
    process.exitCode = links ? buildProgram(job) : compileOnly(job);
  } finally {
    rmSync(job.folder, { recursive: true });
  }
}
