// What a page can show, such as a video's frame or a canvas, as the pixels of an image.
import { tagOf } from './checks.js';
import { toHalf } from './half.js';
import type { ImageChannels, ImageChannelType, TypedArray } from './types.js';

type Source = CanvasImageSource & TexImageSource;

export interface Picture {
  source: Source;
  width: number;
  height: number;
}

/** The properties that hold each kind's size in pixels. */
const SIZES: Record<string, [string, string]> = {
  HTMLImageElement: ['naturalWidth', 'naturalHeight'],
  HTMLVideoElement: ['videoWidth', 'videoHeight'],
  VideoFrame: ['displayWidth', 'displayHeight'],
  HTMLCanvasElement: ['width', 'height'],
  OffscreenCanvas: ['width', 'height'],
  ImageBitmap: ['width', 'height'],
};

const HAVE_CURRENT_DATA = 2;

/** Undefined for any other value. Browsers would draw a source that is not ready as nothing, so that is refused. */
export function pictureOf(value: unknown): Picture | undefined {
  const kind = tagOf(value);
  if (!Object.hasOwn(SIZES, kind)) return undefined;
  const [width, height] = (SIZES[kind] ?? []).map((name) => Reflect.get(value as object, name) as number);
  const { complete = true, readyState = HAVE_CURRENT_DATA } = value as { complete?: boolean; readyState?: number };
  if (width && height && complete && readyState >= HAVE_CURRENT_DATA) return { source: value as Source, width, height };
  const remedy = { HTMLImageElement: 'await its decode()', HTMLVideoElement: 'wait for its "loadeddata" event' }[kind];
  throw new TypeError(`the ${kind} has no pixels: ${remedy ?? 'it is empty, or has been closed'}`);
}

export function drawnOnCanvas({ source, width, height }: Picture, isRead: boolean): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: isRead });
  if (!context) throw new RangeError(`the browser has no canvas of ${width} by ${height} to read the picture with`);
  context.drawImage(source, 0, 0, width, height);
  return context;
}

let webgl: WebGL2RenderingContext | null | undefined;

/** The colours as the source keeps them, which may or may not be multiplied by alpha. Zeros where WebGL fails. */
function storedPixels({ source, width, height }: Picture): Uint8ClampedArray {
  const pixels = new Uint8ClampedArray(4 * width * height);
  if (webgl === undefined || webgl?.isContextLost()) webgl = new OffscreenCanvas(1, 1).getContext('webgl2');
  if (!webgl) return pixels;
  const { TEXTURE_2D, FRAMEBUFFER, COLOR_ATTACHMENT0, RGBA, UNSIGNED_BYTE } = webgl;
  const [texture, framebuffer] = [webgl.createTexture(), webgl.createFramebuffer()];
  webgl.bindTexture(TEXTURE_2D, texture);
  webgl.texImage2D(TEXTURE_2D, 0, RGBA, RGBA, UNSIGNED_BYTE, source);
  webgl.bindFramebuffer(FRAMEBUFFER, framebuffer);
  webgl.framebufferTexture2D(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, texture, 0);
  webgl.readPixels(0, 0, width, height, RGBA, UNSIGNED_BYTE, pixels);
  webgl.deleteFramebuffer(framebuffer);
  webgl.deleteTexture(texture);
  return pixels;
}

/** Whether `stored` are the colours that a 2D canvas has rounded to `drawn`, and are not multiplied by alpha. */
function areStraight(stored: Uint8ClampedArray, drawn: Uint8ClampedArray): boolean {
  let lead = 0;
  for (let i = 0; i < drawn.length; i++) {
    const alpha = (drawn[i | 3] as number) / 255;
    const [color, multiplied] = [stored[i] as number, Math.round((drawn[i] as number) * alpha)];
    const error = Math.abs(color * alpha - multiplied);
    if (i % 4 === 3 ? color !== drawn[i] : error > 1) return false;
    if (i % 4 !== 3) lead += Math.abs(color - multiplied) - error;
  }
  return lead > 0;
}

function isOpaque(rgba: Uint8ClampedArray): boolean {
  for (let i = 3; i < rgba.length; i += 4) if (rgba[i] !== 255) return false;
  return true;
}

/** RGBA bytes, not multiplied by alpha. A 2D canvas multiplies, and so loses the colour of faint pixels. */
export function readPicture(picture: Picture): Uint8ClampedArray {
  const drawn = drawnOnCanvas(picture, true).getImageData(0, 0, picture.width, picture.height).data;
  if (isOpaque(drawn)) return drawn;
  const stored = storedPixels(picture);
  return areStraight(stored, drawn) ? stored : drawn;
}

/** The types of channel that take a picture, each with the end of its WebGPU format's name. */
export const PICTURE_TYPES: Record<string, string> = {
  unorm8: '8unorm',
  uint8: '8unorm',
  float16: '16float',
  float32: '32float',
};

export function convertPixels(rgba: TypedArray, channels: ImageChannels, type: ImageChannelType): TypedArray {
  if (channels === 'rgba' && type.endsWith('8')) return rgba;
  const levels = Uint8Array.from(Array(256).keys());
  const table =
    type === 'float32'
      ? Float32Array.from(levels, (level) => level / 255)
      : type === 'float16'
        ? Uint16Array.from(levels, (level) => toHalf(level / 255))
        : levels;
  const count = channels.length;
  const pixels = new (table.constructor as Uint8ArrayConstructor)((rgba.length / 4) * count);
  for (let channel = 0; channel < count; channel++) {
    let from = 'rgba'.indexOf(channels.charAt(channel));
    for (let to = channel; to < pixels.length; to += count, from += 4)
      pixels[to] = table[rgba[from] as number] as number;
  }
  return pixels;
}
