// The playground's running: errors, stopping, recovery, comparing, and the examples.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DEVICES } from '../support/devices.js';
import {
  columnsOf,
  ENDED,
  inputsOf,
  openPlayground,
  paste,
  pixelAt,
  ran,
  rowsOf,
  SAXPY,
  setInputs,
  settled,
} from './playground-page.js';
import { assertStill, hover, showing } from './site-page.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const ENDLESS = 'kernel void k(volatile global int *flag) { while (flag[get_global_id(0)] != -7) {} }';

const drawing = (statement) =>
  `kernel void k(global uchar4 *pixels, int width) {\nint i = get_global_id(1) * width + get_global_id(0);\n${statement}\n}`;

const markedLine = (page) => page.locator('.cm-line:has(.cm-lintRange-error)').textContent();
const sum = (numbers) => numbers.reduce((a, b) => a + b);

async function assertSaxpyRuns(page, device) {
  await ran(page, device, () => paste(page, SAXPY));
  const { x, y, 'y before': before } = await columnsOf(page);
  assert.deepEqual(
    y,
    x.map((value, i) => 2 * value + before[i]),
  );
}

for (const device of DEVICES) {
  test(`the playground draws what is typed, and a failure is marked and in view (${device})`, async (t) => {
    const page = await openPlayground(t, device);
    await settled(page, () => paste(page, drawing('/* grün, 绿色 */ pixels[i] = green;')));
    assert.equal(await page.textContent('.cm-lintRange-error'), 'green');
    assert.match(await page.textContent('#output'), /:3:\d+: error: .*'green'/);

    const log = await ran(page, device, () =>
      paste(page, drawing(`pixels[i] = (uchar4)(0, 200, 0, 255); if (!i) printf("${MARKUP}");`)),
    );
    assert.equal(log, MARKUP);
    assert.deepEqual(await pixelAt(page, 639, 399), [0, 200, 0, 255]);
    assert.equal(await page.locator('.cm-lintRange-error').count(), 0);
    assert.match(await page.textContent('#build-time'), / ms$/);

    await settled(page, () => paste(page, drawing('pixels[i + 1] = 0;')));
    assert.equal(await markedLine(page), 'pixels[i + 1] = 0;');
    assert.match(await page.textContent('#status:visible'), /Line 3: .* writes 4 bytes at offset 1024000/);
    assert.ok((await page.locator('#canvas').evaluate((canvas) => getComputedStyle(canvas).opacity)) < 0.5);
    const { y, height } = await page.locator('#output').boundingBox();
    assert.ok(height > 100 && y + height <= 650, `the log is from ${y} to ${y + height}`);
  });

  test(`the classic examples compute what they say (${device})`, async (t) => {
    const page = await openPlayground(t, device);
    const choose = async (name) =>
      assert.equal(await ran(page, device, () => page.selectOption('#sketches', name)), '');
    await choose('Vector sum');
    (await columnsOf(page)).sum.forEach((value, i) => assert.equal(value, 1001 * i));

    await choose('Reduction');
    assert.equal(sum((await columnsOf(page)).sums), (1023 * 1024) / 2);

    await choose('Histogram');
    assert.equal((await page.getAttribute('#plot:visible path', 'd')).match(/z/g).length, 256);
    await ran(page, device, () => setInputs(page, { '@global': '512', values: 'i % 4 * 5' }));
    await page.click('text="Numbers"');
    (await columnsOf(page)).bins.forEach((count, bin) => assert.equal(count, bin % 5 ? 0 : (64 * 512) / 4));

    await choose('Tiled matrix product');
    for (const kernel of ['tiled', 'plain']) {
      await ran(page, device, () => setInputs(page, { '@kernel': kernel }));
      await ran(page, device, () => setInputs(page, { '@global': '32, 32', a: 'x + y', b: 'x - 2 * y' }));
      const [, ...c] = await rowsOf(page);
      const dot = (x, y) => sum(Array.from({ length: 32 }, (_, k) => (k + y) * (x - 2 * k)));
      c.forEach((row, y) => row.forEach((value, x) => assert.equal(Number(value), dot(x, y))));
    }

    await choose('Particles, as structs');
    const particles = await columnsOf(page);
    particles['.position.x'].forEach((x, i) => assert.ok(Math.abs(x - 3 * (8 - i / 8)) < 0.01, `${x} at ${i}`));
    assert.equal(particles['.bounces'].at(-1), 1);
  });

  test(`the other examples draw, and nothing runs without a cause (${device})`, async (t) => {
    const page = await openPlayground(t, device);
    const across = () => hover(page, [0.3, 0.3], [0.4, 0.6]);
    for (const name of ['Blurring an image', 'Ripples', 'Ray marching', 'Julia set', 'printf']) {
      const log = await ran(page, device, () => page.selectOption('#sketches', name));
      if (name === 'Ripples') await page.click('#pause');
      const colours = await page.locator('#canvas:visible').evaluate((canvas) => {
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        return new Set(new Uint32Array(data.buffer)).size;
      });
      assert.ok(colours > 50, `${name} has ${colours} colours`);
      assert.doesNotMatch(log, /error|warning/, name);
      if (name === 'Ripples' || name === 'printf') await assertStill(page, across, '#results');
      if (name !== 'Julia set') continue;
      const frames = await page.getAttribute('#results', 'data-frames');
      await across();
      await page.waitForSelector(`#results:not([data-frames="${frames}"])`);
    }
    assert.match(
      await settled(page, () => page.selectOption('#sketches', 'A bug to find')),
      /reads 4 bytes at offset 16 of .*PALETTE/,
    );
    assert.match(await markedLine(page), /PALETTE\[ring % 5]/);
  });
}

