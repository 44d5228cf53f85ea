// @ts-check
// The inputs that the fuzzers start from: the checkout's kernels and piglit's, in each fuzzer's form.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { piglitFolder, programTests } from '../../tests/outside/piglit/files.js';
import { inPackage } from '../../tests/support/paths.js';
import { wasmcl } from '../../tests/support/programs.js';
import { produceSpirv, PRODUCERS } from '../../tests/support/spirv.js';

/** Long inputs are slow to run and to mutate. */
const LONGEST_SOURCE = 8000;

/** @type {(area: string, pattern: RegExp) => string[]} */
const filesIn = (area, pattern) =>
  readdirSync(inPackage(area), { recursive: true, encoding: 'utf8' })
    .filter((path) => pattern.test(path))
    .map((path) => inPackage(area, path));

/** Without comments, and with the headers beside it put in place. @type {(path: string) => string} */
const textOf = (path) =>
  readFileSync(path, 'latin1')
    .replace(/\/\*.*?\*\//gs, '')
    .replace(/^#include "(.*)"/gm, (line, name) =>
      existsSync(join(dirname(path), name)) ? readFileSync(join(dirname(path), name), 'latin1') : line,
    );

/** @returns {string[]} */
function kernelFiles() {
  const piglit = piglitFolder();
  const outside = programTests(piglit).filter((path, i) => path.startsWith('tests/') || i % 4 === 0);
  const own = ['tests', 'examples', 'bench'].flatMap((area) => filesIn(area, /\.cl$/));
  const paths = [...own, ...outside.map((path) => join(piglit, path))];
  return paths.filter((path) => path.endsWith('.cl') && textOf(path).length <= LONGEST_SOURCE);
}

/** @typedef {(seedPath: (name: string | number) => string) => void | Promise<void>} Writer */

/** @type {Record<'source' | 'spirv' | 'container', Writer>} */
const WRITERS = {
  source(seedPath) {
    const lists = filesIn('tests/preprocessor', /\.txt$/).flatMap((path) => textOf(path).split(/^----\n/m));
    [...kernelFiles().map(textOf), ...lists].forEach((text, i) => writeFileSync(seedPath(i), text, 'latin1'));
  },
  async spirv(seedPath) {
    for (const [i, path] of kernelFiles().entries()) {
      if (existsSync(seedPath(i))) continue;
      const { code } = await produceSpirv(PRODUCERS[i % PRODUCERS.length], path, ['-cl-std=CL2.0']);
      writeFileSync(seedPath(i), code ?? '');
    }
  },
  /** Anew each time, since a compiler reads only the ready code that it made itself. */
  async container(seedPath) {
    for (const [i, path] of filesIn('bench/kernels', /\.cl$/).entries())
      await wasmcl(['compile', '--no-binaryen', ...(i % 4 ? [] : ['--clang']), path, '-o', seedPath(i)]);
    filesIn('tests', /\.clbin$/).forEach((path, i) => writeFileSync(seedPath(`stored-${i}`), readFileSync(path)));
  },
};

/** @type {(target: keyof WRITERS, corpus: string) => void | Promise<void>} */
export const writeSeeds = (target, corpus) => WRITERS[target]((name) => join(corpus, `seed-${name}`));
