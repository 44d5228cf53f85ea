// Pixels onto a canvas: through WebGPU where they are on the GPU, and else through a 2D context.
import { CL_COMPLETE, CL_IMAGE_ROW_PITCH } from '#opencl';
import { BufferObject } from './buffer.js';
import { wrongType } from './checks.js';
import { ImageObject } from './image.js';
import { checkOptions, COMMAND_OPTIONS } from './options.js';
import type { CommandQueue } from './queue.js';
import type { Session } from './session.js';
import type { CommandOptions } from './types.js';

type Canvas = HTMLCanvasElement | OffscreenCanvas;

interface Picture {
  memory: BufferObject | ImageObject;
  width: number;
  height: number;
  isFloat: boolean;
}

const SHADER = `
struct Picture { first: u32, pitch: u32, is_float: u32 }
@group(0) @binding(0) var<uniform> picture: Picture;
@group(0) @binding(1) var<storage> words: array<u32>;
@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
}
@fragment fn pixel(@builtin(position) at: vec4f) -> @location(0) vec4f {
  let row = picture.first + u32(at.y) * picture.pitch;
  var color = unpack4x8unorm(words[row + u32(at.x)]);
  if picture.is_float != 0 {
    let i = row + 4 * u32(at.x);
    color = saturate(bitcast<vec4f>(vec4u(words[i], words[i + 1], words[i + 2], words[i + 3])));
  }
  return vec4f(color.rgb * color.a, color.a);
}`;

function pictureOf(canvas: Canvas, memory: unknown): Picture {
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
function resize(canvas: Canvas, { width, height }: Picture): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

async function drawIn2d(canvas: Canvas, picture: Picture, options: CommandOptions): Promise<void> {
  const context = (canvas as HTMLCanvasElement).getContext('2d');
  if (!context)
    throw new TypeError("the canvas has another kind of context; the CPU's pixels need a canvas of their own");
  const data = await picture.memory.read(options);
  const { buffer } = 'bytes' in data ? data.bytes : data;
  const bytes = picture.isFloat
    ? new Uint8ClampedArray(new Float32Array(buffer).map((channel) => 255 * channel))
    : new Uint8ClampedArray(buffer as ArrayBuffer);
  resize(canvas, picture);
  context.putImageData(new ImageData(bytes, picture.width, picture.height), 0, 0);
}

class GpuPainter {
  readonly #format = navigator.gpu.getPreferredCanvasFormat();
  readonly #configured = new WeakSet<GPUCanvasContext>();
  readonly #pipeline: GPURenderPipeline;
  readonly #uniform: GPUBuffer;

  constructor(private readonly device: GPUDevice) {
    const module = device.createShaderModule({ code: SHADER });
    const fragment = { module, targets: [{ format: this.#format }] };
    this.#pipeline = device.createRenderPipeline({ layout: 'auto', vertex: { module }, fragment });
    this.#uniform = device.createBuffer({ size: 16, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
  }

  /** `offset` and `pitch` are in bytes. */
  paint(context: GPUCanvasContext, buffer: GPUBuffer, offset: number, pitch: number, isFloat: boolean): void {
    const { device } = this;
    if (!this.#configured.has(context)) context.configure({ device, format: this.#format, alphaMode: 'premultiplied' });
    this.#configured.add(context);
    device.queue.writeBuffer(this.#uniform, 0, Uint32Array.of(offset / 4, pitch / 4, Number(isFloat)));
    const entries = [this.#uniform, buffer].map((buffer, binding) => ({ binding, resource: { buffer } }));
    const encoder = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
    pass.setPipeline(this.#pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: this.#pipeline.getBindGroupLayout(0), entries }));
    pass.draw(3);
    pass.end();
    device.queue.submit([encoder.finish()]);
  }
}

const painters = new WeakMap<GPUDevice, GpuPainter>();

async function drawOnGpu(
  context: GPUCanvasContext,
  picture: Picture,
  queue: CommandQueue,
  options: CommandOptions,
): Promise<void> {
  const { memory, width, isFloat } = picture;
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
    const painter = painters.get(device) ?? new GpuPainter(device);
    painters.set(device, painter);
    resize(context.canvas, picture);
    painter.paint(context, runtime.module.gpuBufferOf(record), offset, pitch, isFloat);
  } finally {
    if (!runtime.ending) runtime.call('clSetUserEventStatus', painted, CL_COMPLETE);
    runtime.dispose('clReleaseEvent', painted);
    runtime.dispose('clReleaseMemObject', pixels);
  }
}

export async function draw(session: Session, canvas: Canvas, pixels: unknown, options: CommandOptions): Promise<void> {
  if (typeof canvas?.getContext !== 'function') throw wrongType('the canvas', 'a canvas', canvas);
  checkOptions('draw', options, COMMAND_OPTIONS);
  const picture = pictureOf(canvas, pixels);
  picture.memory.handleIn(session, 'the pixels');
  const queue = picture.memory.queueFor(options);
  const context = queue.device.type === 'gpu' ? (canvas as HTMLCanvasElement).getContext('webgpu') : null;
  return context ? drawOnGpu(context, picture, queue, options) : drawIn2d(canvas, picture, options);
}
