// Random kernels with wild stores, some aimed at other buffers. WILD_SEEDS=first,count runs others.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createContext } from 'wasmcl';
import { DEVICES } from '../support/devices.js';
import { GROUP, LENGTH, wildKernel } from './wild.js';

const [FIRST_SEED, SEED_COUNT] = (process.env.WILD_SEEDS ?? '0,200').split(',').map(Number);
const [MAX_ITEMS, CANARY] = [160, 0x5eed5eed];
/** A device, its vector width, and its share of the seeds. Shaders take far longer to compile. */
const SETTINGS = [
  ['cpu', undefined, 0.6],
  ['cpu', '1', 0.15],
  ['cpu', '4', 0.1],
  ['cpu', '16', 0.15],
  ['gpu', undefined, 0.1],
];

async function checkKernels(cl, device, first, count) {
  const canaries = [];
  const besideCanary = (buffer) => (canaries.push(cl.buffer(new Int32Array(256).fill(CANARY))), buffer);
  besideCanary();
  const [a, b] = [LENGTH, 40].map((length) => besideCanary(cl.buffer(new Int32Array(length))));
  const indices = besideCanary(cl.buffer(new Int32Array(MAX_ITEMS)));
  const ones = cl.buffer(new Int32Array(40).fill(1));
  const image = besideCanary(cl.image({ width: 4, height: 4, type: 'sint32' }));
  const { kernels: helpers } = await cl.build('kernel void find(global int *p, global uint *at) { *at = (size_t)p; }');
  const found = cl.buffer(Uint32Array, 1);
  const addressOf = async (buffer) => (helpers.find({ global: 1 }, buffer, found), (await found.read())[0]);
  const [start, targets] = [await addressOf(a), []];
  for (const canary of canaries) targets.push(await addressOf(canary));

  for (let seed = first; seed < first + count; seed++) {
    const { source, options, expected, dice } = wildKernel(seed);
    const program = await cl.build(source, { options });
    const canary = dice.pick(targets) + 64;
    const aimed = (canary - start) >> 2;
    const anywhere = () => dice.pick([aimed, dice.below(400) - 200, Number(BigInt.asIntN(20, dice.bits())), 1 << 30]);
    // The first launch is tame, so that the code may rest on a proof that the others break.
    for (const launch of [
      { items: GROUP, n: 5, far: 3, indices: dice.times(MAX_ITEMS, () => dice.below(8)) },
      { items: GROUP, n: 5, far: aimed, indices: dice.times(MAX_ITEMS, () => dice.below(8)) },
      { items: MAX_ITEMS, n: 20 + dice.below(200), far: anywhere(), indices: dice.times(MAX_ITEMS, anywhere) },
    ]) {
      a.fill(0);
      indices.write(Int32Array.from(launch.indices));
      const rest = [ones, image, launch.n, launch.far, canary, 1];
      await program.kernels.wild(
        { global: launch.items, local: GROUP },
        a,
        b,
        null,
        cl.local(Int32Array, 8),
        indices,
        ...rest,
      );
      const [actual, allowed] = [await a.read(), expected(launch)];
      // WebGPU may send a store anywhere in the launch's own buffers.
      const wrong = device === 'cpu' ? actual.findIndex((value, at) => !allowed[at].includes(value)) : -1;
      assert.equal(wrong, -1, `seed ${seed} left ${actual[wrong]} in a[${wrong}] with n = ${launch.n}:\n${source}`);
    }
    for (const buffer of canaries)
      assert.ok(
        (await buffer.read()).every((word) => word === CANARY),
        `seed ${seed} hit another buffer:\n${source}`,
      );
    program.release();
  }
}

let next = FIRST_SEED;
for (const [device, width, share] of SETTINGS) {
  const [first, count] = [next, Math.ceil(share * SEED_COUNT)];
  next += count;
  if (!DEVICES.includes(device)) continue;
  test(`wild stores spare other buffers and the heap (${device}${width ? `, width ${width}` : ''})`, async () => {
    const errors = [];
    const environment = width ? { WASMCL_VECTOR_WIDTH: width } : {};
    const cl = await createContext({ device, environment, onError: (message) => errors.push(message) });
    await checkKernels(cl, device, first, count).finally(() => cl.release());
    assert.deepEqual(
      errors.filter((message) => !/^kernel 'wild' stores/.test(message)),
      [],
    );
  });
}
