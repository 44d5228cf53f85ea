import { existsSync, realpathSync, symlinkSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import which from 'which';
import { cachedFolder } from '../../dist/cli/cache.js';
import { announce, run } from '../../dist/cli/process.js';
import { installOnDebian } from './packages.js';
import { inPackage } from './paths.js';

const onPath = () => ['chromium', 'google-chrome'].map((name) => which.sync(name, { nothrow: true })).find(Boolean);

/** The path of Chromium: the one on PATH, or Playwright's own. Installs one if there is none. */
export async function findChromium() {
  if (onPath()) return onPath();
  const ofPlaywright = (await import('playwright-core')).chromium.executablePath();
  if (existsSync(ofPlaywright)) return ofPlaywright;
  announce('installing Chromium');
  if (installOnDebian('chromium')) return onPath();
  run('npx', ['playwright-core', 'install', 'chromium'], { cwd: inPackage(), remedy: 'Install Chromium on PATH.' });
  return ofPlaywright;
}

/** Dawn needs a Vulkan loader, which a machine need not have, and Chromium brings one along. */
function useLoaderIn(folder) {
  const [name, RTLD_NODELETE] = ['libvulkan.so.1', 0x1000];
  const loader = join(folder, name);
  if (!existsSync(loader)) return;
  // Chromium's other libraries stay out of the way of the programs that the tests start.
  const alone = cachedFolder(`vulkan-loader/${folder.replace(/\W/g, '-')}`, (to) =>
    symlinkSync(loader, join(to, name)),
  );
  process.env.LD_LIBRARY_PATH = [alone, process.env.LD_LIBRARY_PATH].filter(Boolean).join(delimiter);
  try {
    process.dlopen({ exports: {} }, loader, constants.dlopen.RTLD_LAZY | RTLD_NODELETE);
  } catch {
    // This process has read that variable already. Node refuses a library that is no addon, but it stays loaded.
  }
}

/** Points Vulkan, and so the `webgpu` package, at Chromium's software GPU, unless a driver is chosen already. */
export async function useSwiftShader() {
  // Without this, Mesa's Vulkan layer complains on stderr.
  process.env.XDG_RUNTIME_DIR ??= tmpdir();
  if (process.env.VK_DRIVER_FILES) return;
  const driver = 'vk_swiftshader_icd.json';
  const folders = [dirname(realpathSync(await findChromium())), '/usr/lib/chromium'];
  const folder = folders.find((candidate) => existsSync(join(candidate, driver)));
  if (!folder) return;
  process.env.VK_DRIVER_FILES = process.env.VK_ICD_FILENAMES = join(folder, driver);
  useLoaderIn(folder);
}
