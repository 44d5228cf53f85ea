import assert from 'node:assert/strict';
import { it } from 'node:test';
import { describeOnEachDevice } from '../support/devices.js';
import { Random } from './random.js';
import { halfValue } from './halves.js';
import { HALF, range, roundTo, TYPES } from './types.js';

/** For each channel in memory, its place in a colour. */
const ORDERS = { r: [0], rg: [0, 1], rgba: [0, 1, 2, 3], bgra: [2, 1, 0, 3] };

const bounded = (x, low, high) => Math.min(Math.max(x, low), high);
const nearestEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)) + 0;

function normalized({ Array, min, max }) {
  const [low, high] = [Number(min), Number(max)];
  const encode = (x) => bounded(nearestEven(Math.fround(x * high)) || 0, low, high);
  return { Array, colour: TYPES.float, decode: (x) => Math.max(x / high, -1), encode };
}

function whole({ Array, min, max, isSigned }) {
  const encode = (x) => bounded(x, Number(min), Number(max));
  return { Array, colour: isSigned ? TYPES.int : TYPES.uint, decode: Number, encode };
}

const FORMATS = {
  unorm8: normalized(TYPES.uchar),
  unorm16: normalized(TYPES.ushort),
  snorm8: normalized(TYPES.char),
  snorm16: normalized(TYPES.short),
  uint8: whole(TYPES.uchar),
  uint16: whole(TYPES.ushort),
  uint32: whole(TYPES.uint),
  sint8: whole(TYPES.char),
  sint16: whole(TYPES.short),
  sint32: whole(TYPES.int),
  float16: {
    Array: Uint16Array,
    colour: TYPES.float,
    decode: halfValue,
    stored: halfValue,
    encode: (x) => roundTo(HALF, x, 'rte'),
  },
  float32: { Array: Float32Array, colour: TYPES.float, decode: Number, encode: Number },
};
const SUFFIXES = { float: 'f', int: 'i', uint: 'ui' };

/** `sizes` are those of the sampled axes. */
const KINDS = [
  { name: 'image1d_t', shape: { width: 8 }, sizes: [8], swizzle: 'x' },
  { name: 'image1d_array_t', shape: { width: 4, layers: 3 }, sizes: [4], swizzle: 'xy' },
  { name: 'image2d_t', shape: { width: 8, height: 3 }, sizes: [8, 3], swizzle: 'xy' },
  { name: 'image2d_array_t', shape: { width: 5, height: 2, layers: 3 }, sizes: [5, 2], swizzle: 'xyzw' },
  { name: 'image3d_t', shape: { width: 4, height: 3, depth: 2 }, sizes: [4, 3, 2], swizzle: 'xyzw' },
];
const extents = ({ shape }) => Object.values(shape);
const texelCount = (kind) => extents(kind).reduce((a, b) => a * b);

function colourOf(format, order, data, texel) {
  const colour = [0, 0, 0, order.length === 4 ? 0 : 1];
  if (texel >= 0) order.forEach((place, i) => (colour[place] = format.decode(data[texel * order.length + i])));
  return colour;
}

/** The texels that a coordinate takes along an axis, with their weights. Outside the image is -1. */
function taps(coordinate, size, { normalized, addressing, filter }) {
  let s = coordinate;
  if (addressing === 'repeat') s -= Math.floor(s);
  if (addressing === 'mirrored-repeat') s = Math.abs(s - 2 * nearestEven(s / 2));
  const u = (normalized ? s * size : s) - (filter === 'linear' ? 0.5 : 0);
  const address = (i) => {
    if (addressing === 'repeat') return (i + size) % size;
    return addressing === 'clamp' && (i < 0 || i >= size) ? -1 : bounded(i, 0, size - 1);
  };
  const [first, beyond] = [Math.floor(u), filter === 'linear' ? u - Math.floor(u) : 0];
  return [0, 1].map((step) => ({ index: address(first + step), weight: step ? beyond : 1 - beyond }));
}

function sample(kind, data, sampler, coordinates) {
  const layer = bounded(nearestEven(coordinates[kind.sizes.length]), 0, (kind.shape.layers ?? 1) - 1);
  let corners = [{ index: layer, weight: 1 }];
  for (const [axis, size] of [...kind.sizes.entries()].reverse()) {
    corners = corners.flatMap((corner) =>
      taps(coordinates[axis], size, sampler).map((tap) => ({
        index: Math.min(corner.index, tap.index) < 0 ? -1 : corner.index * size + tap.index,
        weight: corner.weight * tap.weight,
      })),
    );
  }
  const channel = (corner, i) => corner.weight * colourOf(FORMATS.unorm8, ORDERS.rg, data, corner.index)[i];
  return range(4).map((i) => corners.reduce((sum, corner) => sum + channel(corner, i), 0));
}

function assertClose(actual, expected, error, what) {
  expected.forEach((x, i) => {
    const agrees = Object.is(actual[i], x) || Math.abs(actual[i] - x) <= error(x);
    assert.ok(agrees, `${what}: element ${i} is ${actual[i]}, not ${x}`);
  });
}

