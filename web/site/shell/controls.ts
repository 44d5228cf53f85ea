import { byId, element, showNotice } from './dom.js';

/** A demo's own controls, which replace those of the previous device's run. */
export class Controls {
  readonly #bar = byId('controls');

  constructor(private readonly onChange: () => void) {
    this.#bar.replaceChildren();
    this.#bar.oninput = onChange;
  }

  button(label: string, action: () => unknown): void {
    const onclick = (): void => {
      action();
      this.onChange();
    };
    this.#bar.append(element('button', { type: 'button', onclick }, label));
  }

  #labelled<T extends HTMLElement>(label: string, input: T): T {
    this.#bar.append(element('label', {}, label, input));
    return input;
  }

  select(label: string, choices: string[]): HTMLSelectElement {
    return this.#labelled(label, element('select', {}, ...choices.map((choice) => new Option(choice))));
  }

  /** From 0 to 1. */
  slider(label: string, value: number): HTMLInputElement {
    return this.#labelled(label, element('input', { type: 'range', max: '1', step: '0.01', value: String(value) }));
  }

  /** A picture that the visitor chooses, or drops on the page. */
  picture(label: string, use: (bitmap: ImageBitmap) => Promise<unknown>): void {
    const open = (file: File | undefined): void => {
      if (!file) return;
      showNotice();
      createImageBitmap(file)
        .then(use)
        .then(this.onChange, (error: Error) => showNotice(`${file.name} could not be opened: ${error.message}`));
    };
    const input = element('input', {
      type: 'file',
      accept: 'image/*',
      hidden: true,
      onchange: () => open(input.files?.[0]),
    });
    this.#bar.append(element('button', { type: 'button', onclick: () => input.click() }, label), input);
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = (event) => {
      event.preventDefault();
      open(event.dataTransfer?.files[0]);
    };
  }
}
