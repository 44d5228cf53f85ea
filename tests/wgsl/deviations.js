// Prints what this machine's adapter does where WGSL promises less than OpenCL, as the rows of docs/gpu.md.
import { createContext } from 'wasmcl';

const TINY = 2 ** -140;

/** A formula over floats x and y, and their values. The CPU device gives IEEE 754's answer. */
const PROBES = [
  ['x', TINY],
  ['x * y', TINY, 2],
  ['x * y', 2 ** -100, 2 ** -40],
  ['x > y', TINY, 0],
  ['x * y', -1, 0],
  ['x + 0.0f', -0],
  ['x * 0.0f', Infinity],
  ['x - x', Infinity],
  ['x + y', NaN, 1],
  ['x * y', 2 ** 100, 2 ** 100],
  ['x / y', 1, 0],
  ['x / y', 0, 0],
  ['sqrt(x)', -1],
  ['x / y - 1', 41, 41],
  ['(x + 1e8f) + y', 1, -1e8],
];

const source = PROBES.map(
  ([formula], i) =>
    `kernel void probe${i}(global float *data) { float x = data[0], y = data[1]; data[2] = ${formula}; }`,
);

async function answers(device) {
  const cl = await createContext({ device });
  const { kernels } = await cl.build(source.join('\n'));
  const results = PROBES.map(async ([, x, y = 0], i) => {
    const data = cl.buffer(Float32Array.of(x, y, 0));
    kernels[`probe${i}`]({ global: 1 }, data);
    return (await data.read())[2];
  });
  return { name: cl.device.name, results: await Promise.all(results) };
}

const spell = (x) => (Object.is(x, -0) ? '-0' : `${Number(x.toPrecision(7))}`);
const [cpu, gpu] = [await answers('cpu'), await answers('gpu')];
console.log(`| Formula | x, y | IEEE 754 | ${gpu.name} |\n| --- | --- | --- | --- |`);
PROBES.forEach(([formula, ...operands], i) =>
  console.log(
    `| \`${formula}\` | ${operands.map(spell).join(', ')} | ${spell(cpu.results[i])} | ${spell(gpu.results[i])} |`,
  ),
);
