import type { Kernel } from 'wasmcl';
import { runDemo } from '../shell/demo.js';
import { rememberedState } from '../shell/settings.js';
import source from './mandelbrot.cl';

const PLACES = {
  'Whole set': { x: -0.65, y: 0, span: 3.9 },
  Seahorses: { x: -0.7453, y: 0.1127, span: 0.009 },
  'Deep zoom': { x: -0.5622026215230372, y: 0.6428171490727752, span: 4e-9 },
};
const view = rememberedState('mandelbrot', PLACES['Whole set']);

runDemo(async ({ cl, canvas, gestures, controls }) => {
  const { width, height } = canvas;
  const pixels = cl.buffer(Uint32Array, width * height);
  const buildWith = (real: string) => cl.build<{ mandelbrot: Kernel }>(source, { options: `-D real=${real}` });
  const programs = { float: await buildWith('float'), double: await buildWith('double') };

  gestures.onDrag = ({ dx, dy }) => {
    view.x -= dx * view.span;
    view.y += dy * view.span;
  };
  gestures.onZoom = ({ x, y }, factor) => {
    const span = Math.min(Math.max(view.span / factor, 1e-13), 8);
    Object.assign(view, { x: view.x + x * (view.span - span), y: view.y - y * (view.span - span), span });
  };
  for (const [name, place] of Object.entries(PLACES)) controls.button(name, () => Object.assign(view, place));

  return async () => {
    // A float has 24 bits, which no longer tell neighbouring pixels apart below this size.
    const real = view.span / width > 3e-7 ? 'float' : 'double';
    // WebGPU has no doubles. Those that the compiler makes of integers are exact but slow, so they get fewer pixels.
    const coarseness = real === 'double' && cl.device.type === 'gpu' ? (cl.device.isSoftware ? 3 : 2) : 1;
    const [columns, rows] = [width / coarseness, height / coarseness];
    if (canvas.width !== columns) Object.assign(canvas, { width: columns, height: rows });
    const shown = pixels.subarray(0, columns * rows);
    const limit = Math.round(200 + 90 * Math.max(Math.log2(4 / view.span), 0));
    programs[real].kernels.mandelbrot({ global: [columns, rows] }, shown, view.x, view.y, view.span / columns, limit);
    await cl.draw(canvas, shown);
    shown.release();
    return { note: `${real}, zoom ${(PLACES['Whole set'].span / view.span).toPrecision(2)}` };
  };
});
