import { browserHost } from '../hosts/browser.js';
import { openContext } from './open.js';
import type { Context, ContextOptions } from './types.js';

export { OpenCLError } from './error.js';
export { StructArray } from './structs.js';
export type * from './types.js';

/** Loads the runtime, and makes a context with its own memory and workers. */
export function createContext(options: ContextOptions = {}): Promise<Context> {
  return openContext(browserHost, options);
}
