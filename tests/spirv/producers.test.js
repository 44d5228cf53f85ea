// Modules from Clang and from llvm-spirv give what the same source gives through our own front end.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { compileEach, folderWith } from '../support/compiler.js';
import { describeOnEachDevice } from '../support/devices.js';
import { inPackage } from '../support/paths.js';
import { produceSpirv, PRODUCERS } from '../support/spirv.js';

const SOURCE = inPackage('tests/spirv/kernels.cl');
const INPUT = Int32Array.from({ length: 64 }, (_, i) => Math.imul(i + 1, 0x9e3779b1) >> (i % 24));
const NAMES = [...readFileSync(SOURCE, 'utf8').matchAll(/^KERNEL\((\w+)\)/gm)].map((match) => match[1]);

/** Each producer, with 32 and with 64 address bits. */
const SETTINGS = PRODUCERS.flatMap((producer) => [producer, `${producer} -m64`]);

async function produce(setting, path) {
  const [producer, ...flags] = setting.split(' ');
  const { code, log } = await produceSpirv(producer, path, ['-cl-std=CL2.0', ...flags]);
  assert.ok(code, log);
  return code;
}

const fromText = (producer, text) => produce(producer, join(folderWith({ 'k.cl': text }), 'k.cl'));
const modules = Object.fromEntries(
  await Promise.all(SETTINGS.map(async (each) => [each, await produce(each, SOURCE)])),
);

async function run(cl, kernel) {
  const out = cl.buffer(Int32Array, 4 * INPUT.length);
  kernel({ global: INPUT.length, local: 16 }, out, cl.buffer(INPUT));
  return out.read();
}

describeOnEachDevice('SPIR-V', async (cl) => {
  test('from clang may have a flexible array member', async () => {
    const source = 'struct L { int n, items[]; }; kernel void k(global struct L *l) { l->items[l->n] = sizeof *l; }';
    const list = cl.buffer(Int32Array.of(1, 0, 0));
    (await cl.build(await fromText('clang', source))).kernels.k({ global: 1 }, list);
    assert.deepEqual([...(await list.read())], [1, 0, 4]);
  });

  const reference = await cl.build(readFileSync(SOURCE, 'utf8'), { options: '-cl-std=CL3.0' });
  for (const producer of SETTINGS) {
    describe(`from ${producer}`, async () => {
      const { kernels } = await cl.build(modules[producer], { options: '-wasmcl-validate' });
      for (const name of NAMES)
        test(name, async () => assert.deepEqual(await run(cl, kernels[name]), await run(cl, reference.kernels[name])));

      test('size_t and stored pointers are as wide as the module says', async () => {
        const source = `
          struct Link { global long *to; char tag; };
          kernel void k(global long *out, global struct Link *link) {
            link->to = out + 2;
            link->tag = 9;
            out[0] = get_global_id(0) - 1;
            out[1] = ((global size_t *)link)[0] - (size_t)out;
            *link->to = link->to - (out + 5);
          }`;
        const [out, link] = [cl.buffer(BigInt64Array, 3), cl.buffer(Uint8Array.from({ length: 16 }, () => 0xff))];
        (await cl.build(await fromText(producer, source))).kernels.k({ global: 1 }, out, link);
        const isWide = producer.endsWith('64');
        assert.deepEqual([...(await out.read())], [isWide ? -1n : 0xffffffffn, 16n, -3n]);
        assert.equal((await link.read())[isWide ? 8 : 4], 9);
      });

      test('arguments of every kind arrive', async () => {
        const source = `
          typedef struct { char tag; float2 pair; } S;
          kernel void k(global float *out, uint big, int negative, S s, float4 v, local float *shared,
                        read_only image2d_t image, sampler_t sampler) {
            shared[0] = s.pair.y + s.tag;
            vstore4((float4)(big >> 24, negative, shared[0], v.z), 0, out);
            out[4] = read_imagef(image, sampler, (float2)(1.5f, 0.5f)).y + get_image_width(image);
          }`;
        const { k } = (await cl.build(await fromText(producer, source))).kernels;
        const out = cl.buffer(Float32Array, 5);
        const data = Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8);
        const image = cl.image({ width: 2, height: 1, channels: 'rgba', type: 'float32', data });
        const s = { field0: 1, field1: [2, 3] };
        k({ global: 1 }, out, 0xf0000000, -7, s, [4, 5, 6, 7], cl.local(4), image, cl.sampler());
        assert.deepEqual([...(await out.read())], [0xf0, -7, 4, 6, 8]);
      });
    });
  }
});

test('no change to a module upsets the reader', async () => {
  const source = 'kernel void k(global int *p) { int a[2] = {1, 2}; while (*p < 9) *p += a[abs(*p) & 1]; }';
  const code = await fromText('clang', source);
  const files = {};
  for (let at = 0; at < code.length; at += 4) {
    files[`cut-${at}.spv`] = code.subarray(0, at);
    files[`changed-${at}.spv`] = Buffer.from(code).fill(code[at] + 1, at, at + 1);
  }
  const results = await compileEach(folderWith(files), Object.keys(files), { flags: ['--emit', 'none'] });
  for (const { succeeded, log } of results) assert.ok(succeeded || /^error: (?!internal)/.test(log), log);
  assert.ok(results.filter(({ succeeded }) => !succeeded).length > results.length / 2);
});
