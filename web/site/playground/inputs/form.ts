// The form of inputs. It shows each field's default until the visitor types another value.
import { byId, element } from '../../shell/dom.js';
import type { Field, Row } from './defaults.js';

type Control = HTMLInputElement | HTMLSelectElement;

export class Form {
  readonly #controls = new Map<string, Control>();
  #structure = '';
  /** What it shows is not of the open sketch. */
  isForeign = true;

  /** `onEdit` gets an empty text for a field that is back at its default. */
  constructor(
    private readonly edited: (id: string) => string | undefined,
    private readonly onEdit: (id: string, text: string) => void,
  ) {}

  #field(title: string, { id, label, choices }: Field): HTMLElement {
    const control = choices
      ? element('select', {}, ...choices.map((choice) => new Option(choice)))
      : element('input', { type: 'text', spellcheck: false, autocomplete: 'off', autocapitalize: 'off' });
    Object.assign(control, { name: id, ariaLabel: `${title} ${label}` });
    control.oninput = () => this.onEdit(id, control.value.trim());
    this.#controls.set(id, control);
    return element('label', {}, element('span', {}, label), control);
  }

  #row({ title, type, fields }: Row): HTMLElement[] {
    const heading = type ? [element('code', {}, title), element('small', {}, type)] : [title];
    return [
      element('div', { className: 'name' }, ...heading),
      element('div', { className: 'fields' }, ...fields.map((field) => this.#field(title, field))),
    ];
  }

  show(rows: Row[]): void {
    const { edited } = this;
    const structure = JSON.stringify(rows, (key, value: unknown) => (key === 'text' ? undefined : value));
    if (structure !== this.#structure) {
      const focused = (document.activeElement as Control | null)?.name ?? '';
      this.#structure = structure;
      this.#controls.clear();
      byId('form').replaceChildren(...rows.flatMap((row) => this.#row(row)));
      this.#controls.get(focused)?.focus();
    }
    for (const { id, text } of rows.flatMap(({ fields }) => fields)) {
      const control = this.#controls.get(id)!;
      const value = edited(id) ?? text;
      // A field that has just been emptied stays so for what is typed next, and shows its default faintly.
      const isEmptied = control === document.activeElement && edited(id) === undefined && !control.value;
      if (control instanceof HTMLInputElement) control.placeholder = text;
      if (control.value.trim() !== value && !(isEmptied && control instanceof HTMLInputElement)) control.value = value;
      control.classList.toggle('edited', value !== text);
      control.ariaInvalid = null;
    }
  }

  markInvalid(id: string): void {
    this.#controls.get(id)?.setAttribute('aria-invalid', 'true');
  }
}
