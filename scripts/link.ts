import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { inPackage } from '../web/cli/paths.js';
import { announce, Failure } from '../web/cli/process.js';
import type { Toolchain } from '../web/cli/toolchain.js';

/**
 * Runs emcc with `-o output`, unless neither the arguments nor the input files have changed since it last did.
 * A link keeps only one core busy, so run them side by side.
 */
export async function linkIfStale({ env }: Toolchain, output: string, args: string[], inputs: string[]): Promise<void> {
  const name = output.slice(inPackage().length);
  const record = inPackage('build/links', name.replace(/\W/g, '-'));
  const state = JSON.stringify([args, inputs.map((path) => statSync(path).mtimeMs)]);
  if (existsSync(output) && existsSync(record) && readFileSync(record, 'utf8') === state) return;
  announce(`linking ${name}`);
  rmSync(record, { force: true });
  for (const path of [output, record]) mkdirSync(dirname(path), { recursive: true });
  const linking = promisify(execFile)('emcc', [...args, '-o', output], { env });
  linking.child.stderr?.on('data', (text: string) => process.stderr.write(text));
  await linking.catch(() => Promise.reject(new Failure(`emcc failed to link ${name}`)));
  writeFileSync(record, state);
}
