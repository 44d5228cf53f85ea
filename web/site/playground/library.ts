// Which sketch is open: an example, a link's, or a draft. The first change to either of the former makes a draft.
import { byId, element, showNotice } from '../shell/dom.js';
import { recall, remember } from '../shell/settings.js';
import { deleteDraft, listDrafts, saveDraft, titleOf, type Draft } from './drafts.js';
import { EXAMPLES } from './examples.js';
import { sketchIn } from './link.js';
import type { Sketch } from './sketch.js';

const [FIRST_EXAMPLE = ''] = EXAMPLES.keys();

export class Library {
  sketch: Sketch = { source: '', inputs: {} };
  readonly #menu = byId<HTMLSelectElement>('sketches');
  /** An example's name, a draft's key, or empty. */
  #chosen = '';
  #draft: Draft | undefined;
  /** The open sketch, while the browser refuses to store it. */
  #isUnsaved = false;

  constructor(private readonly onOpen: (sketch: Sketch) => void) {
    this.#menu.onchange = () => (this.#mayLeave() ? this.#choose(this.#menu.value) : this.#showMenu());
    byId('delete').onclick = () => {
      if (!this.#draft || !confirm(`Delete "${titleOf(this.#draft)}"?`)) return;
      deleteDraft(this.#draft);
      this.#choose('');
    };
    addEventListener('storage', () => this.#showMenu());
    addEventListener('beforeunload', (event) => this.#isUnsaved && event.preventDefault());
    addEventListener('hashchange', () => this.#mayLeave() && void this.openAddress());
  }

  #mayLeave(): boolean {
    return !this.#isUnsaved || confirm('Your kernel could not be saved. Leave it anyway?');
  }

  /** The sketch in the address, or else the one that this tab showed last, or else the latest draft. */
  async openAddress(): Promise<void> {
    showNotice();
    const linked = await sketchIn(location.hash).catch(showNotice);
    if (linked) this.#open(linked, '');
    else this.#choose(recall<string>('sketch') ?? '');
  }

  #choose(name: string): void {
    const drafts = listDrafts();
    const draft = EXAMPLES.has(name) ? undefined : (drafts.find(({ key }) => key === name) ?? drafts[0]);
    const example = EXAMPLES.has(name) ? name : FIRST_EXAMPLE;
    this.#open(draft ?? EXAMPLES.get(example)!, draft?.key ?? example, draft);
  }

  #open({ source, inputs }: Sketch, chosen: string, draft?: Draft): void {
    [this.sketch, this.#isUnsaved] = [{ source, inputs }, false];
    this.#become(chosen, draft);
    this.onOpen(this.sketch);
  }

  #become(chosen: string, draft?: Draft): void {
    [this.#chosen, this.#draft] = [chosen, draft];
    if (chosen) {
      remember('sketch', chosen);
      this.#dropLink();
    }
    this.#showMenu();
  }

  /** An address never holds other code than the page does. */
  #dropLink(): void {
    if (location.hash) history.replaceState(null, '', location.pathname + location.search);
    byId('shared').textContent = '';
  }

  change(sketch: Sketch): void {
    this.sketch = sketch;
    this.#dropLink();
    try {
      if (!sketch.source.trim()) return this.#become('');
      const draft = saveDraft(sketch, this.#draft);
      this.#become(draft.key, draft);
      if (this.#isUnsaved) showNotice();
      this.#isUnsaved = false;
    } catch (error) {
      this.#isUnsaved = true;
      this.#become('', this.#draft);
      showNotice(
        `The browser does not let this page save your kernel. Share gives a link that holds it. (${(error as Error).message})`,
      );
    }
  }

  /** A change that is not worth a draft of its own. */
  adjust(sketch: Sketch): void {
    if (this.#draft) this.change(sketch);
    else this.sketch = sketch;
  }

  /** All of the text has been replaced. The old stays behind as a draft, and undoing that finds it again. */
  replace(source: string): void {
    const draft = listDrafts().find((draft) => draft.source === source);
    const [name, example] = [...EXAMPLES].find(([, example]) => example.source === source) ?? [];
    const known = draft ?? example;
    this.#draft = undefined;
    if (!known) return this.change({ source, inputs: {} });
    this.sketch = { source, inputs: known.inputs };
    this.#become(draft?.key ?? name ?? '', draft);
  }

  #showMenu(): void {
    const group = (label: string, options: HTMLOptionElement[]): HTMLElement[] =>
      options.length ? [element('optgroup', { label }, ...options)] : [];
    this.#menu.replaceChildren(
      element('option', { value: '', hidden: true }, location.hash ? 'From a link' : 'Not saved'),
      ...group(
        'Examples',
        Array.from(EXAMPLES.keys(), (name) => new Option(name)),
      ),
      ...group(
        'Your kernels',
        listDrafts().map((draft) => new Option(titleOf(draft), draft.key)),
      ),
    );
    this.#menu.value = this.#chosen;
    byId('delete').hidden = !this.#draft;
  }
}
