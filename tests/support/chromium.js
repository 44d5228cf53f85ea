import { existsSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import which from 'which';
import { announce, run } from '../../dist/cli/process.js';
import { inPackage } from './paths.js';

const onPath = () => ['chromium', 'google-chrome'].map((name) => which.sync(name, { nothrow: true })).find(Boolean);

/** The path of Chromium: the one on PATH, or Playwright's own. Installs one if there is none. */
export async function findChromium() {
  if (onPath()) return onPath();
  const ofPlaywright = (await import('playwright-core')).chromium.executablePath();
  if (existsSync(ofPlaywright)) return ofPlaywright;
  announce('installing Chromium');
  if (process.getuid?.() === 0 && which.sync('apt-get', { nothrow: true })) {
    run('apt-get', ['update']);
    run('apt-get', ['install', '--yes', '--no-install-recommends', 'chromium']);
    return onPath();
  }
  run('npx', ['playwright-core', 'install', 'chromium'], { cwd: inPackage(), remedy: 'Install Chromium on PATH.' });
  return ofPlaywright;
}

/** Points Vulkan, and so the `webgpu` package, at Chromium's software GPU, unless a driver is chosen already. */
export async function useSwiftShader() {
  // Without this, Mesa's Vulkan layer complains on stderr.
  process.env.XDG_RUNTIME_DIR ??= tmpdir();
  if (process.env.VK_DRIVER_FILES) return;
  const folders = [dirname(realpathSync(await findChromium())), '/usr/lib/chromium'];
  const driver = folders.map((folder) => join(folder, 'vk_swiftshader_icd.json')).find(existsSync);
  if (driver) process.env.VK_DRIVER_FILES = process.env.VK_ICD_FILENAMES = driver;
}
