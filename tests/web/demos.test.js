import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { DEVICES } from '../support/devices.js';
import { inPackage } from '../support/paths.js';
import { difference, drawn, openSite, picture } from './site-page.js';

const brightness = ([r, g, b]) => r + g + b;

function escapeSteps(cr, ci) {
  let steps = 0;
  for (let [r, i] = [0, 0]; steps < 500 && r * r + i * i < 4; steps++) [r, i] = [r * r - i * i + cr, 2 * r * i + ci];
  return steps;
}

function withSteps({ pixels }, { x, y, span }) {
  return pixels.map((pixel, i) => ({
    light: brightness(pixel),
    steps: escapeSteps(x + (((i % 160) - 79.5) * span) / 160, y + ((49.5 - Math.floor(i / 160)) * span) / 160),
  }));
}

/** Scaling the picture blurs the edges. */
function assertMostly(points, holds) {
  const count = points.filter(({ light }) => holds(light)).length;
  assert.ok(points.length > 200 && count > 0.9 * points.length, `${holds} for ${count} of ${points.length}`);
}

/** Well inside the set the picture is dark, and a few steps outside it is bright. */
function assertMandelbrot(shown, view) {
  const points = withSteps(shown, view);
  const inside = points.filter(({ steps }) => steps === 500);
  const outside = points.filter(({ steps }) => steps > 8 && steps < 20);
  assertMostly(inside, (light) => light < 40);
  assertMostly(outside, (light) => light > 60);
}

async function drag(page, from, to) {
  const { x, y, width, height } = await page.locator('#canvas').boundingBox();
  await page.mouse.move(x + from[0] * width, y + from[1] * height);
  await page.mouse.down();
  await page.mouse.move(x + to[0] * width, y + to[1] * height);
  await page.mouse.up();
}

/** A red picture whose right half is blue. */
async function dropPicture(page) {
  const dataTransfer = await page.evaluateHandle(async () => {
    const pen = new OffscreenCanvas(160, 100).getContext('2d');
    Object.assign(pen, { fillStyle: '#f00' }).fillRect(0, 0, 80, 100);
    Object.assign(pen, { fillStyle: '#00f' }).fillRect(80, 0, 80, 100);
    const transfer = new DataTransfer();
    transfer.items.add(new File([await pen.canvas.convertToBlob()], 'halves.png'));
    return transfer;
  });
  await page.dispatchEvent('#canvas', 'drop', { dataTransfer });
}

for (const device of DEVICES) {
  const open = (t, name) => openSite(t, `${name}.html?device=${device}`);

  test(`Mandelbrot pans and zooms (${device})`, async (t) => {
    const page = await open(t, 'index');
    await drawn(page, device);
    assert.match(await page.textContent('#frame-time'), /^[\d.]+ ms$/);
    assertMandelbrot(await picture(page), { x: -0.65, y: 0, span: 3.9 });
    await drawn(page, device, 1, () => drag(page, [0.5, 0.5], [0.25, 0.7]));
    await drawn(page, device, 1, () => page.press('#canvas', '+'));
    await page.locator('#frame-note', { hasText: 'zoom 1.5' }).waitFor();
    assertMandelbrot(await picture(page), { x: -0.65 + 3.9 / 4, y: 3.9 / 8, span: 2.6 });
  });

  test(`Mandelbrot keeps its detail in a deep zoom (${device})`, async (t) => {
    const page = await open(t, 'index');
    await drawn(page, device);
    await drawn(page, device, 1, () => page.click('text=Deep zoom'));
    assert.match(await page.textContent('#frame-note'), /double/);
    // With floats, every pixel would be the same point. Here the slower a point escapes, the brighter it is.
    const points = withSteps(await picture(page), { x: -0.5622026215230372, y: 0.6428171490727752, span: 4e-9 });
    const [quick, slow] = [points.filter(({ steps }) => steps < 150), points.filter(({ steps }) => steps > 180)];
    assertMostly(quick, (light) => light < 200);
    assertMostly(slow, (light) => light > 250);
  });

  test(`two galaxies move (${device})`, async (t) => {
    const page = await open(t, 'n-body');
    await drawn(page, device, 3);
    await page.click('#pause');
    const start = await picture(page);
    const half = (side) => start.pixels.filter((_, i) => i % 160 >= 80 === side);
    assert.ok(half(false).filter(([r, , b]) => r > b + 20).length > 100, 'the left one is orange');
    assert.ok(half(true).filter(([r, , b]) => b > r + 20).length > 100, 'the right one is blue');
    await drawn(page, device, 8, () => page.click('#pause'));
    await page.click('#pause');
    assert.ok(difference(start, await picture(page)) > 0.3);
  });

  test(`the path tracer shows its scene (${device})`, async (t) => {
    const page = await open(t, 'path-tracer');
    await drawn(page, device, 6);
    await page.click('#pause');
    const { at, pixels } = await picture(page);
    const [r, g, b] = at(0.77, 0.42);
    assert.ok(g > r + 20 && b > r + 20, `the matte sphere is teal, not ${[r, g, b]}`);
    assert.ok(pixels.filter(([r, g, b]) => r > 120 && r > 1.8 * g && r > 1.8 * b).length > 20, 'a small one is red');
  });

  test(`the fluid follows the pointer (${device})`, async (t) => {
    const page = await open(t, 'fluid');
    await drawn(page, device, 12);
    await page.click('#pause');
    assert.ok(brightness((await picture(page)).at(0.15, 0.2)) < 40);
    const { x, y, width, height } = await page.locator('#canvas').boundingBox();
    for (const along of [0.13, 0.14, 0.15])
      await drawn(page, device, 1, () => page.mouse.move(x + along * width, y + 0.2 * height));
    assert.ok(brightness((await picture(page)).at(0.15, 0.2)) > 120);
  });

  test(`each filter works on a dropped picture (${device})`, async (t) => {
    const page = await open(t, 'filters');
    await drawn(page, device);
    await drawn(page, device, 1, () => dropPicture(page));
    const filtered = async (name) => (
      await drawn(page, device, 1, () => page.selectOption('select', name)),
      picture(page)
    );
    const painted = await filtered('paint');
    assert.deepEqual(
      [painted.at(0.47, 0.5), painted.at(0.53, 0.5)],
      [
        [255, 0, 0],
        [0, 0, 255],
      ],
    );
    const edges = await filtered('edges');
    assert.ok(brightness(edges.at(0.25, 0.5)) === 0 && brightness(edges.at(0.5, 0.5)) > 300);
    const [r, , b] = (await filtered('defocus')).at(0.48, 0.5);
    assert.ok(r > b && b > 60, `red and blue mix, but not to ${r} and ${b}`);
    assert.ok(difference(painted, await filtered('swirl')) > 3);
  });

  test(`the C program runs (${device})`, async (t) => {
    const program = (await open(t, 'c-program')).frameLocator('#program');
    assert.equal(await program.locator('#status', { hasNotText: 'Running' }).textContent(), 'Exited with code 0.');
    const [title, ...rows] = (await program.locator('#output').textContent()).trimEnd().split('\n');
    assert.match(title, device === 'gpu' ? /^Device: WebGPU/ : /^Device: WebAssembly/);
    assert.deepEqual([rows[0].length, rows.length], [60, 13]);
    for (const [y, row] of rows.entries()) {
      for (const [x, shade] of [...row].entries()) {
        // In between, rounding decides on which side of the edge a point falls.
        const steps = escapeSteps(((x + 0.5) / 60) * 2.8 - 2.1, ((y + 0.5) / 13) * 2.2 - 1.1);
        if (steps < 50 || steps === 500) assert.equal(shade === '#', steps === 500, `column ${x} of row ${y}`);
      }
    }
  });
}

