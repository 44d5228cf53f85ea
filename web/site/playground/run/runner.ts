// Runs the latest sketch, one at a time, and shows how that goes.
import { showChoice } from '../../shell/device-switch.js';
import { byId, milliseconds, showNotice } from '../../shell/dom.js';
import type { Editor } from '../editor.js';
import type { Form } from '../inputs/form.js';
import { clearOutput, print } from '../output.js';
import { comparisonOf } from '../results/comparison.js';
import type { Results } from '../results/results.js';
import type { Sketch } from '../sketch.js';
import { Animation } from './animation.js';
import { Failure } from './engine.js';
import type { Outcome } from './messages.js';
import { Trial, type Settings } from './trial.js';

/** In frames. */
const PROFILE_INTERVAL = 30;
/** How long a step may take before the page mentions it, in milliseconds. */
const PATIENCE = 1000;

const WAITING = {
  build: 'Building…',
  cpu: 'Still running on the CPU.',
  rehearsal: 'Still running on the CPU, which tries it first: a GPU cannot leave an endless loop.',
  gpu: 'Still running on the GPU.',
};

/** The buttons that a status may come with. */
const OFFERS = ['skip', 'uncheck'] as const;
type Offer = (typeof OFFERS)[number];

/** The first error of a log, for people. */
function summaryOf(log: string): string {
  const lines = log.split('\n');
  const first = lines.find((line) => line.includes('error:')) ?? lines[0] ?? '';
  return first.replace(/^<source>:(\d+):(\d+:)? (error: )?/, 'Line $1: ').replace(/ \(CL_\w+\)$/, '');
}

interface Parts {
  editor: Editor;
  form: Form;
  results: Results;
  onBuilt(trial: Trial): void;
}

export interface Request extends Settings {
  compare: boolean;
  /** The visitor takes the risk of a kernel that has not ended on the CPU. */
  skipCpu: boolean;
}

export class Runner {
  /** The latest that has been started. */
  trial: Trial | undefined;
  readonly #card = byId('results');
  readonly #animation = new Animation();
  #current = new AbortController();
  #ended: Promise<void> = Promise.resolve();
  #waitingFor: keyof typeof WAITING | undefined;

  constructor(private readonly parts: Parts) {}

  /** Ends the run in hand, if any, and starts this one. */
  run(sketch: Sketch, request: Request): void {
    this.#current.abort();
    const { signal } = (this.#current = new AbortController());
    this.#showState('running');
    const earlier = request.skipCpu ? this.trial : undefined;
    const trial = (this.trial = new Trial(sketch, request, this.#animation.clock, signal, earlier));
    this.#ended = this.#ended.then(() =>
      this.#perform(trial, request).then(
        () => void (signal.aborted || this.#showState('done')),
        (error: Error) => void (signal.aborted || this.#fail(trial, error)),
      ),
    );
  }

  stop(): void {
    this.#current.abort();
    // Ending the worker frees the page, but WebGPU has no way to take back what it has been given.
    const caveat =
      this.#waitingFor === 'gpu' ? ' The GPU ends the part that it has begun, or its driver resets it.' : '';
    this.#showState('stopped', `Stopped.${caveat}`);
  }

  #showState(state: 'running' | 'live' | 'done' | 'stopped' | 'failed', text = '', offer?: Offer): void {
    this.#card.dataset.state = state;
    byId<HTMLButtonElement>('stop').disabled = state !== 'running' && state !== 'live';
    if (state === 'stopped' || state === 'failed') byId('pause').hidden = true;
    this.#say(text, offer);
  }

  #say(text: string, offer?: Offer): void {
    byId('status-text').textContent = text;
    byId('status').hidden = !text;
    for (const id of OFFERS) byId(id).hidden = id !== offer;
  }

  async #wait<T>(what: keyof typeof WAITING, { signal }: Trial, work: Promise<T>): Promise<T> {
    const mention = (): void => {
      this.#waitingFor = what;
      if (!signal.aborted) this.#say(WAITING[what], what === 'rehearsal' ? 'skip' : undefined);
    };
    const timer = setTimeout(mention, PATIENCE);
    this.#card.ariaBusy = 'true';
    try {
      return await work;
    } finally {
      clearTimeout(timer);
      if (this.#waitingFor && !signal.aborted) this.#say('');
      this.#waitingFor = undefined;
      this.#card.ariaBusy = 'false';
    }
  }

  /** Shows the form and the log, and marks the log's lines unless the source has changed since. */
  #report(trial: Trial, log: string, failed: boolean): void {
    const { form, editor } = this.parts;
    // While a typing error keeps the program from building, its form stays.
    if (trial.signature || form.isForeign) form.show(trial.rows);
    form.isForeign &&= !trial.signature;
    const text = (trial.warnings + log).trimEnd();
    clearOutput();
    print(text && `${text}\n`, failed);
    if (trial.sketch.source === editor.text) editor.mark(text);
  }

