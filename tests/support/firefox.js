import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import which from 'which';
import { temporaryFolder } from './paths.js';

export const firefox = ['firefox-esr', 'firefox'].map((name) => which.sync(name, { nothrow: true })).find(Boolean);

const PREFERENCES = {
  'dom.webgpu.enabled': true,
  'gfx.webgpu.ignore-blocklist': true,
  // Whatever Firefox would fetch by itself goes to this process's server. Loopback is never proxied.
  'network.proxy.type': 1,
  'network.proxy.http': '127.0.0.1',
  'network.proxy.ssl': '127.0.0.1',
  'network.proxy.failover_direct': false,
  'network.proxy.allow_bypass': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
};

/** Playwright cannot drive a stock Firefox, so the page posts its report to the URL in its ?post=. */
export async function reportOfFirefox(url) {
  const server = createServer();
  const report = new Promise((resolve) =>
    server.on('request', async (request, reply) => {
      if (request.url === '/report') resolve(await json(request));
      reply.setHeader('Access-Control-Allow-Origin', '*').end();
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();

  const profile = temporaryFolder();
  const preferences = { ...PREFERENCES, 'network.proxy.http_port': port, 'network.proxy.ssl_port': port };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  // Firefox finds Mesa's software GPU by itself.
  const env = { ...process.env, HOME: profile, VK_DRIVER_FILES: undefined, VK_ICD_FILENAMES: undefined };
  const args = ['--headless', '--no-remote', '--profile', profile, `${url}&post=http://127.0.0.1:${port}/report`];
  const browser = spawn(firefox, args, { env, stdio: 'ignore', timeout: 180_000 });
  const exit = once(browser, 'exit');
  try {
    return await Promise.race([report, exit.then(() => ({ error: 'Firefox ended without a report' }))]);
  } finally {
    browser.kill();
    await exit;
    server.close().closeAllConnections();
  }
}
