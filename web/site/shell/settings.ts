// What the visitor has set, kept for as long as the tab lives: across devices, pages and reloads.
const settings = new Map<string, unknown>();

function stored(name: string): unknown {
  try {
    return JSON.parse(sessionStorage.getItem(`wasmcl:${name}`) ?? 'null');
  } catch {
    // The browser forbids storage, so settings last as long as the page.
    return settings.get(name);
  }
}

export const recall = <T>(name: string): T | undefined => (stored(name) as T | null) ?? undefined;

export function remember(name: string, value: unknown): void {
  try {
    sessionStorage.setItem(`wasmcl:${name}`, JSON.stringify(value));
  } catch {
    settings.set(name, value);
  }
}

/** An object that is saved as the page is left, and starts as it was left the last time. */
export function rememberedState<T extends object>(name: string, initial: T): T {
  const state = { ...initial, ...recall<T>(name) };
  addEventListener('pagehide', () => remember(name, state));
  return state;
}
