// The native compiler, under ASan and UBSan, which also report what a run leaks.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildNative } from './native.js';
import { temporaryFolder } from './paths.js';
import { execute } from './programs.js';

const root = temporaryFolder();
const programs = {};

/** A new folder with these files, by path. */
export function folderWith(files) {
  const folder = mkdtempSync(join(root, 'case-'));
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
  return folder;
}

/**
 * Compiles each of `paths` in one process, which must not crash, and gives { succeeded, output, log } for each.
 * `flags` are those of tools/compiler.c, and `options` the build options.
 */
export async function compileEach(cwd, paths, { flags = [], options = '', sanitize = true } = {}) {
  const program = await (programs[sanitize] ??= buildNative('wasmcl-compiler', { sanitize }));
  const { status, stdout, stderr } = await execute(program, ['--list', ...flags, ...paths, '--', options], { cwd });
  const [outputs, logs] = [stdout, stderr].map((text) => text.split(/^== \S+ ([01])\n/m));
  const isWhole = (status === 0 || status === 1) && logs.length === 2 * paths.length + 1 && !logs.at(-1);
  assert.ok(isWhole, `the compiler ended with ${status} at ${paths[(logs.length - 1) / 2]}:\n${logs.at(-1)}`);
  return paths.map((_, i) => ({ succeeded: logs[2 * i + 1] === '0', output: outputs[2 * i], log: logs[2 * i] }));
}

/** Compiles a source as main.cl, beside other `files`. */
export async function compileSource(source, { files, ...settings } = {}) {
  const [result] = await compileEach(folderWith({ 'main.cl': source, ...files }), ['main.cl'], settings);
  return result;
}
