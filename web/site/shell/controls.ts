import { byId, element } from './dom.js';
import { recall, remember } from './settings.js';

/** A demo's own controls, which replace those of the previous device's run and keep their values. */
export class Controls {
  readonly #bar = byId('controls');

  constructor(private readonly onChange: () => void) {
    this.#bar.replaceChildren();
    this.#bar.oninput = onChange;
  }

  button(label: string, action: () => unknown): HTMLButtonElement {
    const onclick = (): void => {
      action();
      this.onChange();
    };
    return this.#bar.appendChild(element('button', { type: 'button', onclick }, label));
  }

  #setting<T extends HTMLInputElement | HTMLSelectElement>(label: string, input: T): T {
    input.value = recall<string>(label) ?? input.value;
    input.oninput = () => remember(label, input.value);
    this.#bar.append(element('label', {}, label, input));
    return input;
  }

  select(label: string, choices: string[]): HTMLSelectElement {
    return this.#setting(label, element('select', {}, ...choices.map((choice) => new Option(choice))));
  }

  /** From 0 to 1. */
  slider(label: string, value: number): HTMLInputElement {
    return this.#setting(label, element('input', { type: 'range', max: '1', step: '0.01', value: String(value) }));
  }

  /** A file that the visitor chooses, or drops on the page. */
  file(label: string, accept: string, use: (file: File) => unknown): void {
    const input = element('input', { type: 'file', accept, hidden: true });
    input.onchange = () => {
      if (input.files?.[0]) use(input.files[0]);
      // Else choosing the same file again would be no change.
      input.value = '';
    };
    this.#bar.append(element('button', { type: 'button', onclick: () => input.click() }, label), input);
    document.ondragover = (event) => event.preventDefault();
    document.ondrop = (event) => {
      event.preventDefault();
      if (event.dataTransfer?.files[0]) use(event.dataTransfer.files[0]);
    };
  }
}
