// @ts-check
// node chromium.js ARG...: runs the host program's page in Chromium, as if it were a process.
import { chromium } from 'playwright-core';
import { BUILD_FOLDER, inCheckout } from './paths.js';

/** @type {typeof import('../web/cli/serve.js')} */
const { serveFolder } = await import(inCheckout('dist/cli/serve.js'));
/** @type {{ findChromium: () => Promise<string> }} */
const { findChromium } = await import(inCheckout('tests/support/chromium.js'));

const { server, url } = await serveFolder(BUILD_FOLDER, 0);
const args = ['--enable-unsafe-webgpu', '--enable-features=Vulkan'];
const browser = await chromium.launch({ executablePath: await findChromium(), args });
try {
  const page = await browser.newPage();
  await page.goto(`${url}page.html?${new URLSearchParams(process.argv.slice(2).map((arg) => ['arg', arg]))}`);
  const ending = await page.locator('#status', { hasNotText: 'Running' }).textContent({ timeout: 0 });
  console.log(await page.locator('#output').textContent());
  if (!ending?.startsWith('Exited with code 0')) process.exitCode = 1;
} finally {
  await browser.close();
  server.close();
}
