// Outside programs and data for tests and benchmarks, kept in the per-user cache.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { cachedFolder } from '../../dist/cli/cache.js';
import { announce, run } from '../../dist/cli/process.js';

export { cachedFolder, condaPrefix } from '../../dist/cli/cache.js';
export { condaToolchain, pinnedToolchain } from '../../dist/cli/toolchain.js';

/** A folder with the files of a Debian package, which is not installed. `patterns` such as './usr/include/*' pick some. */
export function debianFiles(name, patterns = []) {
  return cachedFolder(`debian/${name}`, (folder) => {
    announce(`downloading Debian's ${name}`);
    run('apt-get', ['download', name], { cwd: folder, remedy: 'Run `apt-get update`, and try again.' });
    const [archive] = readdirSync(folder);
    const extract = 'set -o pipefail; dpkg-deb --fsys-tarfile "$0" | tar -x --wildcards "$@"';
    run('bash', ['-c', extract, archive, ...patterns], { cwd: folder });
    rmSync(join(folder, archive));
  });
}

/** Installs a package on the machine, where this process may. Returns whether it did. */
export function installOnDebian(name) {
  if (process.getuid?.() !== 0 || !which.sync('apt-get', { nothrow: true })) return false;
  run('apt-get', ['update']);
  run('apt-get', ['install', '--yes', '--no-install-recommends', name]);
  return true;
}
