import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const packageRoot = fileURLToPath(new URL('../..', import.meta.url));
const cacheRoot = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'wasmcl');

/** A path in the checkout, or in the installed package. */
export const inPackage = (...parts: string[]): string => join(packageRoot, ...parts);

/** A path in the per-user cache, which all checkouts and installations share. */
export const inCache = (...parts: string[]): string => join(cacheRoot, ...parts);
