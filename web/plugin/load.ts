// A .cl file as a module, whatever the bundler.
import { readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, relative, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createContext, OpenCLError, type ProgramSource } from 'wasmcl';
import { Includes } from '../api/includes.js';
import { decoded } from '../api/source.js';
import { declareProgram, type ProgramInterface } from '../cli/compile-types.js';
import type { PluginOptions } from './options.js';

export interface Place {
  file: string;
  line: number;
  /** From 0. */
  column: number;
}

export interface Loaded {
  /** Absent if the file has errors. */
  code?: string;
  /** The compiler's errors or warnings, and where the first is. */
  log: string;
  place?: Place;
  /** The files that were read, and those that would have been if they existed. */
  found: string[];
  missing: string[];
}

const MARK = '// Written by wasmcl/plugin.\n';

/** A file that is up to date is left alone, or watchers would never rest. So is one that somebody else wrote. */
async function writeTypes(path: string, program: ProgramInterface): Promise<void> {
  const text = `${MARK}${declareProgram(program)}
declare const source: cl.ProgramSource<Kernels, Types>;
export default source;
`;
  const old = (await readFile(path, 'utf8').catch(() => MARK)).replaceAll('\r\n', '\n');
  if (old !== text && old.startsWith(MARK)) await writeFile(path, text);
}

function buildOptions(path: string, { options, include = [] }: PluginOptions): string {
  // Relative, so that no path of this machine gets into the bundle.
  const folders = include.map((folder) => `-I "${relative(dirname(path), folder).replaceAll('\\', '/') || '.'}"`);
  return [typeof options === 'function' ? options(path) : options, ...folders].filter(Boolean).join(' ');
}

/** The compiler names files from the main one's folder. */
function withFullPaths(log: string, folder: string): Pick<Loaded, 'log' | 'place'> {
  const places: (Place & { isError: boolean })[] = [];
  const diagnostic = /^(\S.*?):(\d+):(\d+): ((?:fatal )?error|warning|note):/gm;
  const full = log.replace(diagnostic, (all, name: string, line: string, column: string, severity: string) => {
    const file = resolve(folder, name);
    places.push({ file, line: Number(line), column: Number(column) - 1, isError: severity.endsWith('error') });
    return file + all.slice(name.length);
  });
  return { log: full.trimEnd(), place: places.find(({ isError }) => isError) ?? places[0] };
}

/** Builds the file as the page will, for its errors and its types. */
export async function loadKernels(path: string, settings: PluginOptions): Promise<Loaded> {
  const files: Pick<Loaded, 'found' | 'missing'> = { found: [], missing: [] };
  const read = async (url: URL): Promise<Uint8Array> => {
    try {
      const bytes = await readFile(url);
      files.found.push(fileURLToPath(url));
      return bytes;
    } catch (error) {
      files.missing.push(fileURLToPath(url));
      throw error;
    }
  };
  const text = decoded(await read(pathToFileURL(path)));
  if (typeof text !== 'string') return { ...files, log: `${path} is not text` };
  const options = buildOptions(path, settings);
  const includes = new Includes(pathToFileURL(path), read, options);
  const source: ProgramSource = { name: basename(path), text, headers: includes.headers, options };

  const cl = await createContext({ device: 'cpu', threads: false, environment: { WASMCL_DEVICE: 'cpu' } });
  try {
    const program = await includes.build(text, () => cl.build(source));
    if (settings.types !== false && !/[/\\]node_modules[/\\]/.test(path)) await writeTypes(`${path}.d.ts`, program);
    // In an order that does not depend on which read ended first, so that builds repeat.
    const headers = Object.fromEntries(Object.entries(includes.headers).sort(([a], [b]) => (a < b ? -1 : 1)));
    const code = `export default ${JSON.stringify({ ...source, headers })};\n`;
    return { ...files, ...withFullPaths(program.log, dirname(path)), code };
  } catch (error) {
    if (!(error instanceof OpenCLError)) throw error;
    return { ...files, ...withFullPaths(error.log ?? `${path}: ${error.message}`, dirname(path)) };
  } finally {
    cl.release();
  }
}
