// @ts-check
// node gpujs.js webasm|webgpu SCALE NAME...: three of the cases with gpu.js, on its wasm SIMD workers or on WebGPU.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { printMeasurement, randomFloats } from './harness.js';
import { GPUJS_FOLDER } from './paths.js';

/** @typedef {{ thread: { x: number, y: number }, constants: { n: number } }} Thread */
/** @typedef {{ body: (this: Thread, ...inputs: any[]) => number | number[], output: number[], inputs: Float32Array[] }} Case */

const [mode, scaleText, ...names] = process.argv.slice(2);
const scale = Number(scaleText);

/** @type {Record<string, () => Case>} gpu.js translates the text of each body. `n` is the width of the output. */
const CASES = {
  mandelbrot: () => ({
    output: [768 * Math.sqrt(scale), 768 * Math.sqrt(scale)],
    inputs: [],
    body: function () {
      const step = 2.5 / this.constants.n;
      const cx = -2 + this.thread.x * step;
      const cy = -1.25 + this.thread.y * step;
      let x = 0;
      let y = 0;
      let count = 0;
      while (count < 256 && x * x + y * y <= 4) {
        const next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
        count++;
      }
      return count;
    },
  }),
  matmul() {
    const n = 480 * Math.sqrt(scale);
    const both = randomFloats(2 * n * n, -1);
    return {
      output: [n, n],
      inputs: [both.slice(0, n * n), both.slice(n * n)],
      body: function (a, b) {
        let sum = 0;
        for (let k = 0; k < this.constants.n; k++)
          sum += a[this.thread.y * this.constants.n + k] * b[k * this.constants.n + this.thread.x];
        return sum;
      },
    };
  },
  nbody: () => ({
    output: [4096 * scale],
    inputs: [randomFloats(4 * 4096 * scale, 0)],
    body: function (bodies) {
      const selfX = bodies[4 * this.thread.x];
      const selfY = bodies[4 * this.thread.x + 1];
      const selfZ = bodies[4 * this.thread.x + 2];
      let x = 0;
      let y = 0;
      let z = 0;
      for (let j = 0; j < this.constants.n; j++) {
        const dx = bodies[4 * j] - selfX;
        const dy = bodies[4 * j + 1] - selfY;
        const dz = bodies[4 * j + 2] - selfZ;
        const inverse = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz + 0.01);
        const pull = bodies[4 * j + 3] * inverse * inverse * inverse;
        x += pull * dx;
        y += pull * dy;
        z += pull * dz;
      }
      return [x, y, z, 0];
    },
  }),
};

const isOnGpu = mode === 'webgpu';
if (isOnGpu) {
  const navigator = { gpu: (await import('webgpu')).create([]) };
  Object.defineProperty(globalThis, 'navigator', { value: navigator });
}
const { GPU } = createRequire(join(GPUJS_FOLDER, 'package.json'))('gpu.js');
const gpu = new GPU({ mode });

/** @param {Iterable<number>[]} rows */
const flatten = (rows) => Float32Array.from(rows.flatMap((row) => [...row]));

/** @param {Float32Array} values As in the host program, the inputs are on the GPU before the clock starts. */
function upload(values) {
  const copy = gpu.createKernel('function (values) { return values[this.thread.x]; }');
  return copy.setOutput([values.length]).setPipeline(true)(values);
}

for (const name of names) {
  const made = CASES[name]?.();
  if (!made) continue;
  const { body, output } = made;
  const kernel = gpu.createKernel(body, { output, constants: { n: output[0] }, asyncMode: true, pipeline: isOnGpu });
  const inputs = isOnGpu ? await Promise.all(made.inputs.map(upload)) : made.inputs;
  const run = async () => {
    const result = await kernel(...inputs);
    if (isOnGpu) await result.context.device.queue.onSubmittedWorkDone();
    return result;
  };
  await printMeasurement(name, run, async (result) => flatten(isOnGpu ? await result.toArray() : result));
}
// Its workers and its device would keep the process alive.
process.stdout.write('', () => process.exit());
