import { showChoice, watchDeviceSwitch } from '../shell/device-switch.js';
import { byId, showNotice } from '../shell/dom.js';
import { recall, remember } from '../shell/settings.js';
import { Editor } from './editor.js';
import { Form } from './inputs/form.js';
import type { Inspection, Listing } from './inspector.js';
import { Library } from './library.js';
import { fragmentFor } from './link.js';
import { Results } from './results/results.js';
import { Runner } from './run/runner.js';
import { inputOf, keyOf, withKernelRenamed, type Sketch } from './sketch.js';
import { setUpTabs } from './tabs.js';

const TYPING_PAUSE = 300;

let inspector: Worker | undefined;
let typing: ReturnType<typeof setTimeout> | undefined;
/** The one whose inputs the form shows. */
let kernel = '';

const isTicked = (id: string): boolean => byId<HTMLInputElement>(id).checked;
const edited = (field: string): string | undefined => inputOf(library.sketch, kernel, field);

const shownPanel = setUpTabs(byId('tabs'), () => (shownPanel() === 'compare' ? run() : showGeneratedCode()));
const editor = new Editor(
  byId('editor'),
  () => run(),
  (source, isReplaced) => {
    form.isForeign ||= isReplaced;
    if (isReplaced) library.replace(source);
    else library.change({ ...library.sketch, source });
    runSoon();
  },
);
const library = new Library(({ source }) => {
  editor.open(source);
  form.isForeign = true;
  run();
});
const form = new Form(edited, (field, text) => {
  library.change(withInput(field, text));
  runSoon();
});
const runner = new Runner({
  editor,
  form,
  results: new Results(edited, (field, text) => library.adjust(withInput(field, text))),
  onBuilt({ signature, built }) {
    const earlier = kernel;
    kernel = signature?.name ?? '';
    showGeneratedCode();
    const isRenamed = !built?.kernels.some(({ name }) => name === earlier);
    const renamed = isRenamed && withKernelRenamed(library.sketch, earlier, kernel);
    if (!renamed) return;
    library.change(renamed);
    run();
  },
});

/** An empty text brings the default back. */
function withInput(field: string, text: string): Sketch {
  const inputs = Object.entries({ ...library.sketch.inputs, [keyOf(kernel, field)]: text });
  return { ...library.sketch, inputs: Object.fromEntries(inputs.filter(([, text]) => text)) };
}

function run(skipCpu = false): void {
  clearTimeout(typing);
  const device = isTicked('device-gpu') ? 'gpu' : 'cpu';
  const compare = shownPanel() === 'compare';
  runner.run(library.sketch, { device, check: isTicked('check'), profile: isTicked('profile'), compare, skipCpu });
}

function runSoon(): void {
  clearTimeout(typing);
  typing = setTimeout(() => run(), TYPING_PAUSE);
}

function showGeneratedCode(): void {
  const language = shownPanel();
  if (language !== 'wasm' && language !== 'wgsl') return;
  inspector ??= new Worker(new URL('inspector.js', import.meta.url), { type: 'module' });
  inspector.onmessage = ({ data }: MessageEvent<Listing>) => (byId(data.language).textContent = data.text);
  const options = runner.trial?.options ?? '';
  inspector.postMessage({ language, source: editor.text, options, kernel } satisfies Inspection);
}

/** The link spells out the defaults too, so that it gives the same run whatever a later release would guess. */
async function share(): Promise<void> {
  const { sketch } = library;
  const { trial } = runner;
  const texts = Object.entries(trial?.sketch.source === sketch.source && trial.signature ? trial.texts : {});
  const inForce = texts.filter(([, text]) => text).map(([field, text]) => [keyOf(kernel, field), text] as const);
  const fragment = await fragmentFor({ ...sketch, inputs: { ...Object.fromEntries(inForce), ...sketch.inputs } });
  if (sketch !== library.sketch) return share();
  history.replaceState(null, '', fragment);
  const copied = await navigator.clipboard?.writeText(location.href).then(
    () => true,
    () => false,
  );
  byId('shared').textContent = copied ? 'Link copied' : 'The link is in the address bar';
}

for (const id of ['check', 'profile']) {
  const box = byId<HTMLInputElement>(id);
  box.checked = recall<boolean>(id) ?? box.checked;
  box.onchange = () => {
    remember(id, box.checked);
    run();
  };
}
byId('share').onclick = () => share().catch(showNotice);
byId('run').onclick = () => run();
byId('skip').onclick = () => run(true);
byId('uncheck').onclick = () => byId('check').click();
byId('stop').onclick = () => {
  clearTimeout(typing);
  runner.stop();
};
byId('reset').onclick = () => {
  const kept = Object.entries(library.sketch.inputs).filter(
    ([key]) => !key.startsWith(keyOf(kernel, '')) && key !== '@options',
  );
  library.change({ ...library.sketch, inputs: Object.fromEntries(kept) });
  run();
};
watchDeviceSwitch((device = 'cpu') => {
  showChoice(device);
  showNotice();
  if (runner.trial) run();
});
void library.openAddress();