test('the switch works by keyboard, and both devices draw the same', async (t) => {
  const page = await openSite(t, '?device=cpu');
  await drawn(page, 'cpu');
  const onCpu = await picture(page);
  await page.press('#device-cpu', 'ArrowRight');
  await drawn(page, 'gpu');
  assert.ok(difference(onCpu, await picture(page)) < 3);
});

async function assertFallsBack(page, reason) {
  assert.match(await page.textContent('#notice:visible'), reason);
  await page.waitForSelector('#device-cpu:checked');
}

test('without WebGPU a page says so, and uses the CPU', async (t) => {
  const page = await openSite(t, 'index.html?device=gpu', { initScript: () => delete Navigator.prototype.gpu });
  await page.waitForSelector('canvas[data-device=cpu][data-frames="1"]');
  await assertFallsBack(page, /no GPU device.*WebGPU/);
  await page.goto(new URL('c-program.html?device=gpu', page.url()).href);
  await assertFallsBack(page, /no WebGPU adapter/);
  await page.frameLocator('#program').locator('text=Exited with code 0').waitFor();
});

test('when the GPU is lost a page says so, and uses the CPU', async (t) => {
  const initScript = () => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (options) {
      return (window.device = await requestDevice.call(this, options));
    };
  };
  const page = await openSite(t, 'index.html?device=gpu', { initScript });
  await drawn(page, 'gpu');
  await page.evaluate('device.destroy()');
  await page.waitForSelector('canvas[data-device=cpu][data-frames="1"]');
  await assertFallsBack(page, /the GPU was lost/);
});

for (const name of ['index', 'filters', 'playground', 'benchmark']) {
  test(`${name} fits a phone`, async (t) => {
    const page = await openSite(t, `${name}.html`, { viewport: { width: 360, height: 780 } });
    if (name !== 'benchmark') await drawn(page, 'cpu');
    assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 360);
  });
}

test('the benchmark times every device, with right results', async (t) => {
  const page = await openSite(t, 'benchmark.html');
  await page.click('#run');
  await page.waitForSelector('text=Run again');
  const factors = await page.locator('.factor').allTextContents();
  assert.equal(factors.filter((text) => /^\d+\.\d×$/.test(text)).length, 16, await page.textContent('main'));
});

test('the script behind npm start prints the URL of the demos', async (t) => {
  const server = spawn(process.execPath, ['--import=tsx', 'scripts/start.ts'], {
    cwd: inPackage(),
    env: { ...process.env, PORT: '0' },
  });
  t.after(() => server.kill());
  const [url] = /http:\S+/.exec(await once(server.stdout, 'data'));
  assert.match(await (await fetch(url)).text(), /<title>Mandelbrot/);
});
