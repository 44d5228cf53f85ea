import * as CL from '#opencl';
import { BufferObject, importBuffer } from './buffer.js';
import { bytesOf, elementsOf, isTypedArray, oneOf, rawBytes, tagOf, wholeNumber, wrongType } from './checks.js';
import type { Command } from './commands.js';
import { byteLengthOf } from './layouts.js';
import { Memory } from './memory.js';
import { checkOptions, COMMAND_OPTIONS, FORMAT_OPTIONS, IMAGE_OPTIONS, isRecord, WRITE_OPTIONS } from './options.js';
import { capture, capturePitch } from './picture-gpu.js';
import { convertPixels, PICTURE_TYPES, pictureOf, readPicture, type Picture } from './picture.js';
import type { CommandQueue } from './queue.js';
import { errorFor } from './runtime.js';
import type { Session } from './session.js';
import type * as Api from './types.js';

const ORDERS: Record<Api.ImageChannels, number> = { r: CL.CL_R, rg: CL.CL_RG, rgba: CL.CL_RGBA, bgra: CL.CL_BGRA };

const CHANNEL_TYPES: Record<Api.ImageChannelType, [number, Api.TypedArrayConstructor]> = {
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

type Size = Pick<Api.ImageDescription, 'width' | 'height' | 'depth' | 'layers'>;

const sizeText = ({ width, height, depth = 1, layers = 1 }: Size): string =>
  [width, height, ...[depth, layers].filter((size) => size > 1)].join(' by ');

/** An ImageData, or the like from a library for Node. */
const hasPixels = (value: unknown): value is ImageData => isTypedArray((value as ImageData | undefined)?.data);

const isBytes = (data: unknown): boolean => tagOf(data).startsWith('Uint8');

function pixelBytes(data: unknown, type: Api.ImageChannelType, length: number): Uint8Array {
  const array = CHANNEL_TYPES[type][1];
  const isHalves = type === 'float16' && tagOf(data) === 'Float16Array';
  const bytes =
    rawBytes(data) ?? bytesOf(isHalves ? (data as Uint16Array) : elementsOf("the image's data", data, array));
  const given = bytes.length / array.BYTES_PER_ELEMENT;
  if (given === length) return bytes;
  throw new RangeError(`the image takes ${length} elements, but the data has ${given}`);
}

export class ImageObject extends Memory implements Api.DeviceImage {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly layers: number;
  readonly channels: Api.ImageChannels;
  readonly type: Api.ImageChannelType;
  readonly byteLength: number;
  /** Its sizes in OpenCL's order, and how many of them it has. */
  readonly #region: number[];
  readonly #dimensions: number;
  /** In channels. */
  readonly #length: number;
  readonly #format: number[];

  constructor(session: Session, description: Api.ImageDescription) {
    const { width, height = 1, depth = 1, layers = 1, channels = 'rgba', data } = description;
    const { type = ({ Float32Array: 'float32', Float16Array: 'float16' } as const)[tagOf(data)] ?? 'unorm8' } =
      description;
    const given = (['height', 'depth', 'layers'] as const).filter((name) => description[name] !== undefined);
    const imageType = IMAGE_TYPES[given.join()];
    if (!imageType) throw new TypeError('an image with a depth needs a height, and cannot have layers');
    const sizes = ['width' as const, ...given].map((name) => wholeNumber(name, description[name], 1));
    const [channelType, array] = oneOf('type', type, CHANNEL_TYPES);
    const format = [oneOf('channels', channels, ORDERS), channelType];
    const length = width * height * depth * layers * channels.length;
    const byteLength = byteLengthOf(array, length);

    const flags = BigInt(CL.CL_MEM_READ_WRITE | (data === undefined ? 0 : CL.CL_MEM_COPY_HOST_PTR));
    const imageDesc = [imageType, width, height, depth, layers, 0, 0, 0, 0, 0];
    const pixels = data === undefined ? 0 : pixelBytes(data, type, length);
    const handle = session.runtime.create('clCreateImage', session.handle, flags, format, imageDesc, pixels);
    super(session, handle, { weight: session.weigh(byteLength) });
    this.width = width;
    this.height = height;
    this.depth = depth;
    this.layers = layers;
    this.channels = channels;
    this.type = type;
    this.byteLength = byteLength;
    this.#region = [...sizes, 1, 1].slice(0, 3);
    this.#dimensions = sizes.length;
    this.#length = length;
    this.#format = format;
  }

  get [Symbol.toStringTag](): string {
    return 'DeviceImage';
  }

  async read(options: Api.CommandOptions = {}): Promise<Api.NewArray<Api.TypedArray>> {
    checkOptions('read', options, COMMAND_OPTIONS);
    const array = new CHANNEL_TYPES[this.type][1](this.#length);
    await this.download(
      array,
      (address) => ['clEnqueueReadImage', this.handle, 0, ORIGIN, this.#region, 0, 0, address],
      options,
    );
    return array as Api.NewArray<Api.TypedArray>;
  }

  /** Also checks that the picture fits. */
  #textureFormatFor(picture: Size): GPUTextureFormat {
    if (sizeText(picture) !== sizeText(this)) {
      throw new RangeError(`the image is ${sizeText(this)}, but the picture is ${sizeText(picture)}`);
    }
    return (this.channels +
      oneOf('the type of an image that takes a picture', this.type, PICTURE_TYPES)) as GPUTextureFormat;
  }

  #writeData(data: unknown, options: Api.CommandOptions): Command {
    return this.upload(
      pixelBytes(data, this.type, this.#length),
      (address) => ['clEnqueueWriteImage', this.handle, 0, ORIGIN, this.#region, 0, 0, address],
      options,
    );
  }

  /** The picture goes into a buffer at once, and from there into the image when the queue gets to it. */
  #writeOnGpu(
    device: GPUDevice,
    picture: Picture,
    format: GPUTextureFormat,
    pitch: number,
    queue: CommandQueue,
    options: Api.CommandOptions,
  ): Command {
    const { session, handle, width, height } = this;
    const { runtime } = session;
    const { buffer, failure } = capture(device, picture, format, pitch);
    let [staged, view, command]: [BufferObject?, number?, Command?] = [];
    try {
      staged = importBuffer(session, buffer, Uint8Array, queue);
      const imageDesc = [CL.CL_MEM_OBJECT_IMAGE2D, width, height, 1, 1, pitch, 0, 0, 0, staged.handle];
      view = runtime.create('clCreateImage', session.handle, 0n, this.#format, imageDesc, 0);
      const copy = queue.enqueue(
        { call: ['clEnqueueCopyImage', view, handle, ORIGIN, ORIGIN, this.#region], uses: [this.usage] },
        options,
      );
      void failure.then((error) => {
        if (error)
          copy.list.blame(copy, errorFor(CL.CL_OUT_OF_RESOURCES, `WebGPU refused the picture: ${error.message}`));
      });
      return (command = copy);
    } finally {
      if (view) runtime.dispose('clReleaseMemObject', view);
      staged?.release();
      if (command) command.cleanups.push(() => buffer.destroy());
      else buffer.destroy();
    }
  }

  #writePicture(picture: Picture, options: Api.CommandOptions): Command {
    const format = this.#textureFormatFor(picture);
    const queue = this.queueFor(options);
    const device = queue.device.type === 'gpu' && this.session.runtime.module.currentGpu?.device;
    const pitch = capturePitch(this.byteLength / this.height);
    const fitsGpu =
      device &&
      Math.max(this.width, this.height) <= device.limits.maxTextureDimension2D &&
      pitch * this.height <= queue.device.maxBufferSize;
    if (fitsGpu) return this.#writeOnGpu(device, picture, format, pitch, queue, options);
    return this.#writeData(convertPixels(readPicture(picture), this.channels, this.type), options);
  }

  write(source: unknown, options: Api.CommandOptions = {}): Command {
    checkOptions('write', options, COMMAND_OPTIONS);
    const picture = pictureOf(source);
    if (picture) return this.#writePicture(picture, options);
    if (!hasPixels(source)) return this.#writeData(source, options);
    this.#textureFormatFor(source);
    const { data, width, height } = source;
    const isRgbaBytes = isBytes(data) && data.length === 4 * width * height;
    return this.#writeData(isRgbaBytes ? convertPixels(data, this.channels, this.type) : data, options);
  }

  fill(color: number | ArrayLike<number>, options: Api.CommandOptions = {}): Command {
    checkOptions('fill', options, COMMAND_OPTIONS);
    const count = this.channels.length;
    const lanes: unknown[] =
      Array.isArray(color) || isTypedArray(color) ? [...(color as Iterable<unknown>)] : Array(4).fill(color);
    if ((lanes.length !== 4 && lanes.length !== count) || lanes.some((lane) => typeof lane !== 'number')) {
      throw wrongType('the colour', `a number, or an array of ${count < 4 ? `${count} or ` : ''}4 numbers`, color);
    }
    const isInteger = this.type.includes('int');
    if (isInteger) {
      const values = 2 ** (8 * CHANNEL_TYPES[this.type][1].BYTES_PER_ELEMENT);
      const min = this.type.startsWith('u') ? 0 : -values / 2;
      for (const lane of lanes) wholeNumber('each channel of the colour', lane, min, min + values - 1);
    }
    const rgba = new (isInteger ? Uint32Array : Float32Array)(4);
    rgba.set(lanes as number[]);
    return this.enqueue(['clEnqueueFillImage', this.handle, rgba, ORIGIN, this.#region], options);
  }

  #originOf(offset: unknown = []): number[] {
    const origin: unknown[] = Array.isArray(offset) ? offset : [offset];
    if (origin.length > this.#dimensions) throw wrongType('the offset', `an array of ${this.#dimensions}`, offset);
    return [...origin.map((place) => wholeNumber('the offset', place)), ...ORIGIN].slice(0, 3);
  }

  copyTo(target: unknown, options: Api.CopyOptions = {}): Command {
    checkOptions('copyTo', options, WRITE_OPTIONS);
    if (!(target instanceof ImageObject || target instanceof BufferObject)) {
      throw wrongType('the target', 'a buffer or an image', target);
    }
    const [from, to] = [this.handle, target.handleIn(this.session, 'the target')];
    return this.enqueue(
      target instanceof ImageObject
        ? ['clEnqueueCopyImage', from, to, ORIGIN, target.#originOf(options.offset), this.#region]
        : [
            'clEnqueueCopyImageToBuffer',
            from,
            to,
            ORIGIN,
            this.#region,
            target.placeFor(this.byteLength, options.offset),
          ],
      options,
      [target.usage],
    );
  }

  copyFrom(buffer: BufferObject, options: Api.WriteOptions): Command {
    if (options.offset) throw new TypeError('a copy from a buffer fills the whole image, and takes no offset');
    if (buffer.byteLength !== this.byteLength) {
      throw new RangeError(`the image takes ${this.byteLength} bytes, but the buffer has ${buffer.byteLength}`);
    }
    return buffer.enqueue(
      ['clEnqueueCopyBufferToImage', buffer.handle, this.handle, 0, ORIGIN, this.#region],
      options,
      [this.usage],
    );
  }
}

/** From a description, or from a picture and perhaps a format. */
export function createImage(session: Session, source: unknown, format: Api.ImageFormat | undefined): ImageObject {
  const picture = pictureOf(source) ?? (hasPixels(source) && (format || !isRecord(source)) ? source : undefined);
  if (picture) checkOptions('image', (format ??= {}), FORMAT_OPTIONS);
  else if (!isRecord(source)) throw wrongType('the source', 'a description, or a picture such as a canvas', source);
  else if (format) throw new TypeError("a description has the image's channels and type in it");
  else checkOptions('image', source, IMAGE_OPTIONS);

  const halves = picture && 'data' in picture && tagOf(picture.data) === 'Float16Array' && { type: 'float16' as const };
  const description = picture
    ? { ...halves, ...format, width: picture.width, height: picture.height }
    : (source as Api.ImageDescription);
  const image = new ImageObject(session, description);
  try {
    if (!('data' in description) || description.data === undefined)
      image.usage.creation = picture ? image.write(source) : image.fill(0);
    return image;
  } catch (error) {
    image.release();
    throw error;
  }
}
