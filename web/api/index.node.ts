// What Node imports in place of index.ts, so that no bundler meets Node's modules.
import { nodeHost } from '../hosts/node.js';
import { openContext } from './open.js';
import type { Context, ContextOptions } from './types.js';

export { OpenCLError } from './error.js';
export { StructArray } from './structs.js';

export function createContext(options: ContextOptions = {}): Promise<Context> {
  return openContext(nodeHost, options);
}
