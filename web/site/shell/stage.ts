// The canvas and the frame loop of a demo.
import type { Device } from 'wasmcl';
import { byId, median, milliseconds, nextFrame } from './dom.js';

export interface FrameResult {
  /** Shown beside the frame time. */
  note: string;
  /** Asks for another frame, though nothing has changed. */
  again?: boolean;
}

/** Draws a frame. While the page is paused, a frame must not let time go on. */
export type Frame = (isPaused: boolean) => Promise<FrameResult>;

/** A canvas keeps the first kind of context that it is asked for, so each device gets a new one. */
export function freshCanvas(device: Device, width: number): HTMLCanvasElement {
  const old = byId<HTMLCanvasElement>('canvas');
  const canvas = old.cloneNode() as HTMLCanvasElement;
  canvas.width = device.isSoftware ? width / 2 : width;
  canvas.height = (canvas.width * 5) / 8;
  Object.assign(canvas.dataset, { device: device.type, frames: 0 });
  old.replaceWith(canvas);
  return canvas;
}

export class FrameLoop {
  onPause: ((isPaused: boolean) => unknown) | undefined;
  readonly #pause = byId<HTMLButtonElement>('pause');
  #isDue = true;
  /** The latest frame asked for another. */
  #isAnimating = false;
  #wake: (() => void) | undefined;

  get isPaused(): boolean {
    return this.#pause.ariaPressed === 'true';
  }

  readonly requestFrame = (): void => {
    this.#isDue = true;
    this.#wake?.();
  };

  readonly resume = (): void => {
    this.#pause.ariaPressed = 'false';
    this.requestFrame();
  };

  get #wantsFrame(): boolean {
    return this.#isDue || (this.#isAnimating && !this.isPaused);
  }

  async run(canvas: HTMLCanvasElement, frame: Frame, signal: AbortSignal): Promise<void> {
    this.#pause.onclick = () => {
      if (this.isPaused) this.resume();
      else this.#pause.ariaPressed = 'true';
      this.onPause?.(this.isPaused);
    };
    const recent: number[] = [];
    for (let frames = 0; ;) {
      if (!this.#wantsFrame) await new Promise<void>((resolve) => (this.#wake = resolve));
      await nextFrame();
      if (signal.aborted) return;
      if (!this.#wantsFrame) continue;
      this.#isDue = false;
      const start = performance.now();
      canvas.ariaBusy = 'true';
      const result = await frame(this.isPaused);
      canvas.ariaBusy = 'false';
      this.#isAnimating = Boolean(result.again);
      // The time shown is the median of an animation's latest frames.
      recent.splice(0, result.again ? recent.length - 14 : Infinity);
      recent.push(performance.now() - start);
      byId('frame-time').textContent = milliseconds(median(recent));
      byId('frame-note').textContent = `${canvas.width} × ${canvas.height}, ${result.note}`;
      canvas.dataset.frames = String(++frames);
      this.#pause.hidden = !result.again && !this.isPaused;
    }
  }
}
