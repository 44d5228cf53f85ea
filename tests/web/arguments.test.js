import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createContext } from 'wasmcl';
import { describeOnEachDevice } from '../support/devices.js';

const SOURCE = `
kernel void scalars(global long *out, char a, ushort b, int c, uint d, long e, ulong f, float g, double h) {
  out[0] = a, out[1] = b, out[2] = c, out[3] = d, out[4] = e, out[5] = f, out[6] = as_int(g), out[7] = as_long(h);
}
kernel void vectors(global float *out, float3 a, uchar4 b, long2 c) {
  vstore8((float8)(a, convert_float4(b), (float)(c.x + c.y)), 0, out);
}
typedef struct { char tag; float3 at; } Point;
typedef struct { short count; Point points[2]; union { int whole; float real; } extra; } Shape;
kernel void shape(global float *out, Shape s) {
  vstore4((float4)(s.count, s.points[1].tag, s.points[1].at.z, s.extra.real), 0, out);
}
kernel void is_null(global int *out, global float *maybe) { *out = maybe == 0; }
kernel void objects(local int *shared, read_only image2d_t picture, sampler_t how) {}`;

const ONE = { global: 1 };
const SCALARS = [-128, 65535, -(2 ** 31), 2 ** 32 - 1, -(2 ** 53 - 1), 2n ** 64n - 2n, 1.5, -2];
const SHAPE = {
  count: 2,
  points: [
    { tag: 1, at: [1, 2, 3] },
    { tag: -4, at: [4, 5, 6.5] },
  ],
  extra: { real: 0.25 },
};

