import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Plugin } from 'esbuild';
import { loadKernels } from './load.js';
import type { PluginOptions } from './options.js';

const ASSET_URL = /new URL\("\.\/(wasmcl[\w.-]+)", ?import\.meta\.url\)/g;

/** esbuild does not follow `new URL(…, import.meta.url)`, so wasmcl's own script gets imports in their place. */
function withImportedAssets(script: string, isModule: boolean): string {
  const imports: string[] = [];
  const base = isModule ? 'import.meta.url' : 'globalThis.document?.currentScript?.src || location.href';
  const body = script.replace(ASSET_URL, (_, name: string) => {
    const variable = `wasmclAsset${imports.length}`;
    imports.push(`import ${variable} from "./${name}?wasmcl-asset";`);
    return `new URL(${variable}, ${base})`;
  });
  return imports.join('') + body;
}

export const esbuildPlugin = (options: PluginOptions): Plugin => ({
  name: 'wasmcl',
  setup(build) {
    build.onLoad({ filter: /\.cl$/, namespace: 'file' }, async ({ path }) => {
      const { code, log, place, found, missing } = await loadKernels(path, options);
      const location = place && { file: place.file, line: place.line, column: place.column };
      const messages = log ? [{ text: log, location }] : [];
      return { contents: code, [code ? 'warnings' : 'errors']: messages, watchFiles: [...found, ...missing] };
    });

    build.onLoad({ filter: /[/\\]dist[/\\]wasmcl\.js$/, namespace: 'file' }, async ({ path }) => ({
      contents: withImportedAssets(await readFile(path, 'utf8'), build.initialOptions.format === 'esm'),
    }));
    build.onResolve({ filter: /\?wasmcl-asset$/ }, ({ path, importer }) => ({
      path: path.slice('./'.length, path.indexOf('?')),
      namespace: 'wasmcl-asset',
      pluginData: dirname(importer),
    }));
    build.onLoad({ filter: /./, namespace: 'wasmcl-asset' }, async ({ path, pluginData }) => ({
      contents: await readFile(`${pluginData as string}/${path}`),
      loader: 'file',
    }));
  },
});
