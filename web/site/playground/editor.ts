import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { lintGutter, lintKeymap, setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { Compartment } from '@codemirror/state';
import { drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import type { LineProfile } from 'wasmcl';
import { openclLanguage } from '../shell/languages.js';
import { profileGutter } from './profile-gutter.js';

/** A line of a build log, or a failed command's message, that names a place in the source. */
const DIAGNOSTIC = /<source>:(\d+):(?:(\d+):)? *(?:(?:fatal )?(error|warning|note): )?(.*)/g;
const SEVERITIES: Record<string, Diagnostic['severity']> = { warning: 'warning', note: 'info' };

/** The compiler's columns count bytes. */
const charactersIn = (text: string, bytes: number): number =>
  new TextDecoder().decode(new TextEncoder().encode(text).subarray(0, Math.max(bytes, 0))).length;

export class Editor {
  readonly #view: EditorView;
  readonly #profile = new Compartment();

  constructor(parent: HTMLElement, onChange: () => void) {
    const extensions = [
      ...[lineNumbers(), lintGutter(), this.#profile.of([]), highlightActiveLine(), drawSelection()],
      ...[history(), bracketMatching(), indentOnInput(), openclLanguage, syntaxHighlighting(classHighlighter)],
      keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      EditorView.darkTheme.of(true),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'OpenCL C source' }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onChange()),
    ];
    this.#view = new EditorView({ parent, extensions });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  set text(insert: string) {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
  }

  showProfile(lines: LineProfile[], frames: number): void {
    this.#view.dispatch({ effects: this.#profile.reconfigure(lines.length ? profileGutter(lines, frames) : []) });
  }

  /** Marks the places that the log names, and no others. */
  mark(log: string): void {
    const { state } = this.#view;
    const diagnostics = Array.from(log.matchAll(DIAGNOSTIC), ([, row, column, kind = '', message = '']): Diagnostic => {
      const line = state.doc.line(Math.min(Math.max(Number(row), 1), state.doc.lines));
      const from = line.from + charactersIn(line.text, Number(column ?? 1) - 1);
      const to = column ? (state.wordAt(from)?.to ?? Math.min(from + 1, line.to)) : line.to;
      return { from, to, message, severity: SEVERITIES[kind] ?? 'error' };
    });
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }
}
