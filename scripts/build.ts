// `npm run build`. With --package: no site.
// With --dev: only the threaded module, linked without Binaryen and with function names.
import { chmodSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { build as bundle } from 'esbuild';
import { inPackage } from '../web/cli/paths.js';
import { main } from '../web/cli/process.js';
import { pinnedToolchain } from '../web/cli/toolchain.js';
import { bundleApi } from './api.js';
import { writeConstants } from './constants.js';
import { gatherHeaders } from './headers.js';
import { compileLibraries, linkModule, type Variant } from './modules.js';
import { buildPrecompiler } from './precompiler.js';

async function buildCommandLine(): Promise<void> {
  await bundle({ entryPoints: [inPackage('web/cli/*.ts')], outdir: inPackage('dist/cli'), target: 'node20' });
  chmodSync(inPackage('dist/cli/main.js'), 0o755);
}

await main(async () => {
  const flag = { type: 'boolean', default: false } as const;
  const { dev, package: onlyPackage } = parseArgs({ options: { dev: flag, package: flag } }).values;
  const toolchain = pinnedToolchain();
  gatherHeaders();
  await buildCommandLine();
  const variants: Variant[] = dev ? ['threaded'] : ['threaded', 'unthreaded'];
  compileLibraries(toolchain, variants);
  await Promise.all([...variants.map((variant) => linkModule(toolchain, variant, dev)), buildPrecompiler(toolchain)]);
  writeConstants();
  await bundleApi(dev);
  if (!dev && !onlyPackage) await (await import('./site.js')).buildSite(toolchain);
});
