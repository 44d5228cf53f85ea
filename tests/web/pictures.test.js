// Images from what a page can show.
import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { crc32, deflateSync } from 'node:zlib';
import { openCheckoutPage } from '../support/browser.js';
import { DEVICES } from '../support/devices.js';

/** 3 by 2, with no symmetry. */
const OPAQUE = [255, 0, 0, 0, 255, 0, 0, 0, 255, 10, 20, 30, 255, 255, 255, 0, 0, 0].flatMap((level, i) =>
  i % 3 === 2 ? [level, 255] : [level],
);
const FAINT = [200, 100, 50, 3, 9, 8, 7, 0, 90, 60, 30, 128];

function pngUrl(rgba) {
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return [word(data.length), body, word(crc32(body))];
  };
  const file = Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    ...chunk('IHDR', Buffer.concat([word(rgba.length / 4), word(1), Buffer.of(8, 6, 0, 0, 0)])),
    ...chunk('IDAT', deflateSync(Buffer.of(0, ...rgba))),
    ...chunk('IEND', Buffer.of()),
  ]);
  return `data:image/png;base64,${file.toString('base64')}`;
}

/** Runs in the page. Counts each way in which pixels could reach the CPU. */
async function setUp([device, bytes]) {
  const cl = await (await import('wasmcl')).createContext({ device });
  const data = new ImageData(new Uint8ClampedArray(bytes), 3, 2);
  const painted = (canvas) => (canvas.getContext('2d').putImageData(data, 0, 0), canvas);
  const canvas = painted(Object.assign(document.createElement('canvas'), { width: 3, height: 2 }));
  const load = async (properties) => {
    const img = Object.assign(new Image(50, 50), properties);
    return img.decode().then(() => img);
  };
  const trips = { count: 0 };
  for (const [{ prototype }, name] of [
    [OffscreenCanvasRenderingContext2D, 'getImageData'],
    [WebGL2RenderingContext, 'readPixels'],
    [GPUBuffer, 'mapAsync'],
  ]) {
    const original = prototype[name];
    prototype[name] = function (...args) {
      trips.count++;
      return original.apply(this, args);
    };
  }
  Object.assign(window, { cl, data, painted, canvas, load, trips });
}

