import type { Extension } from '@codemirror/state';
import { gutter, GutterMarker } from '@codemirror/view';
import type { LineProfile } from 'wasmcl';
import { element } from '../shell/dom.js';

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

class Counts extends GutterMarker {
  constructor(
    private readonly profile: LineProfile,
    private readonly frames: number,
  ) {
    super();
  }

  override toDOM(): Node {
    const { executions, laneUse, gathers } = this.profile;
    const [runs, steps] = [executions, gathers].map((count) => compact.format(count / this.frames));
    const percent = `${Math.round(100 * laneUse)}%`;
    const title = `In a run: ${runs} work-items, ${percent} of the SIMD lanes in use, ${steps} gathers`;
    const text = `${gathers ? `${steps} gathers  ` : ''}${runs} ${percent.padStart(4)}`;
    return element('span', { title, className: gathers || laneUse < 0.6 ? 'slow' : '' }, text);
  }
}

/** Shows, beside each line, its executions in a run, its use of the SIMD lanes, and its gathers. */
export function profileGutter(lines: LineProfile[], frames: number): Extension {
  const ran = lines.filter(({ executions }) => executions);
  const markers = new Map(ran.map((profile) => [profile.line, new Counts(profile, frames)]));
  return gutter({
    class: 'profile-gutter',
    lineMarker: ({ state }, { from }) => markers.get(state.doc.lineAt(from).number) ?? null,
  });
}
