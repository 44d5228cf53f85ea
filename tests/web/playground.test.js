import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DEVICES } from '../support/devices.js';
import { drawn, openSite, picture } from './site-page.js';

const MARKUP = '<img src=x onerror=alert(1)>';

const kernel = (statement) =>
  `kernel void k(global uchar4 *pixels, int width) {\nint i = get_global_id(1) * width + get_global_id(0);\n${statement}\n}`;

async function type(page, text) {
  await page.click('.cm-content');
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}

const showing = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();
const markedLine = (page) => page.locator('.cm-line:has(.cm-lintRange-error)').textContent();

for (const device of DEVICES) {
  const open = async (t) => {
    const page = await openSite(t, `playground.html?device=${device}`, { viewport: { width: 1400, height: 950 } });
    await drawn(page, device);
    return page;
  };

  test(`the playground draws what is typed, and marks errors (${device})`, async (t) => {
    const page = await open(t);
    await type(page, kernel('/* grün, 绿色 */ pixels[i] = green;'));
    assert.equal(await page.textContent('.cm-lintRange-error'), 'green');
    await showing(page, '#output', /:3:\d+: error: .*'green'/);

    await drawn(page, device, 1, () =>
      type(page, kernel(`pixels[i] = (uchar4)(0, 200, 0, 255); if (!i) printf("${MARKUP}");`)),
    );
    assert.deepEqual((await picture(page)).at(0.5, 0.5), [0, 200, 0]);
    assert.equal(await page.locator('.cm-lintRange-error').count(), 0);
    assert.ok((await page.textContent('#output')).startsWith(MARKUP));
    assert.match(await page.textContent('#build-time'), / ms$/);

    await type(page, kernel('pixels[i + 1] = 0;'));
    assert.equal(await markedLine(page), 'pixels[i + 1] = 0;');
  });

  test(`every example of the playground draws (${device})`, async (t) => {
    const page = await open(t);
    await page.click('#pause');
    const names = await page.locator('#examples option:not([hidden])').allTextContents();
    const withBug = names.pop();
    for (const name of names) {
      // A failure ends the frames, so that the next one is the example's.
      await page.selectOption('#examples', withBug);
      await showing(page, '#output', /reads 4 bytes at offset 16 of .*PALETTE/);
      assert.match(await markedLine(page), /PALETTE\[ring % 5]/);
      await drawn(page, device, 1, () => page.selectOption('#examples', name));
      assert.ok(new Set((await picture(page)).pixels.map(String)).size > 8, name);
      assert.doesNotMatch(await page.textContent('#output'), /error|warning/, name);
    }
  });
}

test('the tabs show the generated code', async (t) => {
  const page = await openSite(t, 'playground.html?device=cpu', { viewport: { width: 1400, height: 950 } });
  await drawn(page, 'cpu');
  await page.click('role=tab[name="WGSL"]');
  await showing(page, '#wgsl', '@compute');
  await page.keyboard.press('ArrowLeft');
  await showing(page, '#wasm', 'f32x4.');
});

test('the profile is shown beside the code', async (t) => {
  const page = await openSite(t, 'playground.html?device=cpu', { viewport: { width: 1400, height: 950 } });
  await type(page, kernel('if (i % 2)\npixels[i] = 255;'));
  await page.check('#profile');
  await showing(page, '.profile-gutter', /128K +50%/);
});

test('an edit stops an endless kernel, and the next one runs', async (t) => {
  const page = await openSite(t, 'playground.html?device=cpu');
  await drawn(page, 'cpu');
  await type(page, kernel('while (((volatile global uchar *)pixels)[4 * i] != 7) {}'));
  await showing(page, '#frame-note', 'Still running');
  await drawn(page, 'cpu', 1, () => type(page, kernel('pixels[i] = (uchar4)(200, 0, 0, 255);')));
  assert.deepEqual((await picture(page)).at(0.5, 0.5), [200, 0, 0]);
});

test('after an unchecked kernel has trapped, the next one gets a new context', async (t) => {
  const page = await openSite(t, 'playground.html?device=cpu');
  await page.uncheck('#check');
  await type(page, kernel('pixels[i + 0x30000000] = 0;'));
  await page.waitForSelector('#output.failed');
  const oldCanvas = await page.$('#canvas');
  await type(page, kernel('pixels[i] = (uchar4)(0, 0, 200, 255);'));
  await page.waitForSelector('#output:empty');
  await drawn(page, 'cpu');
  assert.deepEqual((await picture(page)).at(0.5, 0.5), [0, 0, 200]);
  assert.equal(await oldCanvas.evaluate((canvas) => canvas.isConnected), false);
});

test('reloading keeps what was typed', async (t) => {
  const page = await openSite(t, 'playground.html?device=cpu');
  await type(page, '#error mine');
  await showing(page, '#output', 'mine');
  await page.reload();
  await showing(page, '#output', 'mine');
  assert.equal(await page.textContent('.cm-content'), '#error mine');
});

test('a link carries the kernel, as text', async (t) => {
  const page = await openSite(t, 'playground.html?device=cpu');
  const source = `// größe ${MARKUP}\n#error ${MARKUP}`;
  await type(page, source);
  await page.click('#share');
  await page.waitForURL(/#code=/);
  const link = page.url();

  await page.goto('about:blank');
  await page.goto(link);
  await showing(page, '#output', MARKUP);
  assert.deepEqual(await page.locator('.cm-line').allTextContents(), source.split('\n'));
  assert.equal(await page.locator('main img[src=x]').count(), 0);

  await page.goto(link.slice(0, -6));
  await showing(page, '#notice', 'damaged or cut short');
});
