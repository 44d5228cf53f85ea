import type { DeviceBuffer, Kernel } from 'wasmcl';
import { runDemo } from '../shell/demo.js';
import source from './fluid.cl';

type Kernels = Record<'advect' | 'measure_spin' | 'whirl' | 'diverge' | 'relax' | 'project' | 'show', Kernel>;

runDemo(async ({ cl, canvas, gestures, loop }) => {
  const [width, height] = [(canvas.width /= 2), (canvas.height /= 2)];
  const { kernels } = await cl.build<Kernels>(source, { options: `-D WIDTH=${width} -D HEIGHT=${height}` });
  const field = (lanes: number): DeviceBuffer => cl.buffer(Float32Array, lanes * width * height);
  const [velocity, moved] = [field(4), field(4)];
  const [spin, divergence, pressure, relaxed] = [field(1), field(1), field(1), field(1)];
  let [dye, nextDye] = [field(4), field(4)];
  const pixels = cl.buffer(Uint32Array, width * height);
  const grid = { global: [width, height] };

  // These 24 launches are the same in every frame, so they are recorded once and run as one command.
  const solve = cl.record(() => {
    kernels.measure_spin(grid, spin, moved);
    kernels.whirl(grid, moved, spin);
    kernels.diverge(grid, divergence, moved);
    for (let round = 0; round < 10; round++) {
      kernels.relax(grid, relaxed, pressure, divergence);
      kernels.relax(grid, pressure, relaxed, divergence);
    }
    kernels.project(grid, velocity, moved, pressure);
  });

  // Until the pointer takes the spoon, and soon after it lets go, it stirs by itself.
  let spoon = { x: 0, y: 0, dx: 0, dy: 0 };
  let [step, heldUntil] = [0, 0];
  gestures.onMove = (move) => {
    if (!loop.isPaused) [spoon, heldUntil] = [move, step + 120];
  };

  return async () => {
    if (++step > heldUntil) {
      const [x, y] = [0.3 * Math.sin(step / 31), 0.17 * Math.sin(step / 17)];
      spoon = { x, y, dx: 0.01 * Math.cos(step / 31), dy: 0.01 * Math.cos(step / 17) };
    }
    const at = [width / 2 + spoon.x * width, height / 2 + spoon.y * width];
    const push = [spoon.dx * width, spoon.dy * width, 0, 0];
    const amount = Math.min(90 * Math.hypot(spoon.dx, spoon.dy), 2);
    const color = [0, 2.1, 4.2, 0].map((phase) => amount * (0.55 + 0.5 * Math.cos(step / 23 + phase)) ** 2);
    spoon = { ...spoon, dx: 0, dy: 0 };

    kernels.advect(grid, moved, velocity, velocity, 0.997, at, push);
    solve.run();
    kernels.advect(grid, nextDye, dye, velocity, 0.994, at, color);
    [dye, nextDye] = [nextDye, dye];
    kernels.show(grid, pixels, dye);
    await cl.draw(canvas, pixels);
    return { note: '27 launches a frame, 24 of them recorded', again: true };
  };
});
