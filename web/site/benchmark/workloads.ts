/** A kernel of workloads.cl, and the plain JavaScript that does the same. */
export interface Workload {
  title: string;
  kernel: string;
  n: number;
  global: number[];
  inputLength: number;
  plain(result: Float32Array, input: Float32Array, n: number): void;
}

function mandelbrot(result: Float32Array, _: Float32Array, n: number): void {
  for (let y = 0; y < n; y++) {
    for (let x = 0; x < n; x++) {
      const cr = (3 * x) / n - 2.2;
      const ci = (3 * y) / n - 1.5;
      let steps = 0;
      for (let zr = 0, zi = 0; steps < 256 && zr * zr + zi * zi < 4; steps++) {
        const next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
      }
      result[y * n + x] = steps;
    }
  }
}

function matrixSquare(result: Float32Array, input: Float32Array, n: number): void {
  for (let y = 0; y < n; y++) {
    for (let x = 0; x < n; x++) {
      let sum = 0;
      for (let k = 0; k < n; k++) sum += input[y * n + k]! * input[k * n + x]!;
      result[y * n + x] = sum;
    }
  }
}

function potential(result: Float32Array, input: Float32Array, n: number): void {
  for (let i = 0; i < n; i++) {
    let sum = 0;
    for (let j = 0; j < n; j++) {
      const dx = input[3 * j]! - input[3 * i]!;
      const dy = input[3 * j + 1]! - input[3 * i + 1]!;
      const dz = input[3 * j + 2]! - input[3 * i + 2]!;
      sum += 1 / Math.sqrt(dx * dx + dy * dy + dz * dz + 0.01);
    }
    result[i] = sum;
  }
}

function waves(result: Float32Array, input: Float32Array, n: number): void {
  for (let i = 0; i < n; i++) {
    let sum = 0;
    for (let k = 1; k <= 16; k++) sum += Math.exp(-0.2 * k * input[i]!) * (2 + Math.sin(k * input[i]!));
    result[i] = sum;
  }
}

export const WORKLOADS: Workload[] = [
  {
    title: 'Mandelbrot set, 768 × 768',
    kernel: 'mandelbrot',
    n: 768,
    global: [768, 768],
    inputLength: 1,
    plain: mandelbrot,
  },
  {
    title: 'Matrix product, 400 × 400',
    kernel: 'matrix_square',
    n: 400,
    global: [400, 400],
    inputLength: 400 ** 2,
    plain: matrixSquare,
  },
  {
    title: 'N-body potential, 4,096 bodies',
    kernel: 'potential',
    n: 4096,
    global: [4096],
    inputLength: 3 * 4096,
    plain: potential,
  },
  {
    title: 'exp and sin, 4 million of each',
    kernel: 'waves',
    n: 2 ** 18,
    global: [2 ** 18],
    inputLength: 2 ** 18,
    plain: waves,
  },
];
