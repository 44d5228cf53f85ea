// Pixels onto a canvas: through WebGPU where they are on the GPU, and else through a 2D context.
import { CL_COMPLETE, CL_IMAGE_ROW_PITCH } from '#opencl';
import { BufferObject } from './buffer.js';
import { wrongType } from './checks.js';
import { ImageObject } from './image.js';
import { checkOptions, COMMAND_OPTIONS } from './options.js';
import { painterOn, spareDevice } from './painter.js';
import type { CommandQueue } from './queue.js';
import type { Session } from './session.js';
import type { CommandOptions } from './types.js';

type Canvas = HTMLCanvasElement | OffscreenCanvas;

interface Frame {
  memory: BufferObject | ImageObject;
  width: number;
  height: number;
  isFloat: boolean;
}

function frameOf(canvas: Canvas, memory: unknown): Frame {
  if (memory instanceof ImageObject) {
    const { width, height, depth, layers, channels, type } = memory;
    if (channels !== 'rgba' || !['unorm8', 'uint8', 'float32'].includes(type) || depth * layers > 1) {
      throw new TypeError('an image to draw has to be 2D, with the channels "rgba" of "unorm8", "uint8" or "float32"');
    }
    return { memory, width, height, isFloat: type === 'float32' };
  }
  if (!(memory instanceof BufferObject)) throw wrongType('the pixels', 'a buffer or an image', memory);
  const { width, height } = canvas;
  const isFloat = memory.type === Float32Array || ('scalar' in memory.type && memory.type.scalar === 'float');
  const needed = width * height * (isFloat ? 16 : 4);
  if (memory.byteLength === needed) return { memory, width, height, isFloat };
  throw new RangeError(
    `a canvas of ${width} by ${height} takes ${needed} bytes, but the buffer has ${memory.byteLength}`,
  );
}

/** Assigning a size clears a canvas, even if it is the old one. */
function resize(canvas: Canvas, { width, height }: Frame): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

async function readBytes({ memory, isFloat }: Frame, options: CommandOptions): Promise<Uint8ClampedArray<ArrayBuffer>> {
  const data = await memory.read(options);
  const buffer = ('bytes' in data ? data.bytes : data).buffer as ArrayBuffer;
  return isFloat
    ? new Uint8ClampedArray(new Float32Array(buffer).map((channel) => 255 * channel))
    : new Uint8ClampedArray(buffer);
}

/** A canvas keeps its first kind of context, so one that has shown the GPU's pixels gets these through WebGPU too. */
async function drawFromHost(canvas: HTMLCanvasElement, frame: Frame, options: CommandOptions): Promise<void> {
  const context = canvas.getContext('2d') ?? canvas.getContext('webgpu');
  if (!context) throw new TypeError('the canvas has another kind of context than "2d" or "webgpu"');
  if ('putImageData' in context) {
    const bytes = await readBytes(frame, options);
    resize(canvas, frame);
    return context.putImageData(new ImageData(bytes, frame.width, frame.height), 0, 0);
  }
  const [bytes, device] = await Promise.all([readBytes(frame, options), spareDevice()]);
  const buffer = device.createBuffer({ size: bytes.length, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, bytes);
  resize(canvas, frame);
  painterOn(device).paint(context, buffer, 0, 4 * frame.width, false);
  buffer.destroy();
}

async function drawOnGpu(
  context: GPUCanvasContext,
  frame: Frame,
  queue: CommandQueue,
  options: CommandOptions,
): Promise<void> {
  const { memory, width, isFloat } = frame;
  const { runtime, handle } = memory.session;
  const { record, offset } = memory.gpuPlace();
  const pitch =
    memory instanceof ImageObject
      ? runtime.queryNumber('clGetImageInfo', memory.handle, CL_IMAGE_ROW_PITCH)
      : width * (isFloat ? 16 : 4);
  const migration = memory.migrate(queue, options);
  // Until the pixels are painted, later commands must not change them, nor a release free them.
  const [pixels, painted] = [memory.handle, runtime.create('clCreateUserEvent', handle)];
  runtime.call('clRetainMemObject', pixels);
  try {
    runtime.call('clEnqueueBarrierWithWaitList', queue.handle, 1, [painted], 0);
    await migration;
    memory.session.checkOpen();
    const device = runtime.module.currentGpu?.device;
    if (!device) throw new Error('the GPU device was lost');
    resize(context.canvas, frame);
    painterOn(device).paint(context, runtime.module.gpuBufferOf(record), offset, pitch, isFloat);
  } finally {
    if (!runtime.ending) runtime.call('clSetUserEventStatus', painted, CL_COMPLETE);
    runtime.dispose('clReleaseEvent', painted);
    runtime.dispose('clReleaseMemObject', pixels);
  }
}

export async function draw(session: Session, canvas: Canvas, pixels: unknown, options: CommandOptions): Promise<void> {
  if (typeof canvas?.getContext !== 'function') throw wrongType('the canvas', 'a canvas', canvas);
  checkOptions('draw', options, COMMAND_OPTIONS);
  const frame = frameOf(canvas, pixels);
  frame.memory.handleIn(session, 'the pixels');
  const queue = frame.memory.queueFor(options);
  const context = queue.device.type === 'gpu' ? (canvas as HTMLCanvasElement).getContext('webgpu') : null;
  return context
    ? drawOnGpu(context, frame, queue, options)
    : drawFromHost(canvas as HTMLCanvasElement, frame, options);
}