for (const [device, isolated] of [
  ['cpu', true],
  ['cpu', false],
  ['gpu', true],
  ['gpu', false],
]) {
  test(`Stop ends an endless kernel, and so does an edit (${device}${isolated ? '' : ', without isolation'})`, async (t) => {
    const page = await openPlayground(t, device, { isolated });
    assert.equal(await page.evaluate('crossOriginIsolated'), isolated);
    const waiting = device === 'gpu' ? 'Still running on the CPU, which tries it first' : 'Still running on the CPU.';
    await paste(page, ENDLESS);
    await showing(page, '#status', waiting);
    await page.click('#stop');
    assert.equal(await page.textContent('#status-text'), 'Stopped.');
    await page.click('#run');
    await showing(page, '#status', waiting);
    await assertSaxpyRuns(page, device);
  });
}

test('Stop ends a long launch that the GPU has begun', async (t) => {
  const page = await openPlayground(t, 'gpu');
  await ran(page, 'gpu', () =>
    paste(
      page,
      'kernel void k(global uint *out) { uint x = get_global_id(0); for (int i = 0; i < 99; i++) x = x * x + 1; if (x == 3) *out = x; }',
    ),
  );
  await setInputs(page, { '@global': '2 ** 31, 1024', 'out@length': '1' });
  await page.click('#skip');
  await showing(page, '#status', 'Still running on the GPU');
  await page.click('#stop');
  assert.match(await page.textContent('#status-text'), /^Stopped\. The GPU ends the part/);
  await assertSaxpyRuns(page, 'gpu');
});

test('the playground recovers from unchecked stores outside a buffer', async (t) => {
  const page = await openPlayground(t, 'cpu');
  await ran(page, 'cpu', () => page.uncheck('#check'));
  for (const index of ['i - width', 'i + 0x30000000', '-i']) {
    // It may end in any way, or not at all.
    await settled(
      page,
      () => paste(page, drawing(`pixels[${index}] = 255;`)),
      `${ENDED}, #results:has(#status:not([hidden]))`,
    );
    await ran(page, 'cpu', () => paste(page, drawing('pixels[i] = (uchar4)(0, 0, 200, 255);')));
    assert.deepEqual(await pixelAt(page, 0, 0), [0, 0, 200, 255]);
  }
});

test('a race is reported, and the kernel runs without checks on request', async (t) => {
  const page = await openPlayground(t, 'cpu');
  const racy =
    'kernel void k(global int *out) { local int t[64]; int i = get_local_id(0); t[i] = i; out[i] = t[63 - i]; }';
  assert.match(await settled(page, () => paste(page, racy)), /a data race/);
  await ran(page, 'cpu', () => page.click('#uncheck'));
});

test('the two devices are compared in time and results', async (t) => {
  const page = await openPlayground(t, 'cpu');
  await page.click('role=tab[name="Compare"]');
  await showing(page, '#compare', 'y: all 1,024 numbers are the same');
  assert.deepEqual(await page.locator('#compare th').allTextContents(), ['CPU', 'GPU']);
  for (const time of await page.locator('#compare .time').allTextContents()) assert.match(time, /^[\d.]+ ms$/);
  // Only the CPU device has 64-bit atomics.
  await paste(
    page,
    'kernel void k(global int *x) {\nx[get_global_id(0)] = 1;\n#ifdef cl_khr_int64_base_atomics\nif (get_global_id(0) == 5) x[5] = 4;\n#endif\n}',
  );
  await showing(page, '#compare', 'x: 1 of 1,024 numbers differ, by at most 3: x[5] is 4 on the CPU and 1 on the GPU');
});

test('the tabs show the code of the chosen kernel, and the profile is beside the source', async (t) => {
  const page = await openPlayground(t, 'cpu');
  await ran(page, 'cpu', () => paste(page, `${drawing('if (i % 2)\npixels[i] = 255;')}\n${SAXPY}`));
  await page.check('#profile');
  await showing(page, '.profile-gutter', /128K +50%/);
  await page.click('role=tab[name="WGSL"]');
  await showing(page, '#wgsl', '@compute');
  await page.keyboard.press('ArrowLeft');
  await page.selectOption('[name="@kernel"]', 'saxpy');
  await showing(page, '#wasm', /saxpy[^]*f32x4\./);
  assert.equal((await inputsOf(page)).a, '2');
});
