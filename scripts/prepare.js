// @ts-check
// npm runs this when it installs the package from git, but also whenever `npx wasmcl` is used in a checkout.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync(new URL('../dist/wasmcl.js', import.meta.url))) {
  process.exitCode = spawnSync('npm run build -- --package', { stdio: 'inherit', shell: true }).status ?? 1;
}
