// What leans most on the browser: its pictures, its WGSL compiler and its garbage collector. Posts a report to ?post=.
import { sort } from './node_modules/wasmcl/dist/algorithms.js';
import { createContext } from './node_modules/wasmcl/dist/wasmcl.js';

const query = new URLSearchParams(location.search);

async function run() {
  const cl = await createContext({ device: query.get('device'), maxMemory: 256 << 20 });
  const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 1 });
  Object.assign(canvas.getContext('2d'), { fillStyle: 'orange' }).fillRect(0, 0, 1, 1);
  const img = Object.assign(new Image(), { src: canvas.toDataURL() });
  await img.decode();
  // Firefox's own copy to a texture rounds other faint colours, and without a display it has no WebGL.
  const faint = new ImageData(Uint8ClampedArray.of(255, 0, 255, 3), 1);
  const sources = [
    canvas,
    img,
    new VideoFrame(canvas, { timestamp: 0 }),
    await createImageBitmap(faint, { premultiplyAlpha: 'none' }),
  ];
  const pixels = await Promise.all(sources.map(async (source) => String(await cl.image(source).read())));

  const numbers = Float32Array.from({ length: 5000 }, (_, i) => Math.tan(i));
  const keys = cl.buffer(numbers);
  await sort(keys);
  const isSorted = String(await keys.read()) === String(numbers.sort());

  let lastFrame;
  for (let frame = 0; frame < 60; frame++) {
    [lastFrame] = await cl.buffer(new Uint8Array(8 << 20).fill(frame, 0, 1)).read({ length: 1 });
    await new Promise(requestAnimationFrame);
  }
  return { pixels, isSorted, lastFrame };
}

const report = await run().catch((error) => ({ error: error.message }));
await fetch(query.get('post'), { method: 'POST', body: JSON.stringify(report) });
