// Stores of bytes and shorts over ranges so large that an invocation takes several work-items, against JavaScript.
import { Dice } from '../random/dice.js';
import { expectEqual, randomWords } from './support.js';

const TYPES = { uchar: Uint8Array, ushort: Uint16Array };

/** Each item owns `stride` elements of a row, and some of its stores depend on its data or on what it has stored. */
function randomCase(dice) {
  const [type, stride, start] = [dice.pick(Object.keys(TYPES)), dice.pick([1, 1, 2, 3]), dice.pick([0, 0, 1, 3])];
  const range = dice.pick([
    { global: [1 << 19, 1] },
    { global: [(1 << 19) + 3, 1] },
    { global: [1021, 515] },
    { global: [1024, 512], local: [16, 16] },
    { global: [1026, 513], local: [32, 4], offset: [8, 0] },
  ]);
  const steps = dice.times(1 + dice.below(3), () => {
    const [k, other] = [dice.below(stride), dice.below(stride)];
    return dice.pick([
      [`own[${k}] = x + lid;`, (data, at, x, lid) => (data[at + k] = x + lid)],
      [`own[${k}] += own[${other}] + 1;`, (data, at) => (data[at + k] += data[at + other] + 1)],
      [`if (x % 5) own[${k}] = x >> 3;`, (data, at, x) => x % 5 && (data[at + k] = x >>> 3)],
      [`own[x % ${stride}] ^= x;`, (data, at, x) => (data[at + (x % stride)] ^= x)],
    ]);
  });
  return { type, stride, start, range, steps, falls: dice.chance(25), skips: dice.chance(40) };
}

async function run(gpu, { type, stride, start, range, steps, falls, skips }) {
  const [[width, height], left] = [range.global, range.offset?.[0] ?? 0];
  const source = `kernel void k(global ${type} *data, uint width) {
    uint column = get_global_id(0) - ${left}, i = get_global_id(1) * width + ${falls ? 'width - 1 - column' : 'column'};
    uint x = i * 2654435761u >> 8, lid = ${range.local ? 'get_local_id(0)' : 0};
    ${skips ? 'if (x % 7 == 0) return;' : ''}
    global ${type} *own = data + i * ${stride} + ${start};
    ${steps.map(([text]) => text).join('\n')}
  }`;
  const data = new TYPES[type](randomWords(Math.ceil((width * height * stride) / 2) + 4, 1).buffer);
  const buffer = gpu.buffer(data);
  const { kernels } = await gpu.build(source, { options: '-cl-std=CL3.0 -wasmcl-validate' });
  await kernels.k(range, buffer, width);
  for (let i = 0; i < width * height; i++) {
    const [x, column] = [Math.imul(i, 2654435761) >>> 8, falls ? width - 1 - (i % width) : i % width];
    if (skips && x % 7 === 0) continue;
    for (const [, step] of steps) step(data, i * stride + start, x, range.local ? column % range.local[0] : 0);
  }
  expectEqual(await buffer.read(), data, 'data');
}

export const narrowChecks = (seeds) =>
  Array.from({ length: seeds }, (_, seed) => ({
    name: `narrow stores ${seed + 1}`,
    run: ({ gpu }) => run(gpu, randomCase(new Dice(seed + 1))),
  }));
