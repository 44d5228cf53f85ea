import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inPackage } from '../../dist/cli/paths.js';

export { inPackage };

/** A folder under build/tests that outlives the run, for outputs that are worth a look after a failure. */
export function outputFolder(name) {
  const folder = inPackage('build/tests', name);
  mkdirSync(folder, { recursive: true });
  return folder;
}

const temporaryFolders = [];
process.on('exit', () => temporaryFolders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** An empty folder outside the checkout, removed when the process ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'wasmcl-'));
  temporaryFolders.push(folder);
  return folder;
}
