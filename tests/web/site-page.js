import assert from 'node:assert/strict';
import { join } from 'node:path';
import { openPage, serve } from '../support/browser.js';
import { inPackage, outputFolder } from '../support/paths.js';

// Served from a sub-folder, as many static hosts do.
const root = `${await serve(inPackage('build'))}site/`;
const rootWithoutHeaders = `${await serve(inPackage('build'), {})}site/`;

/** Opens a page of the site. When the test ends it must have had no error, and leaves a screenshot. */
export async function openSite(t, path, { isolated = true, ...options } = {}) {
  const page = await openPage((isolated ? root : rootWithoutHeaders) + path, {
    viewport: { width: 1200, height: 900 },
    ...options,
  });
  t.after(async () => {
    await page.screenshot({ path: join(outputFolder('site'), `${t.name.replace(/\W+/g, '-')}.png`) });
    await page.close();
    assert.deepEqual(page.problems, []);
  });
  return page;
}

/** Does the action, and waits until the device has drawn that many frames more. */
export async function drawn(page, device, count = 1, action = undefined) {
  const before = action ? Number(await page.getAttribute('#canvas', 'data-frames')) : 0;
  await action?.();
  const isDone = ([device, frames]) => {
    const { dataset } = document.getElementById('canvas');
    return !document.getElementById('notice').hidden || (dataset.device === device && dataset.frames >= frames);
  };
  await page.waitForFunction(isDone, [device, before + count]);
  assert.equal(await page.textContent('#notice'), '');
}

/** Asserts that no frame is drawn, once the one in hand is done, for all that the action does. */
export async function assertStill(page, action, selector = '#canvas') {
  const frames = async () => {
    await page.evaluate(async () => {
      for (let i = 0; i < 5; i++) await new Promise(requestAnimationFrame);
    });
    return page.getAttribute(`${selector}[aria-busy=false]`, 'data-frames');
  };
  const before = await frames();
  await action();
  assert.equal(await frames(), before);
}

/** Moves the pointer across the canvas, to fractions of its size. */
export async function hover(page, ...points) {
  const { x, y, width, height } = await page.locator('#canvas').boundingBox();
  for (const [across, down] of points) await page.mouse.move(x + across * width, y + down * height);
}

export const showing = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();

export const brightness = ([r, g, b]) => r + g + b;

/** What the visitor sees of the canvas, on a grid of 160 by 100. `at` takes fractions, and gives [r, g, b]. */
export async function picture(page) {
  const png = (await page.locator('#canvas').screenshot()).toString('base64');
  const json = await page.evaluate(async (png) => {
    const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))]));
    const grid = new OffscreenCanvas(160, 100).getContext('2d');
    grid.drawImage(bitmap, 0, 0, 160, 100);
    return JSON.stringify([...grid.getImageData(0, 0, 160, 100).data]);
  }, png);
  const bytes = JSON.parse(json);
  const pixels = Array.from({ length: 160 * 100 }, (_, i) => bytes.slice(4 * i, 4 * i + 3));
  return { pixels, at: (x, y) => pixels[Math.floor(100 * y) * 160 + Math.floor(160 * x)] };
}

/** The mean difference of a channel between two pictures. */
export function difference(a, b) {
  const [first, second] = [a.pixels.flat(), b.pixels.flat()];
  return first.reduce((sum, value, i) => sum + Math.abs(value - second[i]), 0) / first.length;
}
