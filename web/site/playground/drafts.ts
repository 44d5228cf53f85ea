// The visitor's own sketches, in the browser's storage. Each has a key of its own, so tabs never overwrite another's.
import { parseSketch, type Sketch } from './sketch.js';

const PREFIX = 'wasmcl:draft:';

export interface Draft extends Sketch {
  key: string;
  saved: number;
}

/** The latest first. */
export function listDrafts(): Draft[] {
  const read = ([key, json]: [string, string]): Draft[] => {
    try {
      return key.startsWith(PREFIX) ? [{ ...parseSketch(json), key, saved: (JSON.parse(json) as Draft).saved }] : [];
    } catch {
      return [];
    }
  };
  try {
    return Object.entries<string>(localStorage)
      .flatMap(read)
      .sort((a, b) => b.saved - a.saved);
  } catch {
    // The browser forbids storage. Saving says so.
    return [];
  }
}

const holds = (key: string, { saved }: Draft): boolean =>
  (JSON.parse(localStorage.getItem(key) ?? '{}') as Partial<Draft>).saved === saved;

/** Replaces `earlier`, unless another tab has changed that since. Throws if the browser refuses. */
export function saveDraft({ source, inputs }: Sketch, earlier: Draft | undefined): Draft {
  const saved = Math.max(Date.now(), (earlier?.saved ?? 0) + 1);
  const key =
    earlier && holds(earlier.key, earlier) ? earlier.key : `${PREFIX}${saved}-${Math.random().toString(36).slice(2)}`;
  localStorage.setItem(key, JSON.stringify({ source, inputs, saved }));
  return { source, inputs, key, saved };
}

export const deleteDraft = ({ key }: Draft): void => localStorage.removeItem(key);

export function titleOf({ source, saved }: Draft): string {
  const name = /kernel\b[^{;]*?\bvoid\s+(\w+)\s*\(/.exec(source)?.[1] ?? source.trim().slice(0, 24);
  return `${name}, ${new Date(saved).toLocaleString(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: 'numeric' })}`;
}
