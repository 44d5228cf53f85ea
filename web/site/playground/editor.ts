import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { lintGutter, lintKeymap, setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { Compartment, EditorState, type Extension } from '@codemirror/state';
import { drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import type { LineProfile } from 'wasmcl';
import { openclLanguage } from '../shell/languages.js';
import { cleanListing } from './paste.js';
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
  readonly #extensions: Extension;

  /** `isReplaced` says that nothing of the earlier text is left. */
  constructor(parent: HTMLElement, onRun: () => void, onChange: (text: string, isReplaced: boolean) => void) {
    this.#extensions = [
      ...[lineNumbers(), lintGutter(), this.#profile.of([]), highlightActiveLine(), drawSelection()],
      ...[history(), bracketMatching(), indentOnInput(), openclLanguage, syntaxHighlighting(classHighlighter)],
      keymap.of([{ key: 'Mod-Enter', run: () => (onRun(), true) }, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      EditorView.darkTheme.of(true),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'OpenCL C source' }),
      EditorView.clipboardInputFilter.of(cleanListing),
      EditorView.updateListener.of(({ docChanged, changes, startState }) => {
        let kept = 0;
        changes.iterGaps((_from, _to, length) => (kept += length));
        if (docChanged) onChange(this.text, !kept && startState.doc.length > 0);
      }),
    ];
    this.#view = new EditorView({ parent });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Starts afresh, with nothing to undo. */
  open(doc: string): void {
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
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
