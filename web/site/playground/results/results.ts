// The card that shows one of a run's buffers, in one of three views.
import { byId, element } from '../../shell/dom.js';
import type { Memory } from '../run/messages.js';
import { endOf, lengthOf, pageOf, tableOf } from './numbers.js';
import { paint } from './picture.js';
import { plotOf } from './plot.js';

type Choice = '@shown' | '@view';

const VIEWS = ['Numbers', 'Plot', 'Picture'];

export class Results {
  readonly #shown = byId<HTMLSelectElement>('shown');
  readonly #first = byId<HTMLInputElement>('first');
  readonly #views = new Map<string, HTMLInputElement>();
  #memories: Memory[] = [];
  #isPictorial = false;

  constructor(
    private readonly chosen: (field: Choice) => string | undefined,
    onChoice: (field: Choice, text: string) => void,
  ) {
    const choose = (field: Choice, text: string): void => {
      onChoice(field, text);
      this.#render();
    };
    this.#shown.onchange = () => choose('@shown', this.#shown.value);
    for (const view of VIEWS) {
      const radio = element('input', { type: 'radio', name: 'view', onchange: () => choose('@view', view) });
      byId('views').append(element('label', {}, radio, element('span', {}, view)));
      this.#views.set(view, radio);
    }
    this.#first.oninput = () => this.#render();
    const turn = (pages: number) => (): void => {
      const memory = this.#memory;
      const first = memory && Number(this.#first.value) + pages * pageOf(memory);
      if (memory && first! < lengthOf(memory)) this.#first.value = String(Math.max(first!, 0));
      this.#render();
    };
    byId('previous').onclick = turn(-1);
    byId('next').onclick = turn(1);
  }

  /** By default the last one that the kernel has changed. */
  get #memory(): Memory | undefined {
    const memories = this.#memories;
    return (
      memories.find(({ name }) => name === this.chosen('@shown')) ??
      memories.findLast(({ changedEnd }) => changedEnd) ??
      memories.at(-1)
    );
  }

  show(memories: Memory[], isPictorial: boolean): void {
    const names = (list: Memory[]): string => list.map(({ name }) => name).join();
    if (names(memories) !== names(this.#memories)) {
      this.#shown.replaceChildren(...memories.map(({ name }) => new Option(name)));
      this.#first.value = '0';
    }
    [this.#memories, this.#isPictorial] = [memories, isPictorial];
    this.#render();
  }

  #render(): void {
    const memory = this.#memory;
    const usual = this.#isPictorial && memory?.grid ? 'Picture' : 'Numbers';
    const view = memory && (VIEWS.find((view) => view === this.chosen('@view')) ?? usual);
    byId('shown-bar').hidden = !memory;
    byId('numbers').hidden = byId('pager').hidden = view !== 'Numbers';
    byId('plot').hidden = view !== 'Plot';
    byId('canvas').hidden = view !== 'Picture';
    byId('caption').textContent =
      memory && view ? this.#draw(memory, view) : 'The kernel has no buffer or image to show.';
  }

  /** Returns a caption. */
  #draw(memory: Memory, view: string): string {
    if (this.#shown.value !== memory.name) this.#shown.value = memory.name;
    this.#views.get(view)!.checked = true;
    if (view === 'Picture') return paint(byId('canvas'), memory);
    const length = lengthOf(memory);
    const first = Math.min(Math.max(Math.floor(Number(this.#first.value)), 0), length - 1);
    if (view === 'Plot') byId('plot').replaceChildren(plotOf(memory));
    else byId('numbers').replaceChildren(tableOf(memory, this.#memories, first));
    const changes = !memory.changedEnd
      ? ', unchanged'
      : endOf(memory) < length
        ? `, unchanged from ${endOf(memory)} on`
        : '';
    return `${length.toLocaleString('en')} ${length === 1 ? 'element' : 'elements'}${changes}`;
  }
}
