import type { Context, Kernel, KernelArgument, Program } from 'wasmcl';
import { withChosenDevice } from '../shell/device-switch.js';
import { byId, milliseconds, showNotice } from '../shell/dom.js';
import { watchGestures } from '../shell/gestures.js';
import { FrameLoop, freshCanvas, type Frame } from '../shell/stage.js';
import { Editor } from './editor.js';
import julia from './examples/julia.cl';
import printing from './examples/printf.cl';
import rays from './examples/rays.cl';
import ripples from './examples/ripples.cl';
import type { Inspection } from './inspector.js';
import { fragmentFor, sourceIn } from './link.js';
import { setUpTabs } from './tabs.js';

const EXAMPLES: Record<string, string> = {
  Ripples: ripples,
  'Julia set': julia,
  'Ray marching': rays,
  printf: printing,
};
const TYPING_PAUSE = 250;
/** In frames. */
const PROFILE_INTERVAL = 30;
const MAX_KERNEL_MILLISECONDS = 4000;
const MAX_OUTPUT_CHARACTERS = 20_000;

let inspector: Worker | undefined;
let typing: ReturnType<typeof setTimeout> | undefined;
let requestFrame = (): void => {};

const output = byId('output');
const check = byId<HTMLInputElement>('check');
const profile = byId<HTMLInputElement>('profile');
const editor = new Editor(byId('editor'), () => {
  clearTimeout(typing);
  typing = setTimeout(() => (requestFrame(), showGeneratedCode()), TYPING_PAUSE);
});
const shownPanel = setUpTabs(byId('tabs'), showGeneratedCode);

function showGeneratedCode(): void {
  const language = shownPanel();
  if (language !== 'wasm' && language !== 'wgsl') return;
  inspector ??= new Worker(new URL('inspector.js', import.meta.url), { type: 'module' });
  inspector.onmessage = ({ data }: MessageEvent<Inspection>) => (byId(data.language).textContent = data.text);
  inspector.postMessage({ language, text: editor.text } satisfies Inspection);
}

function print(text: string): void {
  output.textContent = (output.textContent + text).slice(-MAX_OUTPUT_CHARACTERS);
}

/** Shows a log or an error, and marks its lines unless the source has changed since. */
function report(source: string, text: string): void {
  print(text && `${text.trimEnd()}\n`);
  if (source === editor.text) editor.mark(text);
}

/** A kernel asks for what it needs by the names of its parameters. */
function argumentsFor({ name, parameters }: Kernel, offers: Record<string, KernelArgument>): KernelArgument[] {
  return parameters.map((parameter) => {
    if (Object.hasOwn(offers, parameter.name)) return offers[parameter.name] as KernelArgument;
    const known = Object.keys(offers).join(', ');
    throw new Error(`${name} has a parameter "${parameter.name}", but the playground can pass only ${known}`);
  });
}

function frameOf(cl: Context, canvas: HTMLCanvasElement): Frame {
  const { width, height } = canvas;
  const pixels = cl.buffer(Uint32Array, width * height);
  const queue = cl.createQueue({ profiling: true });
  let pointer = [0.5, 0.5];
  watchGestures(canvas, requestFrame).onMove = ({ x, y }) => (pointer = [0.5 + x, 0.5 + (y * width) / height]);
  let [source, program, started, frame] = [undefined as string | undefined, undefined as Program | undefined, 0, 0];

  check.onchange = profile.onchange = () => {
    source = undefined;
    requestFrame();
  };

  const rebuild = async (text: string): Promise<void> => {
    source = text;
    const start = performance.now();
    program?.release();
    program = undefined;
    output.textContent = '';
    byId('build-time').textContent = 'failed';
    program = await cl.build(text, { check: check.checked, profile: profile.checked });
    byId('build-time').textContent = milliseconds(performance.now() - start);
    report(text, program.log);
    pixels.fill(0xff000000, { queue });
    [started, frame] = [performance.now(), 0];
  };

  return async () => {
    try {
      if (source !== editor.text) await rebuild(editor.text);
      if (!program) return undefined;
      const [kernel] = Object.values(program.kernels);
      if (!kernel) throw new Error('The program has no kernel.');
      const time = (performance.now() - started) / 1000;
      const args = argumentsFor(kernel, { pixels, width, height, time, frame: frame++, pointer });
      const launch = kernel({ global: [width, height], queue, timeout: MAX_KERNEL_MILLISECONDS }, ...args);
      await Promise.all([launch, cl.draw(canvas, pixels)]);
      if (source === editor.text && frame % PROFILE_INTERVAL === 1) editor.showProfile(program.profile(), frame);
      const again = kernel.parameters.some(({ name }) => name === 'time' || name === 'frame');
      return { note: `kernel ${milliseconds(launch.profile?.duration ?? 0)}`, again };
    } catch (error) {
      // The source stays as built, so that a failure is not repeated until it changes.
      program?.release();
      program = undefined;
      const { message, log } = error as Error & { log?: string };
      if (canvas.isConnected) report(source ?? '', log ?? message);
      return undefined;
    }
  };
}

async function openLink(): Promise<void> {
  const source = await sourceIn(location.hash).catch((error: Error) => void showNotice(error));
  if (source !== undefined || !editor.text) editor.text = source ?? ripples;
}

async function share(): Promise<void> {
  history.replaceState(null, '', await fragmentFor(editor.text));
  const copied = await navigator.clipboard?.writeText(location.href).then(
    () => true,
    () => false,
  );
  byId('shared').textContent = copied ? 'Link copied' : 'The link is in the address bar';
}

const examples = byId<HTMLSelectElement>('examples');
examples.append(...Object.keys(EXAMPLES).map((name) => new Option(name)));
examples.onchange = () => (editor.text = EXAMPLES[examples.value] ?? '');
byId('share').onclick = share;
onhashchange = openLink;

withChosenDevice(
  async (cl, signal) => {
    const canvas = freshCanvas(cl.device, 640);
    const loop = new FrameLoop();
    ({ requestFrame } = loop);
    await opening;
    await loop.run(canvas, frameOf(cl, canvas), signal);
  },
  { onPrintf: print },
);
const opening = openLink();
