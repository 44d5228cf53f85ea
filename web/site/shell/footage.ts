// What the filters work on: the built-in picture, a picture or video file, or the camera.
import { element, showNotice } from './dom.js';
import { drawLandscape } from './landscape.js';

/** Under transparent parts. Black shows against it, and so does white. */
const BACKDROP = '#8a90a0';

interface Source {
  pixels: CanvasImageSource;
  width: number;
  height: number;
  /** A drawing, which is as sharp at any size. */
  scales?: boolean;
  close?: () => void;
}

async function play(video: HTMLVideoElement, release: () => void): Promise<Source> {
  Object.assign(video, { muted: true, loop: true, playsInline: true });
  const close = (): void => {
    video.pause();
    release();
  };
  try {
    await video.play();
    if (!video.videoWidth) throw new Error('it has no picture that this browser can play');
  } catch (error) {
    close();
    throw error;
  }
  return { pixels: video, width: video.videoWidth, height: video.videoHeight, close };
}

async function decode(file: File): Promise<Source> {
  const src = URL.createObjectURL(file);
  const close = (): void => URL.revokeObjectURL(src);
  if (file.type.startsWith('video/')) return play(element('video', { src }), close);
  const image = element('img', { src });
  await image.decode().finally(close);
  // Some browsers give no size to an SVG that states none.
  const [width, height] = [image.naturalWidth || 1, image.naturalHeight || 1];
  return { pixels: image, width, height, scales: file.type === 'image/svg+xml' };
}

async function film(): Promise<Source> {
  if (!navigator.mediaDevices) throw new Error('the page is served neither over HTTPS nor from localhost');
  const stream = await navigator.mediaDevices.getUserMedia({ video: true });
  return play(element('video', { srcObject: stream }), () => stream.getTracks().forEach((track) => track.stop()));
}

export class Footage {
  onChange: (() => void) | undefined;
  readonly #landscape: Source;
  readonly #pen = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  #source: Source;
  #requests = 0;

  constructor() {
    const pixels = drawLandscape();
    this.#source = this.#landscape = { pixels, width: pixels.width, height: pixels.height };
  }

  get video(): HTMLVideoElement | undefined {
    return this.#source.pixels instanceof HTMLVideoElement ? this.#source.pixels : undefined;
  }

  get isCamera(): boolean {
    return Boolean(this.video?.srcObject);
  }

  /** The latest request wins, whichever is ready first. */
  async #open(name: string, opening: Promise<Source>): Promise<void> {
    const request = ++this.#requests;
    showNotice();
    try {
      const source = await opening;
      if (request !== this.#requests) return source.close?.();
      this.#source.close?.();
      this.#source = source;
      this.onChange?.();
    } catch (error) {
      if (request === this.#requests) showNotice(`${name} could not be opened: ${(error as Error).message}`);
    }
  }

  openFile(file: File): Promise<void> {
    return this.#open(file.name, decode(file));
  }

  toggleCamera(): Promise<void> {
    return this.#open('The camera', this.isCamera ? Promise.resolve(this.#landscape) : film());
  }

  /** The present frame, opaque, and with no side longer than that. */
  frame(longestSide: number): OffscreenCanvas {
    const { pixels, scales, ...size } = this.#source;
    const scale = Math.min(longestSide / Math.max(size.width, size.height), scales ? Infinity : 1);
    const [width, height] = [Math.ceil(size.width * scale), Math.ceil(size.height * scale)];
    const pen = this.#pen;
    if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
    Object.assign(pen, { fillStyle: BACKDROP, imageSmoothingQuality: 'high' }).fillRect(0, 0, width, height);
    pen.drawImage(pixels, 0, 0, width, height);
    return pen.canvas;
  }
}
