// The canvas and the frame loop, for the demos and the playground.
import type { Device } from 'wasmcl';
import { byId, milliseconds, nextFrame } from './dom.js';

export interface FrameResult {
  /** Shown beside the frame time. */
  note: string;
  /** Asks for another frame, though nothing has changed. */
  again?: boolean;
}

/** Draws a frame, or with no result draws nothing. */
export type Frame = () => Promise<FrameResult | undefined>;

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
  #isDue = true;
  #wake: (() => void) | undefined;

  readonly requestFrame = (): void => {
    this.#isDue = true;
    this.#wake?.();
  };

  async run(canvas: HTMLCanvasElement, frame: Frame, signal: AbortSignal): Promise<void> {
    const pause = byId<HTMLButtonElement>('pause');
    const isPaused = (): boolean => pause.ariaPressed === 'true';
    pause.onclick = () => {
      pause.ariaPressed = String(!isPaused());
      this.requestFrame();
    };
    const recent: number[] = [];
    for (let frames = 0; ;) {
      if (!this.#isDue) await new Promise<void>((resolve) => (this.#wake = resolve));
      await nextFrame();
      if (signal.aborted) return;
      this.#isDue = false;
      const start = performance.now();
      const result = await frame();
      // The time shown is the median of an animation's latest frames.
      recent.splice(0, result?.again ? recent.length - 14 : Infinity);
      if (!result) continue;
      recent.push(performance.now() - start);
      byId('frame-time').textContent = milliseconds(recent.toSorted((a, b) => a - b)[(recent.length - 1) >> 1] ?? 0);
      byId('frame-note').textContent = `${canvas.width} × ${canvas.height}, ${result.note}`;
      canvas.dataset.frames = String(++frames);
      pause.hidden = !result.again && !isPaused();
      this.#isDue ||= Boolean(result.again) && !isPaused();
    }
  }
}
