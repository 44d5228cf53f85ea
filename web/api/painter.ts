// Pixels from a GPUBuffer onto a canvas that has a WebGPU context.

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

class GpuPainter {
  readonly #format = navigator.gpu.getPreferredCanvasFormat();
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
    // Another device may have drawn on the canvas since.
    const wanted = { device, format: this.#format, alphaMode: 'premultiplied' } as const;
    const current = context.getConfiguration?.() ?? {};
    if (Object.entries(wanted).some(([name, value]) => Reflect.get(current, name) !== value)) context.configure(wanted);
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

export function painterOn(device: GPUDevice): GpuPainter {
  const painter = painters.get(device) ?? new GpuPainter(device);
  painters.set(device, painter);
  return painter;
}

let spare: Promise<GPUDevice> | undefined;

/** A device that belongs to no context, to show the CPU's pixels with. */
export function spareDevice(): Promise<GPUDevice> {
  const forget = (): undefined => (spare = undefined);
  return (spare ??= navigator.gpu.requestAdapter().then(async (adapter) => {
    const device = await adapter?.requestDevice().catch(forget);
    void device?.lost.then(forget);
    if (device) return device;
    forget();
    throw new Error('the canvas has a WebGPU context, but there is no device to draw on it with');
  }));
}
