import assert from 'node:assert/strict';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openPage } from '../support/browser.js';
import { inPackage, temporaryFolder } from '../support/paths.js';
import { execute, succeeded } from '../support/programs.js';

/** Packs what has been built. Returns the tarball's path. */
export async function pack() {
  const folder = temporaryFolder();
  const name = succeeded(await execute('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder]));
  return join(folder, name.trim());
}

/** A project outside the checkout, with the files of app/, into which npm has installed the package. */
export async function installInto(specifier, options = {}) {
  const cwd = temporaryFolder();
  cpSync(inPackage('tests/package/app'), cwd, { recursive: true });
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module", "private": true }');
  succeeded(await execute('npm', ['install', '--prefer-offline', '--no-audit', specifier], { cwd, ...options }));
  return cwd;
}

/** What app/saxpy.js reports under Node. */
export async function reportOfNode(node, cwd) {
  const script = `import { createContext } from 'wasmcl'; import { saxpy } from './saxpy.js';
    console.log(JSON.stringify(await saxpy(createContext)));`;
  return JSON.parse(succeeded(await execute(node, ['--input-type=module', '-e', script], { cwd })));
}

/** What a page of app/ reports in Chromium. */
export async function reportOf(url) {
  const page = await openPage(url);
  const report = JSON.parse(await page.textContent('output'));
  // Had the workers failed to start, the page's thread would have done their work.
  if (report.threaded) assert.ok(page.workers().length > 0, 'the page has no worker');
  await page.close();
  if (!report.error) assert.deepEqual(page.problems, []);
  return report;
}

/** What app/points.js reports with -D STEP=1. */
export const SCALED = { point: '2,4 8', threaded: true };

export const THREADED = { values: [2, 4, 6], type: 'cpu', threaded: true };
