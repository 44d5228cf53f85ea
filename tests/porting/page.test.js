// The page that `-o app.html` makes, on servers and in browsers that lack one thing or another.
import assert from 'node:assert/strict';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { ISOLATION_HEADERS, openPage, serve } from '../support/browser.js';
import { DEVICES } from '../support/devices.js';
import { firefox, reportOfFirefox } from '../support/firefox.js';
import { outputFolder } from '../support/paths.js';
import { buildProgram } from '../support/programs.js';
import { reportOfWebkit, webkit } from '../support/webkit.js';

const root = outputFolder('porting-site');
const FILES = {
  'my app/kernels/k.cl': `#include <answer.h>
    kernel void answer(global int *out) { *out = ANSWER; }`,
  'my app/include/answer.h': '#ifdef cl_khr_int64_base_atomics\n#define ANSWER 1\n#else\n#define ANSWER 2\n#endif',
  'data/größe 100%.txt': 'above',
  'etc/hosts': 'not the machine’s',
  // For browsers that Playwright cannot drive: opens each page in turn, and posts what they showed.
  'report.html': `<!doctype html><body><script type="module">
    const query = new URLSearchParams(location.search);
    const results = [];
    for (const src of query.getAll('page')) {
      const frame = document.body.appendChild(Object.assign(document.createElement('iframe'), { src }));
      const text = (id) => frame.contentDocument.getElementById(id)?.textContent;
      while (/^Running/.test(text('status') ?? 'Running')) await new Promise((done) => setTimeout(done, 100));
      results.push({ status: text('status'), output: text('output') });
    }
    fetch(query.get('post'), { method: 'POST', body: JSON.stringify(results) });
  </script>`,
};
for (const [path, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}
await buildProgram('porting-site/my app', ['-O2', 'tests/porting/programs/page.c'], 'app.html');

function addressOn(server, device) {
  const url = new URL('my app/app.html', server);
  for (const path of ['../data/größe 100%.txt', 'missing.txt', '/etc/hosts']) url.searchParams.append('arg', path);
  if (device) url.searchParams.set('WASMCL_DEVICE', device);
  return url.href;
}

async function run({ isolated, device, initScript }) {
  const page = await openPage(addressOn(await serve(root, isolated ? ISOLATION_HEADERS : {}), device), { initScript });
  const status = await page.locator('#status', { hasNotText: 'Running' }).textContent();
  const result = { status, output: await page.textContent('#output'), notes: await page.textContent('#notes') };
  await page.close();
  return result;
}

function assertRan({ status, output }, start) {
  const expected = `${start}, 1 of 1\nabove\nabsent\nabsent\nat exit: b\n`;
  assert.deepEqual({ status, output }, { status: 'Exited with code 5.', output: expected });
}

for (const isolated of [true, false]) {
  const where = isolated ? 'with threads' : 'without isolation';
  for (const device of DEVICES) {
    test(`a program blocks, polls and opens its files, ${where} (${device})`, async () => {
      const result = await run({ isolated, device });
      assertRan(result, device === 'cpu' ? '1 on the cpu' : 'found a GPU\n2 on the gpu');
      assert.match(result.notes, isolated ? /^$/ : /one thread.*Cross-Origin-Opener-Policy: same-origin/);
    });
  }

  test(`without WebGPU the CPU stands in, and the page says so, ${where}`, async () => {
    const result = await run({ isolated, initScript: () => delete Navigator.prototype.gpu });
    assertRan(result, 'found a GPU\n1 on the gpu');
    assert.match(result.notes, /the CPU stands in for the GPU/);
  });
}

async function runOnPlainServer(reportOf, devices) {
  const server = await serve(root, {});
  const query = new URLSearchParams(devices.map((device) => ['page', addressOn(server, device)]));
  const results = await reportOf(`${server}report.html?${query}`);
  assert.ifError(results.error);
  return results;
}

test('Firefox runs it without isolation, on both devices', { skip: !firefox && 'no Firefox' }, async () => {
  const [onCpu, onGpu] = await runOnPlainServer(reportOfFirefox, ['cpu', 'gpu']);
  assertRan(onCpu, '1 on the cpu');
  assertRan(onGpu, 'found a GPU\n2 on the gpu');
});

test('WebKitGTK runs it without isolation, on the CPU', { skip: !webkit && 'no WebKitGTK' }, async () => {
  const [result] = await runOnPlainServer(reportOfWebkit, [undefined]);
  assertRan(result, 'found a GPU\n1 on the gpu');
});

test('without isolation and JSPI, a program runs on the CPU', async () => {
  const initScript = () => {
    delete WebAssembly.Suspending;
    const hide = 'delete WebAssembly.Suspending; delete WebAssembly.promising;';
    globalThis.Worker = class extends Worker {
      constructor(script) {
        const url = JSON.stringify(new URL(script, location.href).href);
        const code = `${hide} Object.defineProperty(self, 'location', { value: new URL(${url}) }); importScripts(${url});`;
        super(URL.createObjectURL(new Blob([code])));
      }
    };
  };
  assertRan(await run({ isolated: false, initScript }), 'found a GPU\n1 on the gpu');
});

test('a program starts where the browser refuses 4 GiB', async () => {
  const initScript = () => {
    WebAssembly.Memory = class extends WebAssembly.Memory {
      constructor(limits) {
        if (limits.maximum > 10_000) throw new RangeError('Out of memory');
        super(limits);
      }
    };
  };
  assertRan(await run({ isolated: true, device: 'cpu', initScript }), '1 on the cpu');
});

test('with neither isolation nor its second script, a page names the missing headers', async () => {
  rmSync(join(root, 'my app/app.unthreaded.js'));
  const { status, notes } = await run({ isolated: false });
  assert.match(status, /needs threads/);
  assert.match(notes, /Cross-Origin-Opener-Policy: same-origin.*Cross-Origin-Embedder-Policy: require-corp/);
});
