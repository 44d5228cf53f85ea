import { resolve } from 'node:path';
import type { Plugin } from 'vite';
import { loadKernels, type Loaded } from './load.js';
import type { PluginOptions } from './options.js';

/** Rollup takes it too. */
export function vitePlugin(options: PluginOptions): Plugin {
  const failures = new Map<string, Loaded>();
  return {
    name: 'wasmcl',
    config: () => ({ worker: { plugins: () => [vitePlugin(options)] } }),

    async load(id) {
      // Queries such as ?raw and ?url are Vite's.
      if (!id.endsWith('.cl') || id.startsWith('\0')) return null;
      const loaded = await loadKernels(id, options);
      const { code, log, place, found } = loaded;
      for (const file of found) this.addWatchFile(file);
      if (!code) {
        failures.set(id, loaded);
        this.error({ message: log, id: place?.file ?? id, loc: place });
      }
      failures.delete(id);
      if (log) this.warn(log);
      return { code, map: { mappings: '' }, moduleType: 'js' };
    },

    // Vite knows nothing of what a module that failed depends on.
    hotUpdate({ file }) {
      if ([...failures.values()].some(({ found, missing }) => [...found, ...missing].includes(resolve(file)))) {
        this.environment.hot.send({ type: 'full-reload' });
      }
    },
  };
}
