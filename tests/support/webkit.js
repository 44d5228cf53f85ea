import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import which from 'which';
import { temporaryFolder } from './paths.js';

/** The path of WebKitGTK's small browser, if there is a display to run it on too. */
export const webkit =
  which.sync('Xvfb', { nothrow: true }) &&
  readdirSync('/usr/lib')
    .flatMap((folder) => ['4.1', '4.0'].map((version) => `/usr/lib/${folder}/webkit2gtk-${version}/MiniBrowser`))
    .find(existsSync);

/** The page posts its report to the URL in its ?post=. */
export async function reportOfWebkit(url, variables = {}) {
  const server = createServer();
  const report = once(server, 'request').then(async ([request, reply]) => {
    const body = await json(request);
    reply.setHeader('Access-Control-Allow-Origin', '*').end();
    return body;
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const display = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], { stdio: ['ignore', 'pipe', 'ignore'] });
  const [number] = await once(display.stdout, 'data');
  const env = {
    ...process.env,
    ...variables,
    HOME: temporaryFolder(),
    DISPLAY: `:${Number(number)}`,
    NO_AT_BRIDGE: '1',
  };
  const page = `${url}&post=http://127.0.0.1:${server.address().port}/`;
  const browser = spawn(webkit, [page], { env, stdio: 'ignore', timeout: 180_000 });
  const exit = once(browser, 'exit');
  try {
    return await Promise.race([report, exit.then(() => ({ error: 'WebKitGTK ended without a report' }))]);
  } finally {
    browser.kill();
    await exit;
    display.kill();
    server.close().closeAllConnections();
  }
}