async function checkSamplers(cl, kind) {
  const { kernels } = await cl.build(`
    kernel void at_floats(${kind.name} image, sampler_t sampler, global float4 *places, global float4 *out) {
      out[get_global_id(0)] = read_imagef(image, sampler, places[get_global_id(0)].${kind.swizzle});
    }
    kernel void at_ints(${kind.name} image, sampler_t sampler, global float4 *places, global float4 *out) {
      out[get_global_id(0)] = read_imagef(image, sampler, convert_int4(places[get_global_id(0)]).${kind.swizzle});
    }`);
  const random = new Random(2);
  const data = random.bits(Uint8Array, 2 * texelCount(kind));
  const image = cl.image({ ...kind.shape, channels: 'rg', type: 'unorm8', data });
  const run = async (kernel, sampler, draw) => {
    const places = range(200).map(() => range(4).map(draw));
    const out = cl.buffer(Float32Array, 4 * places.length);
    await kernel(
      { global: places.length },
      image,
      cl.sampler(sampler),
      cl.buffer(Float32Array.from(places.flat())),
      out,
    );
    const expected = places.flatMap((place) => sample(kind, data, sampler, place));
    assertClose(await out.read(), expected, () => 1e-6, JSON.stringify(sampler));
  };
  // Coordinates are short, so that their products with the sizes are exact.
  for (const addressing of ['clamp-to-edge', 'clamp', 'repeat', 'mirrored-repeat']) {
    for (const filter of ['nearest', 'linear']) {
      await run(kernels.at_floats, { normalized: true, addressing, filter }, () => random.integer(-96, 160) / 64);
    }
    if (addressing.includes('repeat')) continue;
    const far = () => (random.word() % 50 ? random.integer(-16, 72) / 8 : random.sign() * 2 ** 70);
    await run(kernels.at_floats, { addressing, filter: 'linear' }, far);
    await run(kernels.at_ints, { addressing, filter: 'nearest' }, () => random.integer(-2, 9));
  }
}

/** Kernels that move each texel to and from a buffer of colours. */
async function buildCopies(cl, kind, colour) {
  const [first, second = 1] = extents(kind);
  const place = `(int4)(i % ${first}, i / ${first} % ${second}, i / ${first * second}, 0).${kind.swizzle}`;
  const { kernels } = await cl.build(`
    kernel void read(read_only ${kind.name} image, global ${colour.name}4 *colours) {
      int i = get_global_id(0);
      colours[i] = read_image${SUFFIXES[colour.name]}(image, (${place}));
    }
    kernel void write(write_only ${kind.name} image, global ${colour.name}4 *colours) {
      int i = get_global_id(0);
      write_image${SUFFIXES[colour.name]}(image, (${place}), colours[i]);
    }`);
  return kernels;
}

async function checkFormat(cl, kind, type, channelOrders) {
  const format = FORMATS[type];
  const kernels = await buildCopies(cl, kind, format.colour);
  const [random, global] = [new Random(3), texelCount(kind)];
  const real = () =>
    random.pick([random.between(-1.2, 1.2), random.between(0, 1), random.pick([NaN, 0, 1, 1e9, -Infinity])]);
  const draw = format.colour.isFloat ? real : () => Number(format.colour.sample(random));
  for (const channels of channelOrders) {
    const order = ORDERS[channels];
    const colours = format.colour.Array.from(range(4 * global), draw);
    const [image, buffer] = [cl.image({ ...kind.shape, channels, type }), cl.buffer(colours)];
    await kernels.write({ global }, image, buffer);
    const data = await image.read();
    const encoded = range(global).flatMap((texel) => order.map((place) => format.encode(colours[4 * texel + place])));
    assertClose([...data].map(format.stored ?? Number), encoded, () => 0, `writing ${channels}`);

    await kernels.read({ global }, image, buffer);
    const decoded = range(global).flatMap((texel) => colourOf(format, order, data, texel));
    const error = (x) => (type.includes('norm') && Math.abs(x) < 1 ? Math.abs(x) * 2 ** -23 : 0);
    assertClose(await buffer.read(), decoded, error, `reading ${channels}`);
  }
}

describeOnEachDevice('images', (cl) => {
  for (const kind of KINDS) it(`samples an ${kind.name}`, () => checkSamplers(cl, kind));

  Object.keys(FORMATS).forEach((type, index) => {
    const kind = KINDS[index % KINDS.length];
    const orders = Object.keys(ORDERS).filter((order) => order !== 'bgra' || type.endsWith('8'));
    it(`writes and reads ${type} in an ${kind.name}`, () => checkFormat(cl, kind, type, orders));
  });

  it('answers queries, and reads what it has written', async () => {
    const { kernels } = await cl.build(
      `kernel void ask(read_write image2d_array_t a, image3d_t b, global int *out) {
        write_imagei(a, (int4)(1, 1, 2, 0), (int4)(-7));
        write_imagei(a, (int4)(6, 0, 2, 0), (int4)(9));
        atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
        vstore8((int8)(get_image_dim(a), get_image_array_size(a), get_image_width(b), get_image_height(b), get_image_depth(b),
                       get_image_channel_order(a) == CLK_R, get_image_channel_data_type(a) == CLK_SIGNED_INT16), 0, out);
        vstore8((int8)(get_image_dim(b), read_imagei(a, (int4)(1, 1, 2, 0))), 1, out);
      }`,
      { options: '-cl-std=CL3.0' },
    );
    const out = cl.buffer(Int32Array, 16);
    await kernels.ask(
      { global: 1 },
      cl.image({ ...KINDS[3].shape, channels: 'r', type: 'sint16' }),
      cl.image(KINDS[4].shape),
      out,
    );
    assert.deepEqual([...(await out.read())], [5, 2, 3, 4, 3, 2, 1, 1, 4, 3, 2, 0, -7, 0, 0, 1]);
  });
});
