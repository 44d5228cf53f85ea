// The playground never loses what was typed, and its links carry it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  columnsOf,
  fragmentOf,
  inputsOf,
  openPlayground,
  paste,
  pixelAt,
  ran,
  SAXPY,
  setInputs,
  settled,
  sourceOf,
} from './playground-page.js';
import { openSite, showing } from './site-page.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const MINE = 'kernel void mine(global int *x, int k) { x[get_global_id(0)] = k; }';

/** As release 0.1.0 shared it. */
const FORMAT_1 = {
  source: `// größe
kernel void old(global uint *pixels, int width, int height, int frame, float2 pointer) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x == width - 1 && y == height - 1) pixels[y * width + x] = 0xff000000 | (uint)(pointer.x * 200);
  if (frame == 0 && y == 7) pixels[y * width + x] = 0xff00c800;
}
kernel void second(global int *x) {}`,
  fragment:
    '#code=eJyFUEtOwzAU3OcUs6rsEKjTDZUinwShKDTPiYVrV6lbHJWehVtwgVwMOY4iIRa81fvOzJvtFt0wfU9flL3TYMng6nQLZ1rWGffWGFy09chPOpA5F4jFh259n9KedNf7lKuhOVIBZVzjdzg5bT0NHLcM8zhAoiNfJ9hat0zwAuOfbsmreKHAAqRMZHhEic0mbsuFM7Y4kqyXEfmy-IDwCgkRlBJz4BMsvsDZougpIMdOiJVm1h2BxUrx_B_yYS9Eld1_eXamg7OrbbNrgeN2_wFSwW8W',
};

const draftNames = async (page) =>
  (await page.locator('[label="Your kernels"] option').allTextContents()).map((title) => title.split(',')[0]);

test('a draft outlasts reloads, undoing, examples and other pages', async (t) => {
  const page = await openPlayground(t, 'cpu');
  const assertMine = async () => {
    await ran(page, 'cpu');
    assert.deepEqual([await sourceOf(page), (await inputsOf(page)).k], [MINE, '42']);
  };
  await ran(page, 'cpu', () => paste(page, MINE));
  await page.fill('[name=k]', '42');
  await page.reload();
  await assertMine();
  await page.press('.cm-content', 'ControlOrMeta+z');
  await page.reload();
  await assertMine();

  await ran(page, 'cpu', () => page.selectOption('#sketches', 'Vector sum'));
  await page.press('.cm-content', 'ControlOrMeta+z');
  await settled(page, async () =>
    page.selectOption('#sketches', { label: await page.textContent('[label="Your kernels"] option') }),
  );
  await assertMine();
  await page.click('nav >> text=Benchmark');
  await page.click('nav >> text=Playground');
  await assertMine();

  await ran(page, 'cpu', () => paste(page, SAXPY));
  assert.deepEqual(await draftNames(page), ['saxpy', 'mine']);
  await settled(page, () => page.keyboard.press('ControlOrMeta+z'));
  await assertMine();
  page.once('dialog', (dialog) => dialog.accept());
  await page.click('#delete');
  assert.deepEqual(await draftNames(page), ['saxpy']);
});

test('two tabs that edit one draft both keep their text', async (t) => {
  const page = await openPlayground(t, 'cpu');
  await paste(page, MINE);
  const [other] = await Promise.all([page.waitForEvent('popup'), page.evaluate('void open(location.href)')]);
  await ran(other, 'cpu');
  await other.press('.cm-content', '1');
  await page.waitForFunction(() => Object.values(localStorage).join().includes('1kernel'));
  await page.press('.cm-content', '2');
  await other.close();
  const sources = await page.evaluate(() => Object.values(localStorage).map((json) => JSON.parse(json).source));
  assert.deepEqual(sources.sort(), [`1${MINE}`, `${MINE}2`]);
});

test('where the browser refuses to store a draft, the page says so and asks before leaving it', async (t) => {
  const initScript = () => {
    for (const name of ['localStorage', 'sessionStorage']) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException('denied', 'SecurityError');
        },
      });
    }
  };
  const page = await openPlayground(t, 'cpu', { initScript });
  await ran(page, 'cpu', () => paste(page, MINE));
  assert.match(await page.textContent('#notice'), /does not let this page save/);
  page.once('dialog', (dialog) => dialog.dismiss());
  await page.selectOption('#sketches', 'Vector sum');
  assert.equal(await sourceOf(page), MINE);
});

test('a link carries the kernel and its inputs, and the address never holds old code', async (t) => {
  const page = await openPlayground(t, 'cpu');
  const source = `// größe ${MARKUP}\n${MINE}\n${SAXPY}`;
  await ran(page, 'cpu', () => paste(page, source));
  await ran(page, 'cpu', () => setInputs(page, { '@kernel': 'saxpy' }));
  await ran(page, 'cpu', () => setInputs(page, { '@global': '3', a: '-1', x: 'i' }));
  const [inputs, results] = [await inputsOf(page), await columnsOf(page)];
  await page.click('#share');
  await page.waitForURL(/#sketch=/);
  const link = page.url();
  await page.press('.cm-content', ' ');
  assert.equal(new URL(await page.evaluate('location.href')).hash, '');

  const reader = await openSite(t, `playground.html${new URL(link).hash}`);
  await ran(reader, 'cpu');
  assert.deepEqual(
    [await sourceOf(reader), await inputsOf(reader), await columnsOf(reader)],
    [source, inputs, results],
  );
  await settled(reader, () => reader.goto(new URL(fragmentOf(SAXPY, { 'saxpy:a': MARKUP }), reader.url()).href));
  assert.equal((await inputsOf(reader)).a, MARKUP);
  assert.equal(await reader.locator('main img[src=x]').count(), 0);

  await page.goto(link.slice(0, -6));
  await showing(page, '#notice', 'damaged or cut short');
  assert.equal((await sourceOf(page)).replaceAll(' ', ''), source.replaceAll(' ', ''));
});

test('a link of format 1 opens whole, and runs as it did', async (t) => {
  const page = await openSite(t, `playground.html${FORMAT_1.fragment}`);
  await page.waitForFunction(() => document.getElementById('results').dataset.frames > 2);
  await page.click('#pause');
  assert.equal(await sourceOf(page), FORMAT_1.source);
  assert.deepEqual(await pixelAt(page, 639, 399), [100, 0, 0, 255]);
  assert.deepEqual(await pixelAt(page, 5, 7), [0, 200, 0, 255]);
  assert.deepEqual(await pixelAt(page, 5, 8), [0, 0, 0, 255]);
});
