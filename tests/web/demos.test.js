import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { DEVICES } from '../support/devices.js';
import { inPackage } from '../support/paths.js';
import { assertStill, brightness, difference, drawn, hover, openSite, picture, showing } from './site-page.js';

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
  await hover(page, from);
  await page.mouse.down();
  await hover(page, to);
  await page.mouse.up();
}

for (const device of DEVICES) {
  const open = (t, name) => openSite(t, `${name}.html?device=${device}`);

  test(`Mandelbrot pans and zooms (${device})`, async (t) => {
    const page = await open(t, 'index');
    await drawn(page, device);
    assert.match(await page.textContent('#frame-time'), /^[\d.]+ ms$/);
    assertMandelbrot(await picture(page), { x: -0.65, y: 0, span: 3.9 });
    await page.keyboard.press('+');
    await showing(page, '#frame-note', 'zoom 1.5');
    await drawn(page, device, 1, () => drag(page, [0.5, 0.5], [0.25, 0.7]));
    assertMandelbrot(await picture(page), { x: -0.65 + 2.6 / 4, y: 2.6 / 8, span: 2.6 });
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
    await assertStill(page, () => hover(page, [0.2, 0.2], [0.4, 0.4]));
    // Turning them there and back lets no time pass.
    const turnAround = async () => {
      await drawn(page, device, 1, () => drag(page, [0.5, 0.5], [0.75, 0.5]));
      await drawn(page, device, 1, () => drag(page, [0.75, 0.5], [0.5, 0.5]));
      return picture(page);
    };
    assert.ok(difference(await turnAround(), await turnAround()) < 0.005);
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
    await drawn(page, device, 3);
    await page.click('#pause');
    await assertStill(page, () => hover(page, [0.13, 0.2], [0.14, 0.2], [0.15, 0.2]));
    assert.ok(brightness((await picture(page)).at(0.15, 0.2)) < 40);
    // One frame for each move, so that the dye has no time to drift.
    const { x, y, width, height } = await page.locator('#canvas').boundingBox();
    const stir = async ([clientX, clientY]) => {
      const [pause, canvas] = ['pause', 'canvas'].map((id) => document.getElementById(id));
      pause.click();
      canvas.dispatchEvent(new PointerEvent('pointermove', { clientX, clientY }));
      await new Promise((resolve) => new MutationObserver(resolve).observe(canvas, { attributeFilter: ['aria-busy'] }));
      pause.click();
    };
    for (const along of [0.13, 0.14, 0.15])
      await drawn(page, device, 1, () => page.evaluate(stir, [x + along * width, y + 0.2 * height]));
    assert.ok(brightness((await picture(page)).at(0.15, 0.2)) > 120);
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

test('the device, the view and the settings outlast a change of device or page', async (t) => {
  const page = await openSite(t, 'index.html?device=cpu');
  await drawn(page, 'cpu');
  await page.click('text=Seahorses');
  await page.click('nav >> text=Filters');
  await drawn(page, 'cpu');
  await page.selectOption('select', 'swirl');
  await page.fill('[type=range]', '0.25');
  const settings = () => Promise.all([page.inputValue('select'), page.inputValue('[type=range]')]);
  await page.click('text="GPU"');
  await drawn(page, 'gpu');
  assert.deepEqual(await settings(), ['swirl', '0.25']);
  await page.goBack();
  await drawn(page, 'gpu');
  assert.match(await page.textContent('#frame-note'), /zoom 4.3e\+2/);
  await page.click('nav >> text=Filters');
  await drawn(page, 'gpu');
  assert.deepEqual(await settings(), ['swirl', '0.25']);
});

test('the C page shows the output of the device that it names, also after Back and Forward', async (t) => {
  const page = await openSite(t, 'benchmark.html');
  await page.click('nav >> text=C program');
  const program = page.frameLocator('#program');
  await showing(program, '#output', 'Device: WebAssembly');
  await page.click('text="GPU"');
  await showing(program, '#output', 'Device: WebGPU');
  await page.goBack();
  await showing(page, 'h1', 'Benchmark');
  await page.goForward();
  await showing(program, '#output', 'Device: WebGPU');
  assert.ok(await page.isChecked('#device-gpu'));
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
    if (name === 'playground') await page.click('#pause');
    else if (name !== 'benchmark') await drawn(page, 'cpu');
    assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 360);
  });
}

test('the C page is readable at 320 pixels', async (t) => {
  const page = await openSite(t, 'c-program.html', { viewport: { width: 320, height: 640 } });
  const program = page.frameLocator('#program');
  await showing(program, '#status', 'Exited');
  const { size, rows } = await program.locator('#output').evaluate((output) => {
    const { fontSize, lineHeight } = getComputedStyle(output);
    return { size: parseFloat(fontSize), rows: Math.round(output.clientHeight / parseFloat(lineHeight)) };
  });
  assert.ok(size >= 12, `${size} px`);
  assert.equal(rows, 14);
  assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 320);
});

test('a phone on its side has room to scroll around the picture', async (t) => {
  const page = await openSite(t, 'index.html', { viewport: { width: 740, height: 340 } });
  await drawn(page, 'cpu');
  const { width, height } = await page.locator('#canvas').boundingBox();
  assert.ok(width < 0.7 * 740 && height < 0.7 * 340, `${width} by ${height}`);
});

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
