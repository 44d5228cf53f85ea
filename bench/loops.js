// @ts-check
// node loops.js SCALE NAME...: host/loops.c as plain JavaScript, with the same data and output.
import { printMeasurement, randomFloats } from './harness.js';

const [scaleText, ...names] = process.argv.slice(2);
const scale = Number(scaleText);

/** @type {Record<string, () => () => Float32Array | Int32Array>} Each makes its data, and returns the work. */
const LOOPS = {
  mandelbrot() {
    const n = 768 * Math.sqrt(scale);
    const counts = new Int32Array(n * n);
    return () => {
      for (let i = 0; i < n * n; i++) {
        const cx = Math.fround(-2 + (i % n) * Math.fround(2.5 / n));
        const cy = Math.fround(-1.25 + Math.floor(i / n) * Math.fround(2.5 / n));
        let count = 0;
        for (let x = 0, y = 0; count < 256 && x * x + y * y <= 4; count++) {
          const next = x * x - y * y + cx;
          y = 2 * x * y + cy;
          x = next;
        }
        counts[i] = count;
      }
      return counts;
    };
  },
  matmul() {
    const n = 480 * Math.sqrt(scale);
    const both = randomFloats(2 * n * n, -1);
    const product = new Float32Array(n * n);
    return () => {
      for (let row = 0; row < n; row++) {
        for (let column = 0; column < n; column++) {
          let sum = 0;
          for (let k = 0; k < n; k++) sum += Number(both[row * n + k]) * Number(both[(n + k) * n + column]);
          product[row * n + column] = sum;
        }
      }
      return product;
    };
  },
  nbody() {
    const bodies = randomFloats(4 * 4096 * scale, 0);
    const accelerations = new Float32Array(bodies.length);
    return () => {
      for (let i = 0; i < bodies.length; i += 4) {
        let [x, y, z] = [0, 0, 0];
        for (let j = 0; j < bodies.length; j += 4) {
          const dx = Number(bodies[j]) - Number(bodies[i]);
          const dy = Number(bodies[j + 1]) - Number(bodies[i + 1]);
          const dz = Number(bodies[j + 2]) - Number(bodies[i + 2]);
          const inverse = 1 / Math.sqrt(dx * dx + dy * dy + dz * dz + 0.01);
          const pull = Number(bodies[j + 3]) * inverse * inverse * inverse;
          x += pull * dx;
          y += pull * dy;
          z += pull * dz;
        }
        accelerations.set([x, y, z], i);
      }
      return accelerations;
    };
  },
};

for (const name of names) {
  const run = LOOPS[name]?.();
  if (run) await printMeasurement(name, run, (values) => values);
}
