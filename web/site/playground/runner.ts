// Builds what the editor holds, and runs its first kernel once for each pixel.
import type { Context, DeviceBuffer, Kernel, KernelArgument, Program, Queue } from 'wasmcl';
import { byId, milliseconds } from '../shell/dom.js';
import type { FrameResult } from '../shell/stage.js';
import type { Editor } from './editor.js';
import { clearOutput, print } from './output.js';

/** In frames. */
const PROFILE_INTERVAL = 30;
/** In milliseconds. A first launch includes the GPU driver's compilation, which can take many seconds. */
const [PATIENCE, TIMEOUT] = [2000, 60_000];

interface Build {
  source: string;
  program: Program;
  isChecked: boolean;
  started: number;
  frames: number;
}

/** A kernel asks for what it needs by the names of its parameters. */
function argumentsFor({ name, parameters }: Kernel, offers: Record<string, KernelArgument>): KernelArgument[] {
  return parameters.map((parameter) => {
    if (Object.hasOwn(offers, parameter.name)) return offers[parameter.name] as KernelArgument;
    const known = Object.keys(offers).join(', ');
    throw new Error(`${name} has a parameter "${parameter.name}", but the playground can pass only ${known}`);
  });
}

export class Runner {
  pointer = [0.5, 0.5];
  /** An unchecked kernel has failed, and may have written over the runtime first. */
  needsNewContext = false;
  readonly #pixels: DeviceBuffer;
  readonly #queue: Queue;
  #build: Build | undefined;
  /** Aborted while the build is out of date. */
  #current = new AbortController();

  constructor(
    private readonly cl: Context,
    private readonly canvas: HTMLCanvasElement,
    private readonly editor: Editor,
    private readonly requestFrame: () => void,
  ) {
    this.#pixels = cl.buffer(Uint32Array, canvas.width * canvas.height);
    this.#queue = cl.createQueue({ profiling: true });
    this.#current.abort();
  }

  /** Stops the running kernel, and builds anew. */
  restart(): void {
    this.#current.abort();
    this.requestFrame();
  }

  /** Shows a log or an error, and marks its lines unless the source has changed since. */
  #report(source: string, text: string, failed: boolean): void {
    print(text && `${text.trimEnd()}\n`, failed);
    if (source === this.editor.text) this.editor.mark(text);
  }

  #drop(): void {
    this.#build?.program.release();
    this.#build = undefined;
  }

  async #rebuild(source: string): Promise<undefined> {
    this.#current = new AbortController();
    this.#drop();
    clearOutput();
    this.editor.showProfile([], 0);
    const [check, profile] = ['check', 'profile'].map((id) => byId<HTMLInputElement>(id).checked);
    const start = performance.now();
    const program = await this.cl.build(source, { check, profile });
    this.#build = { source, program, isChecked: Boolean(check), started: performance.now(), frames: 0 };
    byId('build-time').textContent = milliseconds(this.#build.started - start);
    this.#report(source, program.log, false);
    this.#pixels.fill(0xff000000, { queue: this.#queue });
    this.requestFrame();
  }

  async #draw(build: Build): Promise<FrameResult> {
    const [kernel] = Object.values(build.program.kernels);
    if (!kernel) throw new Error('The program has no kernel.');
    const { width, height } = this.canvas;
    const [pixels, time] = [this.#pixels, (performance.now() - build.started) / 1000];
    const args = argumentsFor(kernel, { pixels, width, height, time, frame: build.frames++, pointer: this.pointer });
    const limits = { signal: this.#current.signal, timeout: TIMEOUT };
    const launch = kernel({ global: [width, height], queue: this.#queue, ...limits }, ...args);
    const hint = setTimeout(() => (byId('frame-note').textContent = 'Still running; an edit stops it'), PATIENCE);
    await Promise.all([launch, this.cl.draw(this.canvas, pixels)]).finally(() => clearTimeout(hint));
    if (build.source === this.editor.text && build.frames % PROFILE_INTERVAL === 1) {
      this.editor.showProfile(build.program.profile(), build.frames);
    }
    const again = kernel.parameters.some(({ name }) => name === 'time' || name === 'frame');
    return { note: `kernel ${milliseconds(launch.profile?.duration ?? 0)}`, again };
  }

  /** After a failure nothing runs until the next restart. */
  readonly frame = async (): Promise<FrameResult | undefined> => {
    const isStale = this.#current.signal.aborted;
    const build = isStale ? undefined : this.#build;
    const source = build?.source ?? this.editor.text;
    try {
      return await (isStale ? this.#rebuild(source) : build && this.#draw(build));
    } catch (error) {
      this.#drop();
      byId('frame-note').textContent = '';
      if (this.#current.signal.aborted || !this.canvas.isConnected) return undefined;
      if (isStale) byId('build-time').textContent = 'failed';
      const { message, log } = error as Error & { log?: string };
      this.needsNewContext = log === undefined && !build?.isChecked;
      this.#report(source, log ?? message, true);
      return undefined;
    }
  };
}
