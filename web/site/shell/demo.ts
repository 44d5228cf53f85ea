import type { Context } from 'wasmcl';
import { Controls } from './controls.js';
import { withChosenDevice } from './device-switch.js';
import { watchGestures, type Gestures } from './gestures.js';
import { FrameLoop, freshCanvas, type Frame } from './stage.js';

export interface Stage {
  cl: Context;
  canvas: HTMLCanvasElement;
  gestures: Gestures;
  controls: Controls;
  loop: FrameLoop;
}

/** Sets the demo up on each device that the visitor picks, and draws a frame whenever something has changed. */
export function runDemo(setUp: (stage: Stage) => Frame | Promise<Frame>): void {
  withChosenDevice(async (cl, signal) => {
    const canvas = freshCanvas(cl.device, 960);
    const loop = new FrameLoop();
    const [gestures, controls] = [watchGestures(canvas, loop.requestFrame), new Controls(loop.requestFrame)];
    await loop.run(canvas, await setUp({ cl, canvas, gestures, controls, loop }), signal);
  });
}
