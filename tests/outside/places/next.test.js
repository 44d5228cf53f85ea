// The packed package in a Next.js app, under both of its bundlers: in the page, and on the server.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { installInto, pack, reportOf, SCALED, THREADED } from '../../package/installed.js';
import { DEVICES } from '../../support/devices.js';
import { execute, succeeded } from '../../support/programs.js';

const cwd = await installInto(await pack());
cpSync(join(import.meta.dirname, 'next'), cwd, { recursive: true });
cpSync(join(cwd, 'node_modules/wasmcl/dist'), join(cwd, 'public/copy'), { recursive: true });
const packages = ['next@16.5.3', 'react@19.3.1', 'react-dom@19.3.1'];
succeeded(await execute('npm', ['install', '--prefer-offline', '--no-audit', ...packages], { cwd, timeout: 900_000 }));

const NEXT = join(cwd, 'node_modules/next/dist/bin/next');
const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };

async function start(t) {
  const args = [NEXT, 'start', '--hostname', '127.0.0.1', '--port', '0'];
  const server = spawn(process.execPath, args, { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => server.kill());
  for await (const line of createInterface(server.stdout)) {
    const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
    if (url) return url;
  }
  throw new Error('Next.js did not start');
}

for (const bundler of ['turbopack', 'webpack']) {
  test(`Next.js with ${bundler}`, async (t) => {
    succeeded(await execute(process.execPath, [NEXT, 'build', `--${bundler}`], { cwd, env, timeout: 900_000 }));
    const url = await start(t);
    for (const device of DEVICES) assert.deepEqual(await reportOf(`${url}/?device=${device}`), SCALED);
    assert.deepEqual(await reportOf(`${url}/?assets=/copy`), SCALED);
    assert.deepEqual(await (await fetch(`${url}/api`)).json(), THREADED);
  });
}
