import * as CL from '#opencl';
import { BufferObject } from './buffer.js';
import { wholeNumber, wrongType } from './checks.js';
import type { Command } from './commands.js';
import { OpenCLError } from './error.js';
import { ImageObject } from './image.js';
import { betterTypeFor, nameOf, parseLayouts } from './layouts.js';
import { Memory } from './memory.js';
import { checkOptions, isRecord, LAUNCH_OPTIONS } from './options.js';
import { CommandQueue, type Usage } from './queue.js';
import { expectInstance, Resource } from './resource.js';
import type { Argument } from './runtime.js';
import { SamplerObject } from './sampler.js';
import type { Session } from './session.js';
import type { Kernel, KernelParameter, LaunchOptions, Layout, LocalMemory } from './types.js';
import { encode } from './values.js';

export interface Parameter extends KernelParameter {
  size: number;
}

/** In the order of the CL_KERNEL_ARG_KIND_ constants. */
const KINDS = ['value', 'value', 'buffer', 'local', 'image', 'sampler'] as const;

const SPACES: Record<number, string> = {
  [CL.CL_KERNEL_ARG_ADDRESS_GLOBAL]: 'global ',
  [CL.CL_KERNEL_ARG_ADDRESS_LOCAL]: 'local ',
  [CL.CL_KERNEL_ARG_ADDRESS_CONSTANT]: 'constant ',
};

const HANDLE_BYTES = 4;

function readParameter({ runtime }: Session, kernel: number, index: number): Parameter {
  const number = (name: number): number => runtime.queryNumber('clGetKernelArgInfo', kernel, index, name);
  const text = (name: number): string => runtime.queryText('clGetKernelArgInfo', kernel, index, name);
  const layout = text(CL.CL_KERNEL_ARG_LAYOUT_WASMCL);
  const known = {
    kind: KINDS[number(CL.CL_KERNEL_ARG_KIND_WASMCL)] ?? 'value',
    size: number(CL.CL_KERNEL_ARG_SIZE_WASMCL),
    layout: layout ? (parseLayouts(layout) as Layout) : undefined,
  };
  try {
    const type = text(CL.CL_KERNEL_ARG_TYPE_NAME);
    const space = type.endsWith('*') ? SPACES[number(CL.CL_KERNEL_ARG_ADDRESS_QUALIFIER)] : '';
    const access = number(CL.CL_KERNEL_ARG_ACCESS_QUALIFIER);
    const isConst = Boolean(number(CL.CL_KERNEL_ARG_TYPE_QUALIFIER) & CL.CL_KERNEL_ARG_TYPE_CONST);
    const readOnly = space ? isConst : access === CL.CL_KERNEL_ARG_ACCESS_READ_ONLY;
    return { name: text(CL.CL_KERNEL_ARG_NAME), type: `${space ?? ''}${type}`, ...known, readOnly };
  } catch (error) {
    // SPIR-V need not name its parameters.
    if (!(error instanceof OpenCLError && error.code === 'CL_KERNEL_ARG_INFO_NOT_AVAILABLE')) throw error;
    return { name: `parameter${index}`, type: 'unknown', ...known, readOnly: false };
  }
}

/** The size and the value for clSetKernelArg. */
function convert(session: Session, { name, kind, size, layout }: Parameter, value: unknown): [number, Argument] {
  const handleOf = (resource: Resource): [number, Argument] => [HANDLE_BYTES, [resource.handleIn(session, name)]];
  switch (kind) {
    case 'buffer': {
      if (value === null) return [HANDLE_BYTES, 0];
      const buffer = expectInstance(name, value, BufferObject, 'a buffer from cl.buffer(), or null');
      const better = betterTypeFor(layout, buffer.type);
      if (!better) return handleOf(buffer);
      const given = nameOf(buffer.type) === better ? `another ${better}, with other fields` : nameOf(buffer.type);
      throw new TypeError(`${name} has to be a buffer of ${better}, but is one of ${given}; .as() reinterprets it`);
    }
    case 'local': {
      const byteLength = (value as LocalMemory | undefined)?.localByteLength;
      if (byteLength === undefined) throw wrongType(name, 'from cl.local()', value);
      return [wholeNumber(name, byteLength, 0), 0];
    }
    case 'image':
      return handleOf(expectInstance(name, value, ImageObject, 'an image from cl.image()'));
    case 'sampler':
      return handleOf(expectInstance(name, value, SamplerObject, 'a sampler from cl.sampler()'));
    default:
      return [size, encode(name, value, layout, size)];
  }
}

