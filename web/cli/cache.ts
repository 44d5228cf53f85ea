import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { whileLocked } from './lock.js';
import { inCache } from './paths.js';
import { announce, Failure, run } from './process.js';

/** The cache's folder `name`, which `fill` makes on first use. It appears whole or not at all. */
export function cachedFolder(name: string, fill: (folder: string) => void): string {
  const folder = inCache(name);
  if (existsSync(folder)) return folder;
  whileLocked(folder, () => {
    if (existsSync(folder)) return;
    const draft = mkdtempSync(`${folder}.draft-`);
    try {
      fill(draft);
      renameSync(draft, folder);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  });
  return folder;
}

/** The cache's folder `name`, for what `install` cannot move afterwards. An interrupted installation starts again. */
export function installedFolder(name: string, install: (folder: string) => void): string {
  const folder = inCache(name);
  if (isInstalled(name)) return folder;
  whileLocked(folder, () => {
    if (isInstalled(name)) return;
    rmSync(folder, { recursive: true, force: true });
    install(folder);
    writeFileSync(join(folder, '.installed'), '');
  });
  return folder;
}

export const isInstalled = (name: string): boolean => existsSync(inCache(name, '.installed'));

export function findCondaClient(): string | undefined {
  return ['micromamba', 'mamba', 'conda'].find((client) => which.sync(client, { nothrow: true }));
}

/** A prefix with these packages from conda-forge. `name` has to change when the packages do. */
export function condaPrefix(name: string, packages: string[]): string {
  return installedFolder(name, (prefix) => {
    const client = findCondaClient();
    if (!client) throw new Failure(`install micromamba, mamba or conda: ${packages.join(', ')} come from conda-forge`);
    announce(`installing ${name} from conda-forge into ${prefix}`);
    run(client, ['create', '--yes', '--prefix', prefix, '--override-channels', '-c', 'conda-forge', ...packages], {
      remedy: 'Check that conda-forge can be reached and that the disk has 3 GB free, and try again.',
    });
  });
}
