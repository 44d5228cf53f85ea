import * as CL from '#opencl';
import { elementsOf, isTypedArray, oneOf, wholeNumber, wrongType } from './checks.js';
import type { Command } from './commands.js';
import { byteLengthOf } from './layouts.js';
import { Memory } from './memory.js';
import { checkOptions, COMMAND_OPTIONS, IMAGE_OPTIONS, isRecord } from './options.js';
import { Resource } from './resource.js';
import type { Session } from './session.js';
import type {
  CommandOptions,
  DeviceImage,
  ImageChannels,
  ImageChannelType,
  ImageDescription,
  Sampler,
  SamplerOptions,
  TypedArray,
  TypedArrayConstructor,
} from './types.js';

const ORDERS: Record<ImageChannels, number> = { r: CL.CL_R, rg: CL.CL_RG, rgba: CL.CL_RGBA, bgra: CL.CL_BGRA };

const CHANNEL_TYPES: Record<ImageChannelType, [number, TypedArrayConstructor]> = {
  unorm8: [CL.CL_UNORM_INT8, Uint8Array],
  unorm16: [CL.CL_UNORM_INT16, Uint16Array],
  snorm8: [CL.CL_SNORM_INT8, Int8Array],
  snorm16: [CL.CL_SNORM_INT16, Int16Array],
  uint8: [CL.CL_UNSIGNED_INT8, Uint8Array],
  uint16: [CL.CL_UNSIGNED_INT16, Uint16Array],
  uint32: [CL.CL_UNSIGNED_INT32, Uint32Array],
  sint8: [CL.CL_SIGNED_INT8, Int8Array],
  sint16: [CL.CL_SIGNED_INT16, Int16Array],
  sint32: [CL.CL_SIGNED_INT32, Int32Array],
  float16: [CL.CL_HALF_FLOAT, Uint16Array],
  float32: [CL.CL_FLOAT, Float32Array],
};

/** By the sizes that an image has besides its width. */
const IMAGE_TYPES: Record<string, number> = {
  '': CL.CL_MEM_OBJECT_IMAGE1D,
  layers: CL.CL_MEM_OBJECT_IMAGE1D_ARRAY,
  height: CL.CL_MEM_OBJECT_IMAGE2D,
  'height,layers': CL.CL_MEM_OBJECT_IMAGE2D_ARRAY,
  'height,depth': CL.CL_MEM_OBJECT_IMAGE3D,
};

const ORIGIN = [0, 0, 0];

const isBitmap = (value: unknown): value is ImageBitmap =>
  typeof ImageBitmap !== 'undefined' && value instanceof ImageBitmap;

function pixelsOf(bitmap: ImageBitmap): ImageData {
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('there is no 2D canvas to read the ImageBitmap with');
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, bitmap.width, bitmap.height);
}

function checkPixels(data: unknown, type: TypedArrayConstructor, length: number): TypedArray {
  const array = elementsOf("the image's data", data, type);
  if (array.length === length) return array;
  throw new RangeError(`the image takes ${length} elements, but the data has ${array.length}`);
}

export class ImageObject extends Memory implements DeviceImage {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly layers: number;
  readonly channels: ImageChannels;
  readonly type: ImageChannelType;
  readonly #region: number[];
  readonly #length: number;

  constructor(session: Session, source: ImageBitmap | ImageDescription) {
    if (typeof source !== 'object' || !source) {
      throw wrongType('the source', 'an ImageData, an ImageBitmap or a description', source);
    }
    if (isRecord(source)) checkOptions('image', source, IMAGE_OPTIONS);
    const description: ImageDescription = isBitmap(source) ? pixelsOf(source) : source;
    const { width, height = 1, depth = 1, layers = 1, channels = 'rgba', data } = description;
    const { type = data instanceof Float32Array ? 'float32' : 'unorm8' } = description;
    const given = (['height', 'depth', 'layers'] as const).filter((name) => description[name] !== undefined);
    const imageType = IMAGE_TYPES[given.join()];
    if (!imageType) throw new TypeError('an image with a depth needs a height, and cannot have layers');
    const sizes = ['width' as const, ...given].map((name) => wholeNumber(name, description[name], 1));
    const [channelType, array] = oneOf('type', type, CHANNEL_TYPES);
    const format = [oneOf('channels', channels, ORDERS), channelType];
    const length = width * height * depth * layers * channels.length;
    byteLengthOf(array, length);

    const flags = BigInt(CL.CL_MEM_READ_WRITE | (data === undefined ? 0 : CL.CL_MEM_COPY_HOST_PTR));
    const imageDesc = [imageType, width, height, depth, layers, 0, 0, 0, 0, 0];
    const pixels = data === undefined ? 0 : checkPixels(data, array, length);
    super(session, session.runtime.create('clCreateImage', session.handle, flags, format, imageDesc, pixels));
    this.width = width;
    this.height = height;
    this.depth = depth;
    this.layers = layers;
    this.channels = channels;
    this.type = type;
    this.#region = [...sizes, 1, 1].slice(0, 3);
    this.#length = length;
    if (!pixels)
      this.usage.creation = this.enqueue(['clEnqueueFillImage', this.handle, [0, 0, 0, 0], ORIGIN, this.#region], {});
  }

  get [Symbol.toStringTag](): string {
    return 'DeviceImage';
  }

  async read(options: CommandOptions = {}): Promise<TypedArray> {
    checkOptions('read', options, COMMAND_OPTIONS);
    const array = new CHANNEL_TYPES[this.type][1](this.#length);
    await this.download(
      array,
      (address) => ['clEnqueueReadImage', this.handle, 0, ORIGIN, this.#region, 0, 0, address],
      options,
    );
    return array;
  }

  write(source: TypedArray | ImageData | ImageBitmap, options: CommandOptions = {}): Command {
    checkOptions('write', options, COMMAND_OPTIONS);
    const data = isTypedArray(source) ? source : (isBitmap(source) ? pixelsOf(source) : source)?.data;
    const pixels = checkPixels(data ?? source, CHANNEL_TYPES[this.type][1], this.#length);
    return this.upload(
      pixels,
      (address) => ['clEnqueueWriteImage', this.handle, 0, ORIGIN, this.#region, 0, 0, address],
      options,
    );
  }
}

const ADDRESSING_MODES: Record<Sampler['addressing'], number> = {
  none: CL.CL_ADDRESS_NONE,
  'clamp-to-edge': CL.CL_ADDRESS_CLAMP_TO_EDGE,
  clamp: CL.CL_ADDRESS_CLAMP,
  repeat: CL.CL_ADDRESS_REPEAT,
  'mirrored-repeat': CL.CL_ADDRESS_MIRRORED_REPEAT,
};

const FILTERS: Record<Sampler['filter'], number> = { nearest: CL.CL_FILTER_NEAREST, linear: CL.CL_FILTER_LINEAR };

export class SamplerObject extends Resource implements Sampler {
  readonly normalized: boolean;
  readonly addressing: Sampler['addressing'];
  readonly filter: Sampler['filter'];

  constructor(
    session: Session,
    { normalized = false, addressing = 'clamp-to-edge', filter = 'nearest' }: SamplerOptions,
  ) {
    const modes = [oneOf('addressing', addressing, ADDRESSING_MODES), oneOf('filter', filter, FILTERS)];
    super(
      session,
      session.runtime.create('clCreateSampler', session.handle, normalized ? 1 : 0, ...modes),
      'clReleaseSampler',
    );
    this.normalized = normalized;
    this.addressing = addressing;
    this.filter = filter;
  }

  get [Symbol.toStringTag](): string {
    return 'Sampler';
  }
}
