import { withChosenDevice } from '../shell/device-switch.js';
import { byId, showNotice } from '../shell/dom.js';
import { watchGestures } from '../shell/gestures.js';
import { FrameLoop, freshCanvas } from '../shell/stage.js';
import { Editor } from './editor.js';
import julia from './examples/julia.cl';
import overrun from './examples/overrun.cl';
import printing from './examples/printf.cl';
import rays from './examples/rays.cl';
import ripples from './examples/ripples.cl';
import type { Inspection } from './inspector.js';
import { fragmentFor, sourceIn } from './link.js';
import { print } from './output.js';
import { Runner } from './runner.js';
import { setUpTabs } from './tabs.js';

const EXAMPLES: Record<string, string> = {
  Ripples: ripples,
  'Julia set': julia,
  'Ray marching': rays,
  printf: printing,
  'A bug to find': overrun,
};
const TYPING_PAUSE = 250;
/** The tab's history keeps the source, so that neither reloading nor going back loses it. */
const draft = (): unknown => history.state;

let inspector: Worker | undefined;
let runner: Runner | undefined;
let typing: ReturnType<typeof setTimeout> | undefined;

const examples = byId<HTMLSelectElement>('examples');
const shownPanel = setUpTabs(byId('tabs'), showGeneratedCode);
const editor = new Editor(byId('editor'), () => {
  examples.value = Object.keys(EXAMPLES).find((name) => EXAMPLES[name] === editor.text) ?? '';
  byId('shared').textContent = '';
  clearTimeout(typing);
  typing = setTimeout(() => {
    history.replaceState(editor.text, '');
    restart();
    showGeneratedCode();
  }, TYPING_PAUSE);
});

function restart(): void {
  if (runner?.needsNewContext) renewContext();
  else runner?.restart();
}

function showGeneratedCode(): void {
  const language = shownPanel();
  if (language !== 'wasm' && language !== 'wgsl') return;
  inspector ??= new Worker(new URL('inspector.js', import.meta.url), { type: 'module' });
  inspector.onmessage = ({ data }: MessageEvent<Inspection>) => (byId(data.language).textContent = data.text);
  inspector.postMessage({ language, text: editor.text } satisfies Inspection);
}

async function openSource(): Promise<void> {
  const kept = draft();
  const source = typeof kept === 'string' ? kept : await sourceIn(location.hash).catch(showNotice);
  if (typeof source === 'string' || !editor.text) editor.text = source ?? ripples;
}

async function share(): Promise<void> {
  history.replaceState(editor.text, '', await fragmentFor(editor.text));
  const copied = await navigator.clipboard?.writeText(location.href).then(
    () => true,
    () => false,
  );
  byId('shared').textContent = copied ? 'Link copied' : 'The link is in the address bar';
}

examples.append(...Object.keys(EXAMPLES).map((name) => new Option(name)));
examples.onchange = () => (editor.text = EXAMPLES[examples.value] ?? '');
byId('check').onchange = byId('profile').onchange = restart;
byId('share').onclick = share;
onhashchange = openSource;

const renewContext = withChosenDevice(
  async (cl, signal) => {
    const canvas = freshCanvas(cl.device, 640);
    const loop = new FrameLoop();
    const own = (runner = new Runner(cl, canvas, editor, loop.requestFrame));
    watchGestures(canvas, loop.requestFrame).onMove = ({ x, y }) => {
      own.pointer = [0.5 + x, 0.5 + (y * canvas.width) / canvas.height];
      if (!loop.isPaused) loop.requestFrame();
    };
    await opening;
    await loop.run(canvas, own.frame, signal);
  },
  { onPrintf: print },
);
// The first build need not wait for a pause in the typing, nor be repeated after it.
const opening = openSource().then(() => clearTimeout(typing));
