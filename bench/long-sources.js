// `node bench/long-sources.js`: the time and the memory that long programs take on the CPU device, as a table.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const LINE_COUNTS = [2000, 20000];

/** @type {(count: number, line: (index: number) => string) => string} */
const lines = (count, line) => Array.from({ length: count }, (_, i) => `${line(i)}\n`).join('');

/** @type {(body: string, name?: string) => string} */
const kernel = (body, name = 'k') => `kernel void ${name}(global float *p, int n) {
  int id = get_global_id(0); float x = p[id], y = x + 1;\n${body}p[id] = x + y;\n}\n`;

/** @type {Record<string, (count: number) => string>} */
const SHAPES = {
  'Kernels of 10 lines': (count) =>
    lines(count / 10, (i) =>
      kernel(`for (int i = 0; i < n; i++) {\nif (x > i)\nx += sin(y);\ny *= ${i};\n}\n`, i ? `k${i}` : 'k'),
    ),
  'Functions that one kernel calls': (count) =>
    lines(count / 5, (i) => `float f${i}(float x, int n) {\nif (n > ${i}) x = sqrt(x);\nreturn x * ${i} + n;\n}`) +
    kernel(lines(count / 5, (i) => `x = f${i}(x, n);`)),
  'Macros and their uses': (count) =>
    lines(count / 2, (i) => `#define M${i}(u, v) ((u) * ${i} + (v))`) +
    kernel(lines(count / 2, (i) => `x = M${i}(x, M${i >> 1}(y, n));`)),
  'One kernel of arithmetic': (count) => kernel(lines(count, (i) => `x = x * y + ${i}; y -= x;`)),
  'One kernel of branches': (count) => kernel(lines(count, (i) => `if (x > ${i}) p[id] = y; else x += y;`)),
};

/** @type {(shape: string, count: number) => Promise<string>} */
async function measure(shape, count) {
  const { createContext } = await import('wasmcl');
  const cl = await createContext({ device: 'cpu' });
  const buffer = cl.buffer(new Float32Array(64));
  /** @type {(source: string) => Promise<number[]>} */
  const run = async (source) => {
    const start = performance.now();
    const { kernels } = await cl.build(source);
    const built = performance.now();
    await kernels.k({ global: 64 }, buffer, 1);
    return [built - start, performance.now() - built];
  };
  // The engine optimizes the compiler itself only once that has run.
  for (let i = 0; i < 5; i++) await run(SHAPES[shape](200 + 10 * i));
  const source = SHAPES[shape](count);
  const before = process.memoryUsage.rss();
  const [build, launch] = await run(source);
  const added = process.resourceUsage().maxRSS / 1024 - before / 2 ** 20;
  return `${build.toFixed(0)} ms | ${launch.toFixed(0)} ms | ${added.toFixed(0)} MiB`;
}

const [shape, count] = process.argv.slice(2);
if (shape) {
  console.log(await measure(shape, Number(count)));
  process.exit();
}
console.log('| Program | Lines | Build | First launch | Memory |\n|---|--:|--:|--:|--:|');
for (const name of Object.keys(SHAPES)) {
  for (const count of LINE_COUNTS) {
    // A process for each, as its peak memory never falls.
    const args = [fileURLToPath(import.meta.url), name, String(count)];
    console.log(
      `| ${name} | ${count.toLocaleString('en')} | ${execFileSync(process.execPath, args).toString().trim()} |`,
    );
  }
}
