// The clock and the pointer, for kernels whose inputs follow them.
import { byId, nextFrame } from '../../shell/dom.js';
import { watchGestures } from '../../shell/gestures.js';
import type { Clock } from '../inputs/values.js';

export class Animation {
  readonly clock: Clock = { time: 0, frame: 0, 'pointer.x': 0.5, 'pointer.y': 0.5 };
  readonly #pause = byId<HTMLButtonElement>('pause');
  readonly #canvas = byId<HTMLCanvasElement>('canvas');
  #hasMoved = false;
  #wake: (() => void) | undefined;

  constructor() {
    const canvas = this.#canvas;
    this.#pause.onclick = () => {
      this.#pause.ariaPressed = String(!this.#isPaused);
      this.#wake?.();
    };
    watchGestures(canvas, () => {}).onMove = ({ x, y }) => {
      if (this.#isPaused) return;
      // The picture keeps its shape within the element.
      const scale =
        canvas.clientWidth / Math.min(canvas.clientWidth / canvas.width, canvas.clientHeight / canvas.height);
      const fraction = (offset: number, size: number): number =>
        Math.min(Math.max(0.5 + (offset * scale) / size, 0), 1);
      Object.assign(this.clock, { 'pointer.x': fraction(x, canvas.width), 'pointer.y': fraction(y, canvas.height) });
      this.#hasMoved = true;
      this.#wake?.();
    };
  }

  get #isPaused(): boolean {
    return this.#pause.ariaPressed === 'true';
  }

  /** Back to the first frame. */
  rewind(): void {
    Object.assign(this.clock, { time: 0, frame: 0 });
    this.#hasMoved = false;
  }

  /** Steps whenever the inputs have changed, until the signal is aborted. */
  async play(
    follows: { time: boolean; pointer: boolean },
    step: () => Promise<void>,
    signal: AbortSignal,
  ): Promise<void> {
    this.#pause.hidden = !follows.time;
    if (!follows.time) this.#pause.ariaPressed = 'false';
    this.#canvas.classList.toggle('follows', follows.pointer);
    if (!follows.time && !follows.pointer) return;
    signal.addEventListener('abort', () => this.#wake?.());
    const isDue = (): boolean => !this.#isPaused && (follows.time || this.#hasMoved);
    for (let last = performance.now(); ;) {
      signal.throwIfAborted();
      if (!isDue()) {
        await new Promise<void>((resolve) => (this.#wake = resolve));
        last = performance.now();
        continue;
      }
      await nextFrame();
      if (!isDue()) continue;
      const now = performance.now();
      this.clock.time += (now - last) / 1000;
      this.clock.frame++;
      [last, this.#hasMoved] = [now, false];
      await step();
    }
  }
}
