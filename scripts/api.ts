// The JavaScript API's bundles and its types.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { build, type BuildOptions } from 'esbuild';
import { inPackage } from '../web/cli/paths.js';
import { moduleScript } from './modules.js';

async function writeTypes(): Promise<void> {
  const { default: ts } = await import('typescript');
  for (const name of ['api/index', 'api/types', 'api/error', 'api/structs', 'algorithms/index']) {
    const { outputText } = ts.transpileDeclaration(readFileSync(inPackage(`web/${name}.ts`), 'utf8'), {});
    const path = inPackage(`dist/types/${name}.d.ts`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, outputText);
  }
}

export async function bundleApi(dev: boolean): Promise<void> {
  const threaded = moduleScript('threaded');
  // A quick build may have made no unthreaded module.
  const unthreaded = existsSync(moduleScript('unthreaded')) ? moduleScript('unthreaded') : threaded;
  const common: BuildOptions = {
    absWorkingDir: inPackage(),
    bundle: true,
    format: 'esm',
    target: 'es2022',
    alias: { '#threaded': threaded, '#unthreaded': unthreaded },
    // The package's "sideEffects" would drop the worker, which is nothing else.
    ignoreAnnotations: true,
    logLevel: 'error',
  };
  // A bundler that met these names in Emscripten's code would take the file for an AMD or a CommonJS module.
  const browser = { ...common, define: { define: 'undefined', require: 'undefined' }, minify: !dev };
  const node: BuildOptions = {
    ...common,
    platform: 'node',
    external: ['webgpu'],
    banner: { js: "import { createRequire } from 'node:module';\nconst require = createRequire(import.meta.url);" },
  };
  const worker = (...imports: string[]): BuildOptions => ({
    stdin: {
      contents: [...imports, './web/hosts/worker-start.ts'].map((path) => `import ${JSON.stringify(path)};`).join(''),
      resolveDir: inPackage(),
    },
  });
  await Promise.all([
    build({ ...browser, entryPoints: ['web/api/index.ts'], outfile: 'dist/wasmcl.js' }),
    build({ ...browser, ...worker(threaded), outfile: 'dist/wasmcl-worker.js' }),
    build({
      ...browser,
      entryPoints: ['web/algorithms/index.ts'],
      outfile: 'dist/algorithms.js',
      loader: { '.cl': 'text', '.h': 'text' },
    }),
    build({ ...node, entryPoints: ['web/api/index.node.ts'], outfile: 'dist/wasmcl.node.js' }),
    build({ ...node, ...worker('./web/hosts/node-worker-scope.ts', threaded), outfile: 'dist/wasmcl-worker.node.js' }),
  ]);
  if (!dev) await writeTypes();
}
