// Runs of loads and stores at nearby addresses, which the compiler merges, against a DataView.
import { Dice } from '../random/dice.js';
import { expectEqual, randomWords } from './support.js';

const [ITEMS, OWN_BYTES, SOURCE_BYTES] = [64, 48, 1024];
const TYPES = {
  uchar: [1, 'Uint8'],
  char: [1, 'Int8'],
  ushort: [2, 'Uint16'],
  short: [2, 'Int16'],
  uint: [4, 'Uint32'],
  float: [4, 'Uint32'],
};

/** Each step is a statement and what it does to { x, at, own, source, data }, of which the last two are views. */
function randomLoads(dice) {
  const type = dice.pick(['uchar', 'uchar', 'char', 'ushort', 'short']);
  const [size, name] = TYPES[type];
  const [pointer, view, start] = dice.pick([
    [`(global const ${type} *)source + at / ${size}`, 'source', (s) => s.at - (s.at % size)],
    [`(global const ${type} *)source + at / ${size}`, 'source', (s) => s.at - (s.at % size)],
    [`(global ${type} *)(data + own) + at % 4 + 9`, 'data', (s) => s.own + ((s.at % 4) + 9) * size],
  ]);
  const read = (s, k) => s[view][`get${name}`](start(s) + k * size, true);
  const mix = (s, k) => (s.x = (Math.imul(s.x, 31) + read(s, k)) >>> 0);
  if (dice.chance(25)) {
    const lanes = dice.pick([2, 3, 4, 8]);
    const uses = dice.times(lanes, (k) => `x = x * 31 + v.s${k};`).join(' ');
    return [
      [`{ ${type}${lanes} v = vload${lanes}(0, ${pointer}); ${uses} }`, (s) => dice.times(lanes, (k) => mix(s, k))],
    ];
  }
  const reach = dice.pick([3, 6, 20]);
  return dice.times(3 + dice.below(6), () => {
    const k = dice.below(reach) - 9;
    return [`x = x * 31 + (${pointer})[${k}];`, (s) => mix(s, k)];
  });
}

function randomStores(dice) {
  const [first, count, falls] = [dice.pick([0, 0, 4, 8, dice.below(8)]), dice.pick([2, 4, 4, 3]), dice.chance(30)];
  return dice.times(count, (i) => {
    const word = first + (falls ? count - 1 - i : i);
    const [target, put] = [dice.chance(10) ? 'alias' : 'data', (s, k, v) => s.data.setUint32(s.own + 4 * k, v, true)];
    const place = (type) => `*(global ${type} *)(${target} + own + ${4 * word})`;
    return dice.call([
      [4, () => [`${place('uint')} = x + ${i};`, (s) => put(s, word, s.x + i)]],
      [2, () => [`${place('float')} = as_float(x >> 3 | 1 << 29);`, (s) => put(s, word, (s.x >>> 3) | (1 << 29))]],
      [
        word % 2 === 0,
        () => [`${place('ulong')} = upsample(~x, x);`, (s) => [put(s, word, s.x), put(s, word + 1, ~s.x)]],
      ],
    ]);
  });
}

/** What may come between the members of a run, and must not be overtaken. */
function randomInterruption(dice) {
  const [target, byte] = [dice.pick(['data', 'alias']), dice.below(OWN_BYTES)];
  const word = byte & ~3;
  return dice.pick([
    [`${target}[own + ${byte}] = x;`, (s) => s.data.setUint8(s.own + byte, s.x)],
    [`x ^= ${target}[own + ${byte}];`, (s) => (s.x = (s.x ^ s.data.getUint8(s.own + byte)) >>> 0)],
    [`*(global uint *)(${target} + own + x % 12 * 4) = 7;`, (s) => s.data.setUint32(s.own + (s.x % 12) * 4, 7, true)],
    [
      `if (x & 1) *(global uint *)(data + own + ${word}) = 9;`,
      (s) => s.x & 1 && s.data.setUint32(s.own + word, 9, true),
    ],
  ]);
}

async function run(gpu, dice) {
  const steps = dice.times(5, () => dice.pick([randomLoads, randomStores])(dice)).flat();
  for (let left = dice.below(4); left--;) steps.splice(dice.below(steps.length), 0, randomInterruption(dice));
  const text = `kernel void k(global uint *out, global const uchar *source, global uchar *data, global uchar *alias) {
    uint id = get_global_id(0), x = id, at = 18 + id * 15, own = id * ${OWN_BYTES};
    ${steps.map(([statement]) => statement).join('\n')}
    out[id] = x;
  }`;
  const [source, data] = [randomWords(SOURCE_BYTES / 4, 1), randomWords((ITEMS * OWN_BYTES) / 4, 2)];
  const [input, both] = [source, data].map((words) => gpu.buffer(new Uint8Array(words.buffer)));
  const out = gpu.buffer(Uint32Array, ITEMS);
  const { kernels } = await gpu.build(text, { options: '-cl-std=CL3.0 -wasmcl-validate' });
  await kernels.k({ global: ITEMS }, out, input, both, both);
  const views = { source: new DataView(source.buffer), data: new DataView(data.buffer) };
  const expected = dice.times(ITEMS, (id) => {
    const state = { x: id, at: 18 + id * 15, own: id * OWN_BYTES, ...views };
    for (const [, step] of steps) step(state);
    return state.x;
  });
  expectEqual(await out.read(), expected, `${text}\nout`);
  expectEqual(await both.read(), new Uint8Array(data.buffer), `${text}\ndata`);
}

export const neighbourChecks = (seeds) =>
  Array.from({ length: seeds }, (_, seed) => ({
    name: `neighbouring accesses ${seed + 1}`,
    run: ({ gpu }) => run(gpu, new Dice(seed + 1)),
  }));