  #fail(trial: Trial, error: Error): void {
    const problem = error instanceof Failure ? error.problem : undefined;
    const isRehearsal =
      trial.settings.device === 'gpu' && error instanceof Failure && error.device === 'cpu' && problem?.stage === 'run';
    const message = isRehearsal
      ? `${error.message}\nThis happened on the CPU, which tries each kernel first.`
      : error.message;
    this.#report(trial, (problem?.stage === 'build' ? '' : (trial.built?.log ?? '')) + message, true);
    if (problem?.field) this.parts.form.markInvalid(problem.field);
    if (!trial.built) byId('build-time').textContent = 'failed';
    byId('kernel-time').textContent = '–';
    byId('compare').replaceChildren('There is nothing to compare until the kernel runs.');
    const isFinding = trial.settings.check && problem?.stage === 'run' && error.message.includes('work-item (');
    this.#showState('failed', summaryOf(error.message), isFinding ? 'uncheck' : isRehearsal ? 'skip' : undefined);
  }

  #show({ device, deviceName, time, printed }: Outcome): void {
    print(printed);
    byId('kernel-time').textContent = milliseconds(time);
    byId('device-name').textContent = deviceName;
    Object.assign(this.#card.dataset, { device, frames: Number(this.#card.dataset.frames) + 1 });
  }

  #showProfile(trial: Trial, { profile }: Outcome, frames: number): void {
    if (trial.sketch.source === this.parts.editor.text) this.parts.editor.showProfile(profile, frames);
  }

  async #start(trial: Trial, { device, skipCpu }: Request): Promise<Outcome> {
    const onCpu = () => this.#wait(device === 'gpu' ? 'rehearsal' : 'cpu', trial, trial.runOnCpu());
    const rehearsed = skipCpu ? undefined : await onCpu();
    if (rehearsed) this.#showProfile(trial, rehearsed, 1);
    if (rehearsed && device === 'cpu') return rehearsed;
    try {
      return await this.#wait('gpu', trial, trial.runOnGpu());
    } catch (error) {
      if (!(error instanceof Failure && error.problem.stage === 'device')) throw error;
      showNotice(`The CPU runs this, since ${error.message}`);
      showChoice('cpu');
      return rehearsed ?? onCpu();
    }
  }

  async #compare(trial: Trial): Promise<void> {
    byId('compare').replaceChildren('Measuring…');
    const cpu = await this.#wait('cpu', trial, trial.measure('cpu'));
    const gpu = await this.#wait('gpu', trial, trial.measure('gpu')).catch((error: Error) => error.message);
    trial.signal.throwIfAborted();
    byId('compare').replaceChildren(...comparisonOf(cpu, gpu));
  }

  async #perform(trial: Trial, request: Request): Promise<void> {
    const { results, editor } = this.parts;
    this.#animation.rewind();
    editor.showProfile([], 0);
    await this.#wait('build', trial, trial.build());
    this.parts.onBuilt(trial);
    byId('build-time').textContent = milliseconds(trial.built?.time ?? 0);
    this.#report(trial, trial.built?.log ?? '', false);

    const outcome = await this.#start(trial, request);
    this.#report(trial, outcome.log, false);
    results.show(outcome.memories, trial.isPictorial);
    this.#show(outcome);
    if (request.compare) await this.#compare(trial);

    const follows = { time: trial.follows('time|frame'), pointer: trial.follows('pointer') };
    const step = async (): Promise<void> => {
      const next = await this.#wait(outcome.device, trial, trial.step(outcome.device));
      const frames = this.#animation.clock.frame + 1;
      if (next.profile.length && frames % PROFILE_INTERVAL === 0) this.#showProfile(trial, next, frames);
      results.show(next.memories, trial.isPictorial);
      this.#show(next);
    };
    this.#showState('live');
    await this.#animation.play(follows, step, trial.signal);
  }
}