for (const device of DEVICES) {
  describe(`pictures (${device})`, () => {
    let opened;
    const open = async () => {
      const page = await openCheckoutPage();
      await page.evaluate(setUp, [device, OPAQUE]);
      return page;
    };
    const inPage = async (script, argument) => {
      const page = await (opened ??= open());
      const result = await page.evaluate(script, argument);
      assert.deepEqual(page.problems, []);
      return result;
    };
    after(async () => (await opened)?.close());

    test('each kind gives its pixels, as they were at the call', async () => {
      const { pixels, count } = await inPage(async () => {
        const { cl, data, painted, canvas, load, trips } = window;
        const sources = {
          data,
          canvas,
          offscreen: painted(new OffscreenCanvas(3, 2)),
          bitmap: await createImageBitmap(data),
          img: await load({ src: canvas.toDataURL() }),
          frame: new VideoFrame(data.data, { format: 'RGBX', codedWidth: 3, codedHeight: 2, timestamp: 0 }),
        };
        trips.count = 0;
        const images = Object.entries(sources).map(([name, source]) => [name, cl.image(source)]);
        sources.offscreen.getContext('2d').reset();
        sources.bitmap.close();
        sources.frame.close();
        await cl.finish();
        const { count } = trips;
        return {
          count,
          pixels: await Promise.all(images.map(async ([name, image]) => [name, [...(await image.read())]])),
        };
      });
      for (const [name, bytes] of pixels) assert.deepEqual(bytes, OPAQUE, name);
      assert.equal(count, device === 'gpu' ? 0 : 5);
    });

    test("a video's frames are written in the queue's order", async () => {
      const { size, pixels, count } = await inPage(async () => {
        const { cl, trips } = window;
        const screen = Object.assign(document.createElement('canvas'), { width: 70, height: 4 });
        const video = Object.assign(document.createElement('video'), { muted: true });
        const show = (fillStyle) => {
          Object.assign(screen.getContext('2d'), { fillStyle }).fillRect(0, 0, 70, 4);
          return new Promise((resolve) => video.requestVideoFrameCallback(resolve));
        };
        video.srcObject = screen.captureStream();
        await Promise.all([show('red'), document.body.appendChild(video).play()]);
        trips.count = 0;
        const [image, earlier] = [cl.image(video), cl.image({ width: 70, height: 4 })];
        await show('blue');
        image.copyTo(earlier);
        await image.write(video);
        const { count } = trips;
        const last = async (each) => [...(await each.read()).slice(-4)].map((level) => Math.round(level / 255));
        return { size: [image.width, image.height], count, pixels: [await last(earlier), await last(image)] };
      });
      assert.deepEqual([size, ...pixels].map(String), ['70,4', '1,0,0,1', '0,0,1,1']);
      assert.equal(count, device === 'gpu' ? 0 : 2);
    });

    test('channels and types are converted', async () => {
      const formats = ['r', 'rg', 'rgba', 'bgra'].flatMap((channels) =>
        ['unorm8', 'uint8', ...(channels === 'bgra' ? [] : ['float16', 'float32'])].map((type) => ({ channels, type })),
      );
      const results = await inPage(async (formats) => {
        const { cl, data, canvas } = window;
        const read = async (image) => {
          const array = await image.read();
          const numbers = image.type === 'float16' ? new Float16Array(array.buffer) : array;
          return Array.from(numbers, (x) => (image.type.startsWith('float') ? Math.round(255 * x) : x));
        };
        return Promise.all(
          formats.map((format) => Promise.all([data, canvas].map((from) => read(cl.image(from, format))))),
        );
      }, formats);
      formats.forEach(({ channels, type }, index) => {
        const pixel = (i) => [...channels].map((name) => OPAQUE[4 * i + 'rgba'.indexOf(name)]);
        const expected = [0, 1, 2, 3, 4, 5].flatMap(pixel);
        assert.deepEqual(results[index], [expected, expected], `${channels} ${type}`);
      });
    });

    test('faint pixels keep their colour, and premultiplied ones get it back', async () => {
      const [straight, decoded, multiplied] = await inPage(
        async ([bytes, src]) => {
          const { cl, load } = window;
          const bitmap = (premultiplyAlpha) =>
            createImageBitmap(new ImageData(new Uint8ClampedArray(bytes), 3, 1), { premultiplyAlpha });
          const sources = [await bitmap('none'), await load({ src }), await bitmap('premultiply')];
          return Promise.all(sources.map(async (source) => [...(await cl.image(source).read())]));
        },
        [FAINT, pngUrl(FAINT)],
      );
      assert.deepEqual([straight, decoded], [FAINT, FAINT]);
      assert.deepEqual(multiplied.slice(8), FAINT.slice(8));
    });

    test('an SVG, an <img> of twice the density and a blank canvas have their natural size', async () => {
      const results = await inPage(
        async (png) => {
          const { cl, load } = window;
          const svg =
            '<svg xmlns="http://www.w3.org/2000/svg" width="2" height="1"><path d="M1 0h1v1H1" fill="red"/></svg>';
          const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 1 });
          const sources = [
            await load({ src: `data:image/svg+xml,${svg}` }),
            await load({ srcset: `${png} 2x` }),
            canvas,
          ];
          return Promise.all(sources.map(async (source) => String(await cl.image(source).read())));
        },
        await inPage(() => {
          const canvas = Object.assign(document.createElement('canvas'), { width: 4, height: 2 });
          Object.assign(canvas.getContext('2d'), { fillStyle: 'blue' }).fillRect(2, 0, 2, 2);
          return canvas.toDataURL();
        }),
      );
      assert.deepEqual(results.slice(0, 1).concat(results[2]), ['0,0,0,0,255,0,0,255', '0,0,0,0']);
      const [, , , left, , , blue, right, beyond] = results[1].split(',').map(Number);
      assert.ok(left < 64 && blue === 255 && right > 192 && beyond === undefined, results[1]);
    });

    test('a picture that does not fit, or has no pixels, is refused', async () => {
      const errors = await inPage(async () => {
        const { cl, data, canvas } = window;
        const turned = cl.image({ width: 2, height: 3 });
        const closed = await createImageBitmap(data);
        closed.close();
        const calls = [
          () => turned.write(canvas),
          () => turned.write(data),
          () => cl.image({ width: 3, height: 2, layers: 2 }).write(canvas),
          () => cl.image(canvas, { type: 'sint8' }),
          () => cl.image(closed),
          () => cl.image(new Image(4, 4)),
          () => cl.image(Object.assign(document.createElement('video'), { width: 4, height: 4 })),
          () => cl.image(Object.assign(document.createElement('td'), { width: 4, height: 4 })),
        ];
        return Promise.all(calls.map((call) => Promise.try(call).then(String, String)));
      });
      [
        /^RangeError: the image is 2 by 3, but the picture is 3 by 2/,
        /^RangeError: the image is 2 by 3, but the picture is 3 by 2/,
        /^RangeError: the image is 3 by 2 by 2,/,
        /^TypeError: .* takes a picture has to be one of "unorm8"/,
        /^TypeError: the ImageBitmap has no pixels: .* closed/,
        /^TypeError: the HTMLImageElement has no pixels: await its decode/,
        /^TypeError: the HTMLVideoElement has no pixels: .*loadeddata/,
        /^TypeError: the source has to be .* but is an HTMLTableCellElement/,
      ].forEach((pattern, index) => assert.match(errors[index], pattern));
    });
  });
}
