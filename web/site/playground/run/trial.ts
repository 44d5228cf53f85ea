// One sketch on its way from text to results: build, make inputs, fit them, run.
import type { DeviceType } from 'wasmcl';
import { Clues } from '../inputs/clues.js';
import { defaultRows, type Field, type Row } from '../inputs/defaults.js';
import { Fitting, overrunTarget } from '../inputs/fitting.js';
import type { Signature } from '../inputs/signature.js';
import type { Clock } from '../inputs/values.js';
import { inputOf, type Sketch } from '../sketch.js';
import { Engine, Failure } from './engine.js';
import type { Built, Job, Outcome } from './messages.js';

const MAX_FITTING_RUNS = 100;

export interface Settings {
  device: DeviceType;
  check: boolean;
  profile: boolean;
}

const engines = { cpu: new Engine('cpu'), gpu: new Engine('gpu') };
/** An unchecked kernel has run on the CPU, and may have written over its context. */
let isCpuSuspect = false;

export class Trial {
  built: Built | undefined;
  signature: Signature | undefined;
  readonly #fitting: Fitting;
  #defaults: Row[] = [];

  constructor(
    readonly sketch: Sketch,
    readonly settings: Settings,
    private readonly clock: Clock,
    readonly signal: AbortSignal,
    /** Of the same sketch, for what it has found out about the defaults. */
    earlier?: Trial,
  ) {
    this.#fitting = earlier ? earlier.#fitting : new Fitting();
  }

  #edited(id: string): string | undefined {
    return inputOf(this.sketch, this.signature?.name ?? '', id);
  }

  get options(): string {
    return this.#edited('@options') ?? this.#fitting.texts.get('@options') ?? '';
  }

  get warnings(): string {
    return this.#fitting.warnings;
  }

  /** The form, with the defaults as they have been fitted so far. */
  get rows(): Row[] {
    const choices = this.built?.kernels.map(({ name }) => name) ?? [];
    const choice = choices.length ? [{ id: '@kernel', label: 'kernel', text: choices[0]!, choices }] : [];
    const program = { title: 'Program', fields: [...choice, { id: '@options', label: 'options', text: '' }] };
    const fitted = (field: Field): Field => ({ ...field, text: this.#fitting.texts.get(field.id) ?? field.text });
    return [program, ...this.#defaults].map((row) => ({ ...row, fields: row.fields.map(fitted) }));
  }

  /** What is in force in each field. */
  get texts(): Record<string, string> {
    const fields = this.rows.flatMap(({ fields }) => fields);
    return Object.fromEntries(fields.map(({ id, text }) => [id, this.#edited(id) ?? text]));
  }

  /** Whether the results are best seen as a picture: they are made from one, or from nothing but their place in a grid. */
  get isPictorial(): boolean {
    const memories = this.signature?.parameters.filter(({ kind }) => kind === 'buffer' || kind === 'image') ?? [];
    return (
      memories.length === 1 ||
      memories.some(({ name, kind }) => kind === 'image' || this.texts[name]?.includes('picture'))
    );
  }

  /** Whether an input is written in terms of that name. */
  follows(name: string): boolean {
    const pattern = new RegExp(`\\b(${name})\\b`);
    const values = this.signature?.parameters.filter(({ kind }) => kind === 'value') ?? [];
    return Object.entries(this.texts).some(
      ([id, text]) => values.some(({ name }) => id.split('.')[0] === name) && pattern.test(text),
    );
  }

  #job(check: boolean, profile = false): Job {
    const { sketch, options, texts, clock } = this;
    return { source: sketch.source, options, check, profile, kernel: this.signature?.name ?? '', texts, clock };
  }

  async build(): Promise<void> {
    if (isCpuSuspect) engines.cpu.discard();
    isCpuSuspect = false;
    while (!this.built) {
      try {
        this.built = await engines.cpu.call('build', this.#job(true), this.signal);
      } catch (error) {
        if (!(error instanceof Failure) || this.#edited('@options') || !this.#fitting.define(error.message))
          throw error;
      }
    }
    const { kernels } = this.built;
    this.signature = kernels.find(({ name }) => name === this.#edited('@kernel')) ?? kernels[0];
    if (!this.signature) throw new Error('The program has no kernel. One starts with "kernel void".');
    this.#defaults = defaultRows(this.signature, new Clues(this.sketch.source, this.options, this.signature.name));
  }

  get #guesses(): Field[] {
    return this.#defaults.flatMap(({ fields }) => fields).filter(({ id, isGuess }) => isGuess && !this.#edited(id));
  }

  /** Runs a checked build until its accesses fit the defaults. Of a buffer that none fits, it reports the first fault. */
  async #fit(): Promise<Outcome> {
    const faults = new Map<string, Failure>();
    for (let runs = 1; ; runs++) {
      try {
        return await engines.cpu.call('start', this.#job(true), this.signal);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        const target = overrunTarget(error.message);
        if (!target) throw error;
        const fault = faults.get(target) ?? error;
        faults.set(target, fault);
        if (runs < MAX_FITTING_RUNS && this.#fitting.makeRoom(error.message, this.signature!, this.#guesses)) continue;
        this.#fitting.giveUp();
        throw fault;
      }
    }
  }

  /** The CPU runs every kernel first, also one for the GPU: only here can an endless loop be stopped. */
  async runOnCpu(): Promise<Outcome> {
    const { check, profile } = this.settings;
    if (check && !profile) return this.#fit();
    if (check) await this.#fit();
    else if (this.#guesses.length) await this.#fit().catch(() => this.signal.throwIfAborted());
    isCpuSuspect = !check;
    return engines.cpu.call('start', this.#job(check, profile), this.signal);
  }

  runOnGpu(): Promise<Outcome> {
    return engines.gpu.call('start', this.#job(this.settings.check), this.signal);
  }

  /** Runs the kernel again, as the clock now stands. */
  step(device: DeviceType): Promise<Outcome> {
    return engines[device].call('step', this.clock, this.signal);
  }

  /** Without checks, which would distort the time. */
  measure(device: DeviceType): Promise<Outcome> {
    return engines[device].call('measure', this.#job(false), this.signal);
  }
}