describeOnEachDevice('arguments', async (cl, device) => {
  const { kernels } = await cl.build(SOURCE);
  const results = async (kernel, type, length, ...args) => {
    const out = cl.buffer(type, length);
    kernel(ONE, out, ...args);
    return [...(await out.read())];
  };

  test('scalars, at the ends of their ranges', async () => {
    const expected = [-128n, 65535n, -(2n ** 31n), 2n ** 32n - 1n, 1n - 2n ** 53n, -2n, 0x3fc00000n, -(2n ** 62n)];
    assert.deepEqual(await results(kernels.scalars, BigInt64Array, 8, ...SCALARS), expected);
  });

  test('vectors, from arrays and typed arrays', async () => {
    const args = [Float64Array.of(0.5, 1, 2), [3, 4, 5, 255], [-1n, 8]];
    assert.deepEqual(await results(kernels.vectors, Float32Array, 8, ...args), [0.5, 1, 2, 3, 4, 5, 255, 7]);
  });

  test('structs, from objects and from their bytes', async () => {
    assert.deepEqual(await results(kernels.shape, Float32Array, 4, SHAPE), [2, -4, 6.5, 0.25]);
    assert.deepEqual(
      await results(
        kernels.shape,
        Float32Array,
        4,
        Uint8Array.from({ length: 96 }, (_, i) => (i ? 0 : 9)),
      ),
      [9, 0, 0, 0],
    );
  });

  test('null', async () => {
    assert.deepEqual(await results(kernels.is_null, Int32Array, 1, null), [1]);
    assert.deepEqual(await results(kernels.is_null, Int32Array, 1, cl.buffer(Uint8Array, 4)), [0]);
  });

  test('a kernel lists its parameters', () => {
    const common = { kind: 'buffer', readOnly: false };
    assert.deepEqual(kernels.is_null.parameters, [
      { name: 'out', type: 'global int*', layout: { scalar: 'int', lanes: 1, size: 4 }, ...common },
      { name: 'maybe', type: 'global float*', layout: { scalar: 'float', lanes: 1, size: 4 }, ...common },
    ]);
    assert.deepEqual(
      kernels.objects.parameters.map(({ kind, readOnly }) => `${kind} ${readOnly}`),
      ['local false', 'image true', 'sampler false'],
    );
  });

  test('a wrong one is named, with the kernel and the type', () => {
    const [longs, floats, ints] = [BigInt64Array, Float32Array, Int32Array].map((type) => cl.buffer(type, 8));
    const [local, image] = [cl.local(4), cl.image({ width: 1, height: 1 })];
    const cases = [
      [
        'scalars',
        [longs, ...SCALARS.with(0, 128)],
        RangeError,
        /'char a': a has to be a whole number from -128 to 127, but is 128/,
      ],
      ['scalars', [longs, ...SCALARS.with(2, 0.5)], RangeError, /'int c'.* but is 0.5/],
      ['scalars', [longs, ...SCALARS.with(3, -1)], RangeError, /'uint d'.* but is -1/],
      ['scalars', [longs, ...SCALARS.with(4, 2 ** 60)], RangeError, /'long e'.* as a BigInt/],
      ['scalars', [longs, ...SCALARS.with(6, '1')], TypeError, /'float g': g has to be a number, but is "1"/],
      ['scalars', [longs], TypeError, /\(global long\* out, char a, .*\) takes 9 arguments after the range, but got 1/],
      [
        'vectors',
        [floats, [1, 2], [1, 2, 3, 4], [1, 2]],
        TypeError,
        /'float3 a'.* an array of 3, but is an array of 2/,
      ],
      ['shape', [floats, { ...SHAPE, count: undefined }], TypeError, /'Shape s': s.count .* but is undefined/],
      ['shape', [floats, { ...SHAPE, points: [SHAPE.points[0], { tag: 1 }] }], TypeError, /s.points\[1\].at has to be/],
      ['shape', [floats, { ...SHAPE, extra: {} }], TypeError, /exactly one of the fields whole, real/],
      [
        'is_null',
        [new Int32Array(1), null],
        TypeError,
        /'global int\* out'.* cl.buffer\(\), or null, but is an Int32Array/,
      ],
      ['is_null', [ints, ints], TypeError, /maybe has to be a buffer of Float32Array, but is one of Int32Array/],
      ['objects', [4, image, cl.sampler()], TypeError, /'local int\* shared'.* cl.local\(\)/],
      ['objects', [local, ints, cl.sampler()], TypeError, /'image2d_t picture'.* but is a DeviceBuffer/],
      ['objects', [local, image, null], TypeError, /'sampler_t how'.* but is null/],
      ['objects', [local, cl.image({ width: 1 }), cl.sampler()], Error, /'image2d_t picture'/],
    ];
    for (const [name, args, type, message] of cases) {
      assert.throws(
        () => kernels[name](ONE, ...args),
        (error) => {
          assert.match(error.message, message);
          return error instanceof type && error.message.startsWith(`kernel ${name}`);
        },
      );
    }
  });

  test('a wrong range is refused', () => {
    const launch = (range) => () => kernels.is_null(range, cl.buffer(Int32Array, 1), null);
    assert.throws(launch(4), /a range such as \{ global: 1024 \}, but is 4/);
    assert.throws(launch({ global: 1.5 }), RangeError);
    assert.throws(launch({ global: 2 ** 32 + 1 }), RangeError);
    assert.throws(launch({ global: [1, 1], local: 1 }), /local has to have 2 sizes, but has 1/);
    assert.throws(launch({ global: 1 << 20, local: 1 << 20 }), { name: 'OpenCLError', code: /CL_INVALID_WORK_/ });
  });

  test("another context's objects are refused", async (t) => {
    const other = await createContext({ device });
    t.after(() => other.release());
    const [ours, theirs] = [cl.buffer(Int32Array, 1), other.buffer(Int32Array, 1)];
    assert.throws(() => kernels.is_null(ONE, theirs, null), /out belongs to another context/);
    assert.throws(() => ours.fill(1, { queue: other.queue }), /another context/);
    assert.throws(() => ours.fill(1, { after: [theirs.fill(1)] }), /another context/);
  });
});
