// The kernels of textbook.cl against references in doubles. Runs in Node and in a page.
import { expect, expectValues, randomSource } from '../devices/expect.js';

const random = randomSource(1);
const floats = (length, low, high) => Float32Array.from({ length }, () => low + (high - low) * random());
const sum = (length, term) => Array.from({ length }, (_, i) => term(i)).reduce((a, b) => a + b, 0);
const roundUp = (n, multiple) => Math.ceil(n / multiple) * multiple;

function escapeCount(cx, cy, limit) {
  let count = 0;
  for (let x = 0, y = 0; count < limit && x * x + y * y <= 4; count++) [x, y] = [x * x - y * y + cx, 2 * x * y + cy];
  return count;
}

/** By Simpson's rule, which shares nothing with the kernel's polynomial. */
function normalCdf(d) {
  const steps = 400;
  const density = (i) => Math.exp(-(((d * i) / steps) ** 2) / 2) / Math.sqrt(2 * Math.PI);
  return 0.5 + (sum(steps / 2, (i) => density(2 * i) + 4 * density(2 * i + 1) + density(2 * i + 2)) * d) / steps / 3;
}

const product = (a, b, rows, inner, columns) => (i) => {
  const [row, column] = [Math.floor(i / columns), i % columns];
  const first = Math.floor(row / rows) * inner * columns;
  return sum(inner, (k) => a[row * inner + k] * b[first + k * columns + column]);
};

export const CHECKS = {
  async 'vector add'(cl, { vector_add }) {
    for (const [n, launch] of [
      [1, { global: 1 }],
      [100_003, { global: 100_003 }],
      [1001, { global: 1024, local: 64 }],
      [1001, { global: 1001, local: 7 }],
    ]) {
      const [a, b, c] = [floats(n, -1, 1), floats(n, -1, 1), cl.buffer(Float32Array, n + 30)];
      vector_add(launch, cl.buffer(a), cl.buffer(b), c, n);
      expectValues(await c.read(), (i) => (i < n ? Math.fround(a[i] + b[i]) : 0));
    }
  },

  async Mandelbrot(cl, { mandelbrot }) {
    const [width, height, step, limit] = [157, 131, 1 / 64, 40];
    const counts = cl.buffer(Int32Array, width * height);
    mandelbrot({ global: [width, height] }, counts, -2, -1, step, limit);
    const actual = await counts.read();
    // Where a nudge changes the count, so may rounding.
    const near = (i, nudge) => escapeCount(-2 + (i % width) * step + nudge, -1 + Math.floor(i / width) * step, limit);
    const isStable = (i) => near(i, 1e-5) === near(i, 0) && near(i, -1e-5) === near(i, 0);
    expect(actual.filter((_, i) => isStable(i)).length > 0.99 * actual.length, 'too few points are checked');
    expectValues(actual, (i) => (isStable(i) ? near(i, 0) : actual[i]));
  },

  async 'a batch of naive matrix products'(cl, { matmul }) {
    const [rows, inner, columns, batch] = [19, 23, 37, 3];
    const [a, b] = [floats(batch * rows * inner, -1, 1), floats(batch * inner * columns, -1, 1)];
    const c = cl.buffer(Float32Array, batch * rows * columns);
    matmul({ global: [columns, rows, batch] }, cl.buffer(a), cl.buffer(b), c, inner);
    expectValues(await c.read(), product(a, b, rows, inner, columns), 1e-5);
  },

  async 'tiled matrix product'(cl, { matmul_tiled }) {
    const [rows, inner, columns] = [45, 29, 51];
    const [a, b] = [floats(rows * inner, -1, 1), floats(inner * columns, -1, 1)];
    const c = cl.buffer(Float32Array, rows * columns);
    const launch = { global: [roundUp(columns, 8), roundUp(rows, 8)], local: [8, 8] };
    matmul_tiled(launch, cl.buffer(a), cl.buffer(b), c, rows, inner, columns);
    expectValues(await c.read(), product(a, b, rows, inner, columns), 1e-5);
  },

  async 'tree reduction'(cl, { reduce }) {
    const values = floats(10_007, 0, 1);
    for (const local of [2, 64, 256]) {
      const global = roundUp(values.length, local);
      const sums = cl.buffer(Float32Array, global / local);
      reduce({ global, local }, cl.buffer(values), sums, cl.local(Float32Array, local), values.length);
      expectValues(await sums.read(), (group) => sum(local, (i) => values[group * local + i] ?? 0), 1e-6 * local);
    }
  },

  async 'n-body'(cl, { nbody }) {
    const n = 203;
    const [bodies, accelerations] = [floats(4 * n, 0, 1), cl.buffer(Float32Array, 4 * n)];
    nbody({ global: n }, cl.buffer(bodies), accelerations, 0.125);
    const pull = (i, j, axis) => {
      const d = (k) => bodies[4 * j + k] - bodies[4 * i + k];
      return axis === 3 ? 0 : (bodies[4 * j + 3] * d(axis)) / (sum(3, (k) => d(k) ** 2) + 0.125) ** 1.5;
    };
    expectValues(await accelerations.read(), (at) => sum(n, (j) => pull(at >> 2, j, at & 3)), 5e-4);
  },

  async 'Black-Scholes'(cl, { black_scholes }) {
    const [n, rate, volatility] = [1021, 0.02, 0.3];
    const [spot, strike, years] = [floats(n, 10, 30), floats(n, 10, 40), floats(n, 0.25, 10)];
    const calls = cl.buffer(Float32Array, n);
    black_scholes({ global: n }, cl.buffer(spot), cl.buffer(strike), cl.buffer(years), calls, rate, volatility);
    const price = (i) => {
      const [discounted, spread] = [strike[i] * Math.exp(-rate * years[i]), volatility * Math.sqrt(years[i])];
      const middle = Math.log(spot[i] / discounted) / spread;
      return spot[i] * normalCdf(middle + spread / 2) - discounted * normalCdf(middle - spread / 2);
    };
    expectValues(await calls.read(), price, 5e-5);
  },

  async 'atomic histogram'(cl, { histogram }) {
    const data = Uint8Array.from({ length: 200_003 }, () => 256 * random() ** 2);
    const expected = new Uint32Array(256);
    for (const byte of data) expected[byte]++;
    for (const launch of [{ global: 4096, local: 128 }, { global: 1111 }]) {
      const bins = cl.buffer(Uint32Array, 256);
      histogram(launch, cl.buffer(data), data.length, bins);
      expectValues(await bins.read(), (bin) => expected[bin]);
    }
  },
};
