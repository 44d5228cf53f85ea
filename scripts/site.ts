// The demos, the playground and the benchmark page, as static files in build/site.
import { copyFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { build, type Plugin } from 'esbuild';
import { compileFlags, linkFlags } from '../web/cli/flags.js';
import { inPackage } from '../web/cli/paths.js';
import { ISOLATION_HEADERS } from '../web/cli/serve.js';
import type { Toolchain } from '../web/cli/toolchain.js';
import { C_PROGRAM, PAGES } from '../web/site/pages.js';
import { linkIfStale } from './link.js';
import { archiveOf } from './modules.js';
import { renderPage } from './site-pages.js';

const inSite = (...parts: string[]): string => inPackage('build/site', ...parts);

/** The pages load the package's own files, as anyone's would. */
const PACKAGE_AS_IT_SHIPS: Plugin = {
  name: 'wasmcl',
  setup: (bundler) => bundler.onResolve({ filter: /^wasmcl$/ }, () => ({ path: './wasmcl.js', external: true })),
};

/** Returns the path of its JavaScript. */
async function linkInspector(toolchain: Toolchain): Promise<string> {
  const script = inPackage('build/unthreaded/inspect.cjs');
  const inputs = [inPackage('web/site/playground/inspect.c'), archiveOf('wasmcl')];
  const flags = [
    ...['-O1', `-I${inPackage()}`, '--no-entry', '-sMODULARIZE', '-sENVIRONMENT=worker', '-sSUPPORT_LONGJMP=wasm'],
    ...['-sALLOW_MEMORY_GROWTH', '-sSTACK_SIZE=2MB', '-sFILESYSTEM=0', '-sEXPORTED_FUNCTIONS=_free'],
    '-sEXPORTED_RUNTIME_METHODS=HEAPU8,stringToNewUTF8,UTF8ToString',
  ];
  await linkIfStale(toolchain, script, [...inputs, ...flags], inputs);
  copyFileSync(inPackage('build/unthreaded/inspect.wasm'), inSite('inspect.wasm'));
  return script;
}

/** With 32-bit pointers, which make a smaller download, and need no second build of the library. */
async function linkCProgram(toolchain: Toolchain): Promise<void> {
  const source = inPackage(C_PROGRAM);
  const own = ['-O1', '-m32', source, '-o', inSite('c/program.html')];
  const link = (name: string, hasThreads: boolean): Promise<void> => {
    const args = [...compileFlags(own, hasThreads), ...linkFlags(toolchain, own, hasThreads), '-O1', source];
    const inputs = args.map((arg) => arg.replace(/^--[\w-]+=/, '')).filter((path) => existsSync(path));
    return linkIfStale(toolchain, inSite(name), args, inputs);
  };
  await Promise.all([link('c/program.html', true), link('c/program.unthreaded.js', false)]);
}

export async function buildSite(toolchain: Toolchain): Promise<void> {
  mkdirSync(inSite(), { recursive: true });
  const [inspector] = await Promise.all([linkInspector(toolchain), linkCProgram(toolchain)]);
  await build({
    absWorkingDir: inPackage(),
    entryPoints: {
      ...Object.fromEntries(PAGES.map(({ name, script }) => [name, script])),
      inspector: 'web/site/playground/inspector.ts',
      device: 'web/site/playground/run/worker.ts',
      style: 'web/site/style.css',
    },
    outdir: inSite(),
    bundle: true,
    format: 'esm',
    minify: true,
    loader: { '.cl': 'text' },
    alias: { '#inspect': inspector },
    plugins: [PACKAGE_AS_IT_SHIPS],
    logLevel: 'error',
  });
  for (const page of PAGES) writeFileSync(inSite(`${page.name}.html`), renderPage(page));
  const forBrowsers = readdirSync(inPackage('dist')).filter((name) => /^wasmcl[\w-]*\.(js|wasm)$/.test(name));
  for (const name of forBrowsers) copyFileSync(inPackage('dist', name), inSite(name));
  copyFileSync(inPackage('web/site/icon.svg'), inSite('icon.svg'));
  // The file in which static hosts such as Netlify and Cloudflare Pages look for headers.
  const headers = Object.entries(ISOLATION_HEADERS).map(([name, value]) => `  ${name}: ${value}\n`);
  writeFileSync(inSite('_headers'), `/*\n${headers.join('')}`);
}
