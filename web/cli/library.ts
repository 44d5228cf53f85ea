// The static library that C programs and the JavaScript API's modules link.
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { cachedFolder } from './cache.js';
import { build, type CMakeBuild } from './cmake.js';
import { whileLocked } from './lock.js';
import { inPackage } from './paths.js';
import { announce, run } from './process.js';
import type { Toolchain } from './toolchain.js';

/** Khronos's headers, and ours. */
export const INCLUDE_FOLDER = inPackage('dist/include');

function filesUnder(...folders: string[]): string[] {
  const list = (folder: string): string[] =>
    readdirSync(inPackage(folder), { recursive: true, encoding: 'utf8' }).map((name) => inPackage(folder, name));
  return folders
    .filter((folder) => existsSync(inPackage(folder)))
    .flatMap(list)
    .filter((path) => statSync(path).isFile())
    .sort();
}

/** The JavaScript halves of the runtime and the devices. */
export const glueFiles = (): string[] => filesUnder('runtime', 'devices').filter((path) => path.endsWith('.js'));

/** What every link of the library needs. */
export function libraryLinkFlags(): string[] {
  return [
    ...glueFiles().map((path) => `--js-library=${path}`),
    '-sALLOW_MEMORY_GROWTH',
    '-sMAXIMUM_MEMORY=4GB',
    '-sASSERTIONS=0',
    '-Wno-pthreads-mem-growth',
  ];
}

export function libraryProject(toolchain: Toolchain, folder: string, isLp64 = false, flags: string[] = []): CMakeBuild {
  const variables = {
    CMAKE_C_FLAGS: ['-Oz', '-DNDEBUG', ...flags].join(' '),
    WASMCL_OPENCL_HEADERS: INCLUDE_FOLDER,
    ...(isLp64 && { WASMCL_LP64: 'ON' }),
  };
  return { folder, env: toolchain.env, forWasm: true, variables };
}

/** Emscripten promises no stable ABI, so what is cached is named after its version, the flags and the sources. */
function cacheName(toolchain: Toolchain, flags: string[], sources: string[]): string {
  const hash = createHash('sha256').update(flags.join(' '));
  for (const path of sources) hash.update(readFileSync(path));
  return `libraries/${toolchain.version}-${hash.digest('hex').slice(0, 16)}`;
}

export interface LibraryKind {
  isLp64: boolean;
  hasThreads: boolean;
  /** -fsanitize flags. */
  sanitizers: string[];
}

/** The library for host programs, built on first use. A checkout keeps its own up to date. */
export function libraryArchive(toolchain: Toolchain, { isLp64, hasThreads, sanitizers }: LibraryKind): string {
  const targets = ['OpenCL', 'OpenCL-unthreaded'];
  const target = hasThreads ? 'OpenCL' : 'OpenCL-unthreaded';
  if (toolchain.isPinned && !sanitizers.length && existsSync(inPackage('build/threaded'))) {
    const folder = inPackage('build', isLp64 ? 'lp64' : 'threaded');
    whileLocked(folder, () => build(libraryProject(toolchain, folder, isLp64), [target]));
    return join(folder, `lib${target}.a`);
  }

  // A newer Clang may have warnings that ours lacks.
  const flags = [...(toolchain.isPinned ? [] : ['-w']), ...(sanitizers.length ? ['-O1', ...sanitizers] : [])];
  const linkedLater = glueFiles();
  const sources = [inPackage('CMakeLists.txt'), ...filesUnder('compiler', 'runtime', 'devices', 'web/porting')].filter(
    (path) => !linkedLater.includes(path),
  );
  const folder = cachedFolder(cacheName(toolchain, [isLp64 ? '-m64' : '-m32', ...flags], sources), (draft) => {
    announce(`building the library for Emscripten ${toolchain.version}; this takes a minute, once`);
    const work = join(draft, 'work');
    build(libraryProject(toolchain, work, isLp64, flags), targets);
    for (const each of targets) copyFileSync(join(work, `lib${each}.a`), join(draft, `lib${each}.a`));
    rmSync(work, { recursive: true });
  });
  return join(folder, `lib${target}.a`);
}

/** The library's one user of setjmp, compiled for another exception mode. It is linked ahead of the archive's. */
export function escapeObject(toolchain: Toolchain, flags: string[]): string {
  const source = inPackage('compiler/support/escape.c');
  const folder = cachedFolder(cacheName(toolchain, flags, filesUnder('compiler/support')), (draft) => {
    const args = ['-c', '-Os', '-pthread', ...flags, '-I', inPackage(), source, '-o', join(draft, 'escape.o')];
    run('emcc', args, { env: toolchain.env });
  });
  return join(folder, 'escape.o');
}
