import type { Kernel } from 'wasmcl';
import { runDemo } from '../shell/demo.js';
import { rememberedState } from '../shell/settings.js';
import source from './path-tracer.cl';

const [MATTE, METAL, GLASS, LAMP] = [0, 1, 2, 3];
const ENOUGH_PATHS = 4096;

/** The kernel's Sphere: two float3s, which take four words each, then a float and an enum. */
function sphere(center: number[], radius: number, color: number[], material: number): number[] {
  const floats = new Float32Array([...center, 0, ...color, 0, radius]);
  return [...new Uint32Array(floats.buffer), material, 0, 0];
}

const SCENE = [
  sphere([0, -100, 0], 100, [0.55, 0.55, 0.58], MATTE),
  sphere([0, 1, 0], 1, [0.98, 0.98, 1], GLASS),
  sphere([-2.15, 0.97, -0.5], 1, [0.95, 0.72, 0.38], METAL),
  sphere([2.15, 0.97, -0.5], 1, [0.1, 0.55, 0.55], MATTE),
  sphere([1.1, 0.33, 1.5], 0.35, [0.85, 0.18, 0.12], MATTE),
  sphere([-1.1, 0.33, 1.6], 0.35, [0.9, 0.9, 0.92], METAL),
  sphere([-9, 15, 6], 9, [2.9, 2.6, 2.2], LAMP),
];

const camera = rememberedState('path-tracer', { turn: 0.25, lift: 0.24 });

runDemo(async ({ cl, canvas, gestures }) => {
  const { kernels } = await cl.build<{ trace: Kernel }>(source);
  const { width, height } = canvas;
  const spheres = cl.buffer(new Uint32Array(SCENE.flat()));
  const sums = cl.buffer(Float32Array, 4 * width * height);
  const pixels = cl.buffer(Uint32Array, width * height);
  let paths = 0;

  gestures.onDrag = ({ dx, dy }) => {
    camera.turn -= 4 * dx;
    camera.lift = Math.min(Math.max(camera.lift + 3 * dy, 0.03), 1.4);
    paths = 0;
  };

  return async () => {
    const { turn, lift } = camera;
    const eye = [Math.sin(turn) * Math.cos(lift), Math.sin(lift), Math.cos(turn) * Math.cos(lift)].map((x) => 9 * x);
    kernels.trace({ global: [width, height] }, sums, pixels, spheres, SCENE.length, eye, paths++);
    await cl.draw(canvas, pixels);
    return { note: `paths per pixel: ${paths}`, again: paths < ENOUGH_PATHS };
  };
});