/** Empty, and so NULL, for a range that is left out. */
export function sizesOf(what: string, range: unknown, dimensions?: number): number[] {
  if (range === undefined && dimensions) return [];
  const sizes: unknown[] = Array.isArray(range) ? range : [range];
  if (dimensions ? sizes.length !== dimensions : sizes.length < 1 || sizes.length > 3) {
    throw new RangeError(`${what} has to have ${dimensions ?? '1 to 3'} sizes, but has ${sizes.length}`);
  }
  return sizes.map((size) => wholeNumber(what, size));
}

export class KernelObject extends Resource {
  #parameters: Parameter[] | undefined;

  constructor(
    session: Session,
    program: number,
    readonly name: string,
  ) {
    super(session, session.runtime.create('clCreateKernel', program, name), 'clReleaseKernel');
  }

  get [Symbol.toStringTag](): string {
    return 'Program';
  }

  /** Read on first use, as a library may have hundreds of kernels. */
  get parameters(): Parameter[] {
    const { handle, session } = this;
    return (this.#parameters ??= Array.from(
      { length: session.runtime.queryNumber('clGetKernelInfo', handle, CL.CL_KERNEL_NUM_ARGS) },
      (_, index) => readParameter(session, handle, index),
    ));
  }

  /** Calls `use` with the size and the value for clSetKernelArg. Errors name the parameter. */
  withArgument<T>(parameter: Parameter, value: unknown, use: (size: number, value: Argument) => T): T {
    try {
      return use(...convert(this.session, parameter, value));
    } catch (error) {
      throw withPrefix(`kernel ${this.name}, parameter '${parameter.type} ${parameter.name}'`, error);
    }
  }

  #setArguments(args: unknown[]): Usage[] {
    const { handle, session, parameters } = this;
    if (args.length !== parameters.length) {
      const signature = parameters.map(({ type, name }) => `${type} ${name}`).join(', ');
      throw new TypeError(
        `kernel ${this.name}(${signature}) takes ${parameters.length} arguments after the range, but got ${args.length}`,
      );
    }
    parameters.forEach((parameter, index) =>
      this.withArgument(parameter, args[index], (size, value) =>
        session.runtime.call('clSetKernelArg', handle, index, size, value),
      ),
    );
    return args.filter((arg) => arg instanceof Memory).map(({ usage }) => usage);
  }

  launch(options: LaunchOptions, args: unknown[]): Command {
    if (!isRecord(options)) {
      throw wrongType(`kernel ${this.name}: the first argument`, 'a range such as { global: 1024 }', options);
    }
    checkOptions(`kernel ${this.name}`, options, LAUNCH_OPTIONS);
    const global = sizesOf(`kernel ${this.name}: global`, options.global);
    const local = sizesOf(`kernel ${this.name}: local`, options.local, global.length);
    const offset = sizesOf(`kernel ${this.name}: offset`, options.offset, global.length);
    const uses = this.#setArguments(args);
    const launch = { kernel: this, args, dimensions: global.length };
    return CommandQueue.of(this.session, options).enqueue(
      { call: ['clEnqueueNDRangeKernel', this.handle, global.length, offset, global, local], uses, launch },
      options,
    );
  }

  asFunction(): Kernel {
    return Object.defineProperties((options: LaunchOptions, ...args: unknown[]) => this.launch(options, args), {
      name: { value: this.name },
      parameters: {
        get: () =>
          this.parameters.map(({ name, type, kind, layout, readOnly }) => ({ name, type, kind, layout, readOnly })),
      },
    }) as unknown as Kernel;
  }
}

/** A new error, as the stack of the old one would still show the old message. */
function withPrefix(prefix: string, error: unknown): unknown {
  if (error instanceof OpenCLError) {
    return new OpenCLError(error.code, `${prefix}: ${error.message.replace(` (${error.code})`, '')}`);
  }
  if (error instanceof RangeError) return new RangeError(`${prefix}: ${error.message}`);
  return error instanceof TypeError ? new TypeError(`${prefix}: ${error.message}`) : error;
}
