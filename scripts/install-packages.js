// Runs before anything is installed, so it is plain JavaScript and imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

/** @type {(path: string | URL) => { version: string, dependencies: object, devDependencies: object }} */
const readManifest = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** @type {(name: string) => string | undefined} */
function installedVersion(name) {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  const manifest = folders.map((folder) => join(folder, name, 'package.json')).find(existsSync);
  return manifest && readManifest(manifest).version;
}

const { dependencies, devDependencies } = readManifest(new URL('../package.json', import.meta.url));
const pinned = Object.entries({ ...dependencies, ...devDependencies });
if (pinned.some(([name, version]) => installedVersion(name) !== version)) {
  console.error('wasmcl: installing the npm packages');
  // npm would warn that naga-wasm asks for Node 24, which it does not need.
  const { status } = spawnSync('npm ci --ignore-scripts --include=dev --loglevel=error', {
    stdio: 'inherit',
    shell: true,
  });
  if (status !== 0) {
    console.error('wasmcl: `npm ci` failed. Check that the npm registry can be reached, and try again.');
    process.exit(1);
  }
}
