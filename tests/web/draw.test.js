import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openCheckoutPage } from '../support/browser.js';
import { DEVICES } from '../support/devices.js';

const RED_GREEN_BLUE_WHITE = [255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255];

/** Runs in the page: draws 2 by 2 pixels from each kind of source, and reads the canvases. */
async function drawEachKind([device, bytes]) {
  const cl = await (await import('wasmcl')).createContext({ device });
  const imageData = new ImageData(new Uint8ClampedArray(bytes), 2, 2);
  const floats = Float32Array.from(bytes, (byte) => (byte ? 1.5 : -1));
  const padded = new Uint8Array(256);
  padded.set(bytes, 128);
  const sources = {
    bytes: cl.buffer(new Uint8Array(bytes)),
    floats: cl.buffer(floats),
    subBuffer: cl.buffer(padded).subarray(128, 144),
    imageData: cl.image(imageData),
    bitmap: cl.image(await createImageBitmap(imageData)),
    floatImage: cl.image({ width: 2, height: 2, data: floats }),
  };
  let maps = 0;
  const { mapAsync } = GPUBuffer.prototype;
  GPUBuffer.prototype.mapAsync = function (...args) {
    maps++;
    return mapAsync.apply(this, args);
  };
  const shown = {};
  for (const [name, source] of Object.entries(sources)) {
    const canvas = source.channels ? document.createElement('canvas') : new OffscreenCanvas(2, 2);
    const drawing = cl.draw(canvas, source);
    // Neither may change what is drawn.
    source.fill?.(0);
    source.release();
    await drawing;
    const copy = new OffscreenCanvas(2, 2).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    shown[name] = [...copy.getImageData(0, 0, 2, 2).data];
  }
  const refusal = await cl.draw(new OffscreenCanvas(3, 3), cl.buffer(Uint32Array, 4)).catch((error) => error.message);
  return { shown, maps, refusal };
}

for (const device of DEVICES) {
  test(`buffers and images are drawn, with no read-back from the GPU (${device})`, async () => {
    const page = await openCheckoutPage();
    const { shown, maps, refusal } = await page.evaluate(drawEachKind, [device, RED_GREEN_BLUE_WHITE]);
    for (const [name, pixels] of Object.entries(shown)) assert.deepEqual(pixels, RED_GREEN_BLUE_WHITE, name);
    assert.equal(maps, 0);
    assert.equal(refusal, 'a canvas of 3 by 3 takes 36 bytes, but the buffer has 16');
    assert.deepEqual(page.problems, []);
    await page.close();
  });
}

test('contexts of either device take turns on one canvas', { skip: !DEVICES.includes('gpu') }, async () => {
  const page = await openCheckoutPage();
  const reds = await page.evaluate(async () => {
    const { createContext } = await import('wasmcl');
    const [a, b, cpu] = await Promise.all(['gpu', 'gpu', 'cpu'].map((device) => createContext({ device })));
    const reds = [];
    for (const turns of [
      [a, b, a, cpu, b],
      [cpu, a, cpu],
    ]) {
      const canvas = new OffscreenCanvas(1, 1);
      for (const cl of turns) {
        await cl.draw(canvas, cl.buffer(Uint8Array.of(reds.length + 1, 0, 0, 255)));
        const copy = new OffscreenCanvas(1, 1).getContext('2d');
        copy.drawImage(canvas, 0, 0);
        reds.push(copy.getImageData(0, 0, 1, 1).data[0]);
      }
    }
    return reds;
  });
  assert.deepEqual(reds, [1, 2, 3, 4, 5, 6, 7, 8]);
  assert.deepEqual(page.problems, []);
  await page.close();
});

test('a page that drops a buffer each frame never runs out', async () => {
  const page = await openCheckoutPage();
  const last = await page.evaluate(async () => {
    const cl = await (await import('wasmcl')).createContext({ device: 'cpu', maxMemory: 256 << 20 });
    let last;
    for (let frame = 0; frame < 120; frame++) {
      const buffer = cl.buffer(Uint8Array, 8 << 20);
      buffer.fill(frame);
      [last] = await buffer.read({ length: 1 });
      await new Promise(requestAnimationFrame);
    }
    return last;
  });
  assert.equal(last, 119);
  await page.close();
});

test("with threads the page's timers run during a build and during an endless kernel", async () => {
  const page = await openCheckoutPage();
  const outcome = await page.evaluate(async () => {
    const cl = await (await import('wasmcl')).createContext({ device: 'cpu' });
    const spin = 'kernel void spin(volatile global int *flag) { while (!*flag) {} }';
    await cl.build(spin);
    const many = Array.from({ length: 400 }, (_, i) => `kernel void k${i}(global float *x) { *x = pow(*x, ${i}.5f); }`);
    let ticks = 0;
    setInterval(() => ticks++);
    const { kernels } = await cl.build(spin + many.join('\n'));
    const duringBuild = ticks;
    const event = kernels.spin({ global: 1024, local: 1, timeout: 200 }, cl.buffer(Int32Array, 1));
    return { tickedDuringBuild: duringBuild > 2, code: await event.catch((error) => error.code) };
  });
  assert.deepEqual(outcome, { tickedDuringBuild: true, code: 'CL_COMMAND_CANCELLED_WASMCL' });
  await page.close();
});
