// node tests/package/start-up.js: what a page downloads, and the time from importing the package to a first result.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import { ISOLATION_HEADERS, serveFolder } from '../../dist/cli/serve.js';
import { findChromium } from '../support/chromium.js';
import { inPackage } from '../support/paths.js';

const ROUNDS = 11;

async function millisecondsToResult() {
  const start = performance.now();
  const cl = await (await import('wasmcl')).createContext({ device: 'cpu' });
  const { kernels } = await cl.build('kernel void k(float a, global float *y) { y[get_global_id(0)] *= a; }');
  const y = cl.buffer(new Float32Array([1, 2, 3]));
  kernels.k({ global: 3 }, 2, y);
  if (String(await y.read()) !== '2,4,6') throw new Error('the result is wrong');
  return performance.now() - start;
}

async function report(place, measure, note = () => '') {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measure());
  const [best, median, worst] = [0, ROUNDS >> 1, ROUNDS - 1].map((i) => times.sort((a, b) => a - b)[i].toFixed(0));
  console.log(`${place}: median ${median} ms, from ${best} to ${worst}${note()}`);
}

const browser = await chromium.launch({ executablePath: await findChromium() });
for (const headers of [ISOLATION_HEADERS, {}]) {
  const { server, url } = await serveFolder(inPackage(), 0, headers);
  const paths = new Set();
  server.on('request', (request) => request.url.startsWith('/dist/') && paths.add(request.url));
  const gzipped = () => [...paths].reduce((sum, path) => sum + gzipSync(readFileSync(inPackage(path))).length, 0);
  const inFreshProfile = async () => {
    const page = await browser.newPage();
    await page.goto(`${url}tests/support/empty.html`);
    // The browser is busy for a while with the profile that it has just made.
    await page.waitForTimeout(500);
    return page.evaluate(millisecondsToResult).finally(() => page.close());
  };
  const place = `Chromium, ${headers === ISOLATION_HEADERS ? 'with' : 'without'} threads`;
  await report(place, inFreshProfile, () => `; ${Math.round(gzipped() / 1000)} KB gzipped`);
  server.close();
}
await browser.close();

const script = ['--input-type=module', '-e', `console.log(await (${millisecondsToResult})())`];
await report('Node', () => Number(execFileSync(process.execPath, script, { cwd: inPackage() })));
