import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { ISOLATION_HEADERS, serveFolder } from '../../dist/cli/serve.js';
import { findChromium } from './chromium.js';
import { inPackage } from './paths.js';

export { ISOLATION_HEADERS };

const WEBGPU_ON_SWIFTSHADER = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  // A stock Chrome coarsens timestamps, and the first flag would stop that.
  '--enable-dawn-features=timestamp_quantization',
  // With this extension SwiftShader takes seconds to compile a kernel that has much local memory.
  '--disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension',
];

let browser;
after(async () => (await browser)?.close());

/** Serves a folder on loopback until the process ends, and returns its URL. */
export async function serve(folder, headers = ISOLATION_HEADERS) {
  const { server, url } = await serveFolder(folder, 0, headers);
  server.unref().on('connection', (socket) => socket.unref());
  return url;
}

/**
 * A Playwright page in this process's Chromium, which has WebGPU. `page.problems` collects its errors.
 * `initScript` runs in each document before the document's own scripts.
 */
export async function openPage(url, { initScript, ...options } = {}) {
  browser ??= findChromium().then((executablePath) => chromium.launch({ executablePath, args: WEBGPU_ON_SWIFTSHADER }));
  const page = await (await browser).newPage(options);
  page.setDefaultTimeout(180_000);
  page.problems = [];
  page.on('pageerror', (error) => page.problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && page.problems.push(message.text()));
  if (initScript) await page.addInitScript(initScript);
  await page.goto(url);
  return page;
}

/** An empty page that can import any file of the checkout by its path, and the package as 'wasmcl'. */
export async function openCheckoutPage({ isolated = true } = {}) {
  return openPage(`${await serve(inPackage(), isolated ? ISOLATION_HEADERS : {})}tests/support/empty.html`);
}

/** Runs the page that `buildProgram(name, args, 'program.html')` made. Resolves to { status, stdout, stderr }. */
export async function runProgramPage(path, { args = [], device } = {}) {
  const url = new URL(path.slice(inPackage().length), await serve(inPackage()));
  for (const arg of args) url.searchParams.append('arg', arg);
  if (device) url.searchParams.set('WASMCL_DEVICE', device);
  const page = await openPage(url.href);
  const ending = await page.locator('#status', { hasNotText: 'Running' }).textContent();
  const text = async (selector) => (await page.locator(selector).allTextContents()).join('');
  const [stdout, stderr] = [await text('#output :not(.error)'), await text('#output .error')];
  await page.close();
  const code = /^Exited with code (\d+)/.exec(ending)?.[1];
  return { status: code ? Number(code) : ending, stdout, stderr };
}
