// A kernel with the arguments that the form describes.
import type {
  Context,
  DeviceBuffer,
  DeviceImage,
  ImageChannels,
  ImageChannelType,
  Kernel,
  KernelArgument,
  Layout,
  Queue,
  Releasable,
  SamplerOptions,
  TypedArray,
} from 'wasmcl';
import { vectorOf } from '../inputs/elements.js';
import { CHANNEL_SCALARS, describeParameter, sizesOfImage, type Parameter } from '../inputs/signature.js';
import { InputError, Values, type Clock, type Grid } from '../inputs/values.js';
import type { Job, Memory } from './messages.js';

const CHANNEL_ARRAYS = {
  uchar: Uint8Array,
  uint: Uint32Array,
  int: Int32Array,
  half: Uint16Array,
  float: Float32Array,
};

interface Allocation {
  name: string;
  layout: Layout;
  grid: Grid | undefined;
  before: Uint8Array;
  /** `before`, as the kind of array that the memory takes. */
  data: TypedArray;
  memory: DeviceBuffer | DeviceImage;
}

export class Launch {
  readonly #parameters: Parameter[];
  readonly #allocations: Allocation[] = [];
  readonly #held: Releasable[] = [];
  /** The arguments that last from run to run, by name. */
  readonly #lasting = new Map<string, KernelArgument>();
  readonly #queue: Queue;

  constructor(
    private readonly cl: Context,
    private readonly kernel: Kernel,
    private readonly job: Job,
  ) {
    this.#parameters = kernel.parameters.map(describeParameter);
    this.#held.push((this.#queue = cl.createQueue({ profiling: true })));
  }

  #allocate(allocation: Allocation): KernelArgument {
    this.#allocations.push(allocation);
    this.#held.push(allocation.memory);
    return allocation.memory;
  }

  #buffer({ name, layout }: Parameter, values: Values): KernelArgument {
    const [length = 1] = values.sizes(`${name}@length`, 1);
    const grid = values.gridOf(length);
    const before = values.bytes(name, layout, length, grid);
    return this.#allocate({ name, layout, grid, before, data: before, memory: this.cl.buffer(before) });
  }

  #image({ name, type: imageType }: Parameter, values: Values): KernelArgument {
    const [channels, type] = values.text(`${name}@format`).split(' ') as [ImageChannels, keyof typeof CHANNEL_SCALARS];
    if (!Object.hasOwn(CHANNEL_SCALARS, type)) throw new InputError(`${name}@format`, 'it is none of those on offer');
    const names = sizesOfImage(imageType);
    const given = values.sizes(`${name}@size`, names.length);
    const sizes = names.map((_, index) => given[index] ?? 1);
    const scalar = CHANNEL_SCALARS[type] as keyof typeof CHANNEL_ARRAYS;
    const layout = vectorOf(scalar, channels.length);
    const [width = 1] = sizes;
    const grid = sizes.length > 1 ? { columns: width, perCell: 1 } : undefined;
    const before = values.bytes(
      name,
      layout,
      sizes.reduce((a, b) => a * b),
      grid,
      type === 'unorm8' ? 255 : 1,
    );
    const data = new CHANNEL_ARRAYS[scalar](before.buffer);
    const description = Object.fromEntries(names.map((size, index) => [size, sizes[index]]));
    const memory = this.cl.image({ ...description, width, channels, type: type satisfies ImageChannelType, data });
    return this.#allocate({ name, layout, grid, before, data, memory });
  }

  #sampler({ name }: Parameter, values: Values): KernelArgument {
    const [coordinates, addressing, filter] = ['coordinates', 'addressing', 'filter'].map((what) =>
      values.text(`${name}@${what}`),
    );
    const sampler = this.cl.sampler({ normalized: coordinates === 'normalized', addressing, filter } as SamplerOptions);
    this.#held.push(sampler);
    return sampler;
  }

  #argument(parameter: Parameter, values: Values): KernelArgument {
    const { name, kind, layout } = parameter;
    if (kind === 'value') return values.bytes(name, layout);
    if (kind === 'local') return this.cl.local(values.sizes(`${name}@length`, 1)[0]! * layout.size);
    const make = (): KernelArgument =>
      kind === 'buffer'
        ? this.#buffer(parameter, values)
        : kind === 'image'
          ? this.#image(parameter, values)
          : this.#sampler(parameter, values);
    if (!this.#lasting.has(name)) this.#lasting.set(name, make());
    return this.#lasting.get(name)!;
  }

  /** Resolves to the kernel's time. */
  async run(clock: Clock, signal: AbortSignal): Promise<number> {
    const values = new Values(this.#parameters, this.job.texts, clock);
    const { global, local, offset } = values;
    const args = this.#parameters.map((parameter) => this.#argument(parameter, values));
    const event = this.kernel({ global, local, offset, queue: this.#queue, signal }, ...args);
    await event;
    return event.profile?.duration ?? 0;
  }

  /** Puts the first contents back. */
  reset(): void {
    for (const { memory, data } of this.#allocations) memory.write(data, { queue: this.#queue });
  }

  read(): Promise<Memory[]> {
    return Promise.all(
      this.#allocations.map(async ({ name, layout, grid, before, memory }) => {
        const after = new Uint8Array((await memory.read()).buffer);
        let end = after.length;
        while (end && after[end - 1] === before[end - 1]) end--;
        return { name, layout, grid, before, after: end ? after : before, changedEnd: Math.ceil(end / layout.size) };
      }),
    );
  }

  release(): void {
    for (const object of this.#held) object.release();
  }
}
