import * as CL from '#opencl';
import { KernelObject } from './kernel.js';
import { parseLayouts } from './layouts.js';
import { textEntries } from './options.js';
import { Resource } from './resource.js';
import { errorFor } from './runtime.js';
import type { Session } from './session.js';
import type { BuildOptions, Kernel, LineProfile, Program, StructType } from './types.js';

/** A cl_profile_line_wasmcl. */
const PROFILE_LINE_BYTES = 32;

/** About what a middling program holds, with the code of its kernels. */
const PROGRAM_BYTES = 2 ** 18;

export class ProgramObject extends Resource implements Program {
  /** With no prototype, as a kernel may have any name. */
  readonly kernels = Object.create(null) as Record<string, Kernel>;
  readonly types = Object.create(null) as Record<string, StructType>;
  readonly #objects: KernelObject[] = [];
  log = '';

  constructor(session: Session, handle: number) {
    super(session, handle, 'clReleaseProgram', session.weigh(PROGRAM_BYTES));
  }

  get [Symbol.toStringTag](): string {
    return 'Program';
  }

  /** Adds the devices' logs to `log`, and throws if one of them failed. */
  checkBuild(earlierLog = ''): void {
    const { handle, session } = this;
    const { runtime, deviceHandles } = session;
    const logs = deviceHandles.map((device) =>
      runtime.queryText('clGetProgramBuildInfo', handle, device, CL.CL_PROGRAM_BUILD_LOG),
    );
    this.log = earlierLog + [...new Set(logs)].join('');
    const status = (device: number): number =>
      runtime.queryNumber('clGetProgramBuildInfo', handle, device, CL.CL_PROGRAM_BUILD_STATUS);
    if (deviceHandles.some((device) => status(device) !== CL.CL_BUILD_SUCCESS)) {
      throw errorFor(CL.CL_BUILD_PROGRAM_FAILURE, 'the program failed to build', this.log);
    }
  }

  /** Fills in `kernels` and `types`. */
  readInterface(): void {
    const text = (name: number): string => this.session.runtime.queryText('clGetProgramInfo', this.handle, name);
    Object.assign(this.types, parseLayouts(text(CL.CL_PROGRAM_TYPES_WASMCL)));
    for (const name of text(CL.CL_PROGRAM_KERNEL_NAMES).split(';').filter(Boolean)) {
      const kernel = new KernelObject(this.session, this.handle, name);
      this.#objects.push(kernel);
      this.kernels[name] = kernel.asFunction();
    }
  }

  binary(): Uint8Array {
    const { handle, session } = this;
    const { runtime, devices } = session;
    const [size = 0] = new Uint32Array(
      runtime.queryBytes('clGetProgramInfo', handle, CL.CL_PROGRAM_BINARY_SIZES).buffer,
    );
    return runtime.receive(size, (address) => {
      const targets = devices.map((_, index) => (index ? 0 : address));
      runtime.call('clGetProgramInfo', handle, CL.CL_PROGRAM_BINARIES, 4 * targets.length, targets, 0);
    });
  }

  profile(): LineProfile[] {
    const { runtime } = this.session;
    const { buffer } = runtime.queryBytes('clGetProgramInfo', this.handle, CL.CL_PROGRAM_PROFILE_WASMCL);
    return Array.from({ length: buffer.byteLength / PROFILE_LINE_BYTES }, (_, index) => {
      const [file = 0, line = 0] = new Uint32Array(buffer, index * PROFILE_LINE_BYTES, 2);
      const [executions = 0, lanes = 0, gathers = 0] = Array.from(
        new BigUint64Array(buffer, index * PROFILE_LINE_BYTES + 8, 3),
        Number,
      );
      return { file: runtime.module.readString(file), line, executions, laneUse: lanes && executions / lanes, gathers };
    });
  }

  override release(): void {
    for (const kernel of this.#objects) kernel.release();
    super.release();
  }
}

const SPIRV_MAGIC = [0x03, 0x02, 0x23, 0x07];

/** Bytes that are not SPIR-V are taken as a program binary, whose loader says what is wrong with them. */
function createProgram(session: Session, source: string | Uint8Array): ProgramObject {
  const { runtime, handle, deviceHandles } = session;
  const isText = typeof source === 'string';
  const bytes = isText ? new TextEncoder().encode(source || ' ') : source;
  const address = runtime.store(bytes);
  const create = (): number => {
    if (isText) return runtime.create('clCreateProgramWithSource', handle, 1, [address], [bytes.length]);
    const head = bytes.subarray(0, 4).join();
    if (head === SPIRV_MAGIC.join() || head === SPIRV_MAGIC.toReversed().join()) {
      return runtime.create('clCreateProgramWithIL', handle, address, bytes.length);
    }
    const [lengths, binaries] = [deviceHandles.map(() => bytes.length), deviceHandles.map(() => address)];
    return runtime.create('clCreateProgramWithBinary', handle, lengths.length, deviceHandles, lengths, binaries, 0);
  };
  try {
    return new ProgramObject(session, create());
  } finally {
    runtime.dispose('free', address);
  }
}

export async function buildProgram(
  session: Session,
  source: string | Uint8Array,
  { options: flags = '', headers = {}, check = false, profile = false }: BuildOptions,
): Promise<ProgramObject> {
  const { runtime } = session;
  if (flags.includes('\0')) throw new TypeError('the build options hold a zero character, at which C would end them');
  const options = [check && '-wasmcl-check', profile && '-wasmcl-profile', flags].filter(Boolean).join(' ');
  const made: ProgramObject[] = [];
  const names: number[] = [];
  const keep = (program: ProgramObject): ProgramObject => (made.push(program), program);
  try {
    let program = keep(createProgram(session, source));
    const { handle } = program;
    const included = textEntries('headers', headers).map(([name, text]) => {
      names.push(runtime.store(new TextEncoder().encode(`${name}\0`)));
      return keep(createProgram(session, text)).handle;
    });
    // Only clCompileProgram takes headers.
    if (included.length) {
      await runtime.wait((token) =>
        runtime.call('bridge_compile', handle, options, included.length, included, names, token),
      );
      program.checkBuild();
      const { log } = program;
      const linked = await runtime.wait((token) => runtime.create('bridge_link', session.handle, handle, token));
      program = keep(new ProgramObject(session, linked));
      program.checkBuild(log);
    } else {
      await runtime.wait((token) => runtime.call('bridge_build', handle, options, token));
      program.checkBuild();
    }
    program.readInterface();
    made.splice(made.indexOf(program), 1);
    return program;
  } finally {
    for (const program of made) program.release();
    for (const name of names) runtime.dispose('free', name);
  }
}
