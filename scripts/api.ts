// The JavaScript API's bundles and its types.
import { existsSync, renameSync } from 'node:fs';
import { build, type BuildOptions } from 'esbuild';
import { inPackage } from '../web/cli/paths.js';
import { moduleScript } from './modules.js';

async function writeTypes(): Promise<void> {
  const { default: ts } = await import('typescript');
  const names = [
    'api/index',
    'api/types',
    'api/error',
    'api/structs',
    'algorithms/index',
    'plugin/index',
    'plugin/loader',
    'plugin/options',
  ];
  const options = {
    declaration: true,
    emitDeclarationOnly: true,
    noCheck: true,
    noResolve: true,
    types: [],
    lib: ['lib.esnext.d.ts'],
  };
  const folders = { rootDir: inPackage('web'), outDir: inPackage('dist/types') };
  const files = names.map((name) => inPackage(`web/${name}.ts`));
  ts.createProgram(files, { ...options, ...folders, target: ts.ScriptTarget.ESNext }).emit();
  renameSync(inPackage('dist/types/plugin/loader.d.ts'), inPackage('dist/types/plugin/loader.d.cts'));
}

/** The package's entry points share load.js, and that takes the compiler from the package itself. */
async function bundlePlugin(): Promise<void> {
  const options: BuildOptions = {
    absWorkingDir: inPackage(),
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: ['wasmcl', './load.js'],
    outdir: 'dist/plugin',
    logLevel: 'error',
  };
  await build({ ...options, entryPoints: ['web/plugin/index.ts', 'web/plugin/load.ts'], format: 'esm' });
  await build({ ...options, entryPoints: ['web/plugin/loader.ts'], format: 'cjs', outExtension: { '.js': '.cjs' } });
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
    build({ ...node, ...worker('./web/hosts/node-worker-scope.ts', threaded), outfile: 'dist/wasmcl-worker.node.mjs' }),
    bundlePlugin(),
  ]);
  if (!dev) await writeTypes();
}
