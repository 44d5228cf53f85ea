// Includes run one way. Each folder of C names what it may include besides itself.
import { readFileSync } from 'node:fs';
import { inPackage } from '../web/cli/paths.js';

const inCompiler = (...paths: string[]): string[] => paths.map((path) => `compiler/${path}`);
const IR = inCompiler('compiler.h', 'support/', 'ir/');
const OPTIMIZER = [...IR, ...inCompiler('analysis/', 'opt/')];
const BACK_END = [...OPTIMIZER, ...inCompiler('kernel/', 'builtins/library.h')];

/** The first folder that holds a file decides. */
const LAYERS: Record<string, string[]> = {
  'compiler/support/': [],
  'compiler/ir/': IR,
  'compiler/analysis/': IR,
  'compiler/opt/': OPTIMIZER,
  'compiler/check/': OPTIMIZER,
  'compiler/contain/': OPTIMIZER,
  'compiler/kernel/': [...OPTIMIZER, 'compiler/builtins/library.h', 'compiler/check/check.h'],
  'compiler/wasm/': [...BACK_END, 'compiler/contain/'],
  'compiler/wgsl/': BACK_END,
  'compiler/builtins/': IR,
  'compiler/front/': [...IR, 'compiler/builtins/library.h'],
  'compiler/spirv/': [...IR, ...inCompiler('builtins/library.h', 'front/')],
  'compiler/driver/': ['compiler/'],
  'compiler/compiler.h': [],
  'devices/': [
    ...inCompiler('compiler.h', 'driver/program.h', 'wasm/wasm.h', 'wgsl/wgsl.h'),
    ...['runtime/device.h', 'runtime/host.h'],
  ],
  'runtime/core/': ['compiler/compiler.h', 'runtime/device.h', 'runtime/host.h'],
  'runtime/': ['compiler/compiler.h'],
};

/** A line for each include of the file that goes against the layers. */
export function strayIncludes(file: string): string[] {
  if (!/^(compiler|devices|runtime)\//.test(file)) return [];
  const [layer, allowed] = Object.entries(LAYERS).find(([folder]) => file.startsWith(folder)) ?? [];
  if (!layer || !allowed) return [`${file}: its folder has no layer in scripts/layers.ts`];
  return readFileSync(inPackage(file), 'utf8')
    .split('\n')
    .flatMap((line, index) => {
      const path = /^#\s*include "(.*\/.*)"/.exec(line)?.[1];
      const isAllowed = !path || [layer, ...allowed].some((start) => path.startsWith(start) && !path.includes('..'));
      return isAllowed ? [] : [`${file}:${index + 1}: ${layer} may not include ${path} (see scripts/layers.ts)`];
    });
}
