import type { Kernel } from 'wasmcl';
import { runDemo } from '../shell/demo.js';
import { rememberedState } from '../shell/settings.js';
import source from './n-body.cl';

/** Two discs on their way to a collision. Each has a heavy core; the bodies alternate between them. */
function galaxies(count: number): { bodies: Float32Array; velocities: Float32Array } {
  const [bodies, velocities] = [new Float32Array(4 * count), new Float32Array(4 * count)];
  for (let i = 0; i < count; i++) {
    const side = i % 2 ? 1 : -1;
    const isCore = i < 2;
    const radius = isCore ? 0 : 0.02 + 0.8 * Math.random() ** 1.4;
    const speed = radius / (radius ** 2 + 0.004) ** 0.75;
    const [angle, tilt] = [2 * Math.PI * Math.random(), 0.45 * side];
    const [x, y] = [Math.cos(angle), Math.sin(angle)];
    const mass = isCore ? 1 : 0.1 / count;
    bodies.set([1.3 * side + radius * x, radius * y * Math.cos(tilt), radius * y * Math.sin(tilt), mass], 4 * i);
    velocities.set(
      [-0.15 * side - speed * y, 0.3 * side + speed * x * Math.cos(tilt), speed * x * Math.sin(tilt)],
      4 * i,
    );
  }
  return { bodies, velocities };
}

const camera = rememberedState('n-body', { turn: 0, tilt: 0.6 });

runDemo(async ({ cl, canvas, gestures, controls }) => {
  const { kernels } = await cl.build<Record<'accelerate' | 'move' | 'expose', Kernel>>(source);
  const { width, height } = canvas;
  const count = cl.device.isSoftware ? 1024 : { cpu: 4096, gpu: 16384 }[cl.device.type];
  const [bodies, velocities] = [cl.buffer(Float32Array, 4 * count), cl.buffer(Float32Array, 4 * count)];
  const light = cl.buffer(Uint32Array, 2 * width * height);
  const pixels = cl.buffer(Uint32Array, width * height);
  const exposure = 0.05 / Math.sqrt(count);

  const restart = (): void => {
    const start = galaxies(count);
    bodies.write(start.bodies);
    velocities.write(start.velocities);
  };
  restart();
  controls.button('Restart', restart);
  gestures.onDrag = ({ dx, dy }) => {
    camera.turn -= 4 * dx;
    camera.tilt -= 4 * dy;
  };

  return async (isPaused) => {
    const dt = isPaused ? 0 : 0.008;
    // A still picture has no trails, and makes up for their light.
    if (isPaused) light.fill(0);
    else kernels.accelerate({ global: count }, bodies, velocities, dt);
    kernels.move({ global: count }, bodies, velocities, dt, light, [width, height], [camera.turn, camera.tilt]);
    kernels.expose({ global: width * height }, light, pixels, isPaused ? (exposure * 8) / 3 : exposure);
    await cl.draw(canvas, pixels);
    return { note: `${count} bodies`, again: true };
  };
});
