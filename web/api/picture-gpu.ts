// A picture into a GPUBuffer, with no trip through the CPU.
import { drawnOnCanvas, type Picture } from './picture.js';

/** WebGPU copies textures in rows of a multiple of this many bytes. */
const ROW_ALIGNMENT = 256;

export interface Capture {
  buffer: GPUBuffer;
  /** WebGPU's complaint, if it has one. */
  failure: Promise<GPUError | null>;
}

export const capturePitch = (rowBytes: number): number => Math.ceil(rowBytes / ROW_ALIGNMENT) * ROW_ALIGNMENT;

function copyToTexture(device: GPUDevice, picture: Picture, texture: GPUTexture): void {
  const copy = (source: unknown): undefined =>
    device.queue.copyExternalImageToTexture({ source: source as ImageBitmap }, { texture }, [
      picture.width,
      picture.height,
    ]);
  // An <img> that has chosen among sizes has other pixels than its natural size says.
  const { currentSrc, src, naturalWidth } = picture.source as HTMLImageElement;
  try {
    if (!naturalWidth || currentSrc === src) return copy(picture.source);
  } catch {
    // Not every browser takes every kind of source. One that may not be read is refused again below.
  }
  copy(drawnOnCanvas(picture, false).canvas);
}

/** Takes the picture as it is now. The caller destroys the buffer. */
export function capture(device: GPUDevice, picture: Picture, format: GPUTextureFormat, bytesPerRow: number): Capture {
  const { width, height } = picture;
  const [{ COPY_SRC, COPY_DST, RENDER_ATTACHMENT }, buffers] = [GPUTextureUsage, GPUBufferUsage];
  device.pushErrorScope('validation');
  device.pushErrorScope('out-of-memory');
  const popScopes = (): Promise<GPUError | null> =>
    Promise.all([device.popErrorScope(), device.popErrorScope()]).then(
      ([memory, validation]) => memory ?? validation,
      // The loss of the device is reported by the commands.
      () => null,
    );
  const texture = device.createTexture({
    size: [width, height],
    format,
    usage: COPY_SRC | COPY_DST | RENDER_ATTACHMENT,
  });
  try {
    copyToTexture(device, picture, texture);
    const usage = buffers.STORAGE | buffers.COPY_SRC | buffers.COPY_DST;
    const buffer = device.createBuffer({ size: bytesPerRow * height, usage });
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
    device.queue.submit([encoder.finish()]);
    return { buffer, failure: popScopes() };
  } catch (error) {
    void popScopes();
    throw error;
  } finally {
    texture.destroy();
  }
}
