import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DEVICES } from '../support/devices.js';
import { assertStill, brightness, difference, drawn, openSite, picture, showing } from './site-page.js';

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

const svg = (name, body, size = '') => ({
  name,
  mimeType: 'image/svg+xml',
  buffer: Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 10" ${size}>${body}</svg>`),
});

/** Of 160 by 100 pixels, with a square in the middle of transparency. */
async function png(page, name, fillStyle) {
  const bytes = await page.evaluate(async (fillStyle) => {
    const pen = new OffscreenCanvas(160, 100).getContext('2d');
    Object.assign(pen, { fillStyle }).fillRect(60, 30, 40, 40);
    return [...new Uint8Array(await (await pen.canvas.convertToBlob()).arrayBuffer())];
  }, fillStyle);
  return { name, mimeType: 'image/png', buffer: Buffer.from(bytes) };
}

/** Stands in for the camera with a canvas, whose colour is `window.colour`. */
function mockCamera() {
  navigator.mediaDevices.getUserMedia = async () => {
    const pen = Object.assign(document.createElement('canvas'), { width: 80, height: 50 }).getContext('2d');
    setInterval(() => Object.assign(pen, { fillStyle: window.colour ?? '#0f0' }).fillRect(0, 0, 80, 50), 50);
    return (window.stream = pen.canvas.captureStream());
  };
}

/** A video file of the mock camera's picture. */
async function record(page) {
  const bytes = await page.evaluate(async () => {
    const recorder = new MediaRecorder(await navigator.mediaDevices.getUserMedia(), { mimeType: 'video/webm' });
    const chunks = [];
    recorder.ondataavailable = ({ data }) =>
      data.size && chunks.push(data) === 4 && recorder.state === 'recording' && recorder.stop();
    recorder.start(100);
    await new Promise((resolve) => (recorder.onstop = resolve));
    return [...new Uint8Array(await new Blob(chunks).arrayBuffer())];
  });
  return { name: 'green.webm', mimeType: 'video/webm', buffer: Buffer.from(bytes) };
}

/** Waits for the middle of the picture to have a channel that outshines the others. */
async function turns(page, channel) {
  for (let tries = 0; ; tries++) {
    const middle = (await picture(page)).at(0.5, 0.5);
    if (2 * middle[channel] > brightness(middle) + 150) return;
    assert.ok(tries < 30, `the middle stays ${middle}`);
  }
}

for (const device of DEVICES) {
  async function openUnfiltered(t, initScript) {
    const page = await openSite(t, `filters.html?device=${device}`, { initScript });
    await drawn(page, device);
    await drawn(page, device, 1, () => page.selectOption('select', 'none'));
    return page;
  }
  const choose = (page, file) => drawn(page, device, 1, () => page.setInputFiles('[type=file]', file));

  test(`each filter works on a dropped picture (${device})`, async (t) => {
    const page = await openUnfiltered(t);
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

  test(`any picture shows, and the last one chosen wins (${device})`, async (t) => {
    // A large picture, as far as the page can tell: it is decoded when the test says so.
    const page = await openUnfiltered(t, () => {
      const { decode } = HTMLImageElement.prototype;
      HTMLImageElement.prototype.decode = async function () {
        await decode.call(this);
        if (this.naturalWidth === 1600) await new Promise((resolve) => (window.finishDecoding = resolve));
      };
    });
    for (const colour of ['#000', '#fff']) {
      await choose(page, await png(page, 'logo.png', colour));
      const { at } = await picture(page);
      assert.ok(Math.abs(brightness(at(0.5, 0.5)) - brightness(at(0.1, 0.1))) > 250, `a logo in ${colour} shows`);
    }
    await choose(page, svg('blue.svg', '<circle cx="8" cy="5" r="3" fill="#00f"/>'));
    await turns(page, 2);

    await page.setInputFiles('[type=file]', svg('large.svg', '<rect width="16" height="10"/>', 'width="1600"'));
    await page.waitForFunction('window.finishDecoding');
    await choose(page, await png(page, 'small.png', '#f00'));
    await assertStill(page, () => page.evaluate('finishDecoding()'));
    await turns(page, 0);
    // A browser tells of a chosen file only if it is not the one that the input holds.
    assert.equal(await page.inputValue('[type=file]'), '');

    await page.setInputFiles('[type=file]', { name: 'notes.png', mimeType: 'image/png', buffer: Buffer.from('text') });
    await showing(page, '#notice', 'notes.png could not be opened');
  });

  test(`a video file and the camera play through the filters (${device})`, async (t) => {
    const page = await openUnfiltered(t, mockCamera);
    await choose(page, await record(page));
    await drawn(page, device, 3, () => page.selectOption('select', 'swirl'));
    await turns(page, 1);

    await page.evaluate('colour = "#00f"');
    await page.click('text="Camera"');
    await turns(page, 2);
    await page.click('#pause');
    await assertStill(page, () => page.evaluate('colour = "#f00"'));
    await page.click('#pause');
    await turns(page, 0);
    await page.click('text="Camera"');
    await page.waitForSelector('#pause', { state: 'hidden' });
    assert.equal(await page.evaluate('stream.getTracks()[0].readyState'), 'ended');
  });
}
