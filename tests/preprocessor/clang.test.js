// The preprocessor gives the tokens that Clang's does, and refuses what that refuses.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { findClang } from '../../dist/cli/compile-clang.js';
import { parseReal } from '../outside/piglit/values.js';
import { compileEach, folderWith } from '../support/compiler.js';
import { execute } from '../support/programs.js';
import { tokensOf } from './preprocess.js';

const CLANG_FLAGS = ['--no-default-config', '--target=spir', '-cl-std=CL3.0', '-E', '-P', '-w'];

async function assertLikeClang(sources, clangFlags = ['-cl-no-stdinc']) {
  const names = sources.map((_, i) => `${i}.cl`);
  const folder = folderWith(Object.fromEntries(sources.map((source, i) => [names[i], `${source}\nEND_OF_CASE\n`])));
  const ours = await compileEach(folder, names, { flags: ['--emit', 'tokens'] });
  let accepted = 0;
  for (const [i, name] of names.entries()) {
    const theirs = await execute(findClang(), [...CLANG_FLAGS, ...clangFlags, name], { cwd: folder });
    assert.equal(ours[i].succeeded, theirs.status === 0, `${sources[i]}\n${ours[i].log}${theirs.stderr}`);
    if (ours[i].succeeded) assert.equal(tokensOf(ours[i].output), tokensOf(theirs.stdout), sources[i]);
    accepted += ours[i].succeeded;
  }
  return accepted;
}

const casesIn = (name) => readFileSync(new URL(name, import.meta.url), 'utf8').split(/^----\n/m);

test('valid programs expand as in Clang', async () => {
  const cases = casesIn('valid.txt');
  assert.equal(await assertLikeClang(cases), cases.length);
});

test('invalid programs are refused, as in Clang', async () => {
  assert.equal(await assertLikeClang(casesIn('invalid.txt')), 0);
});

function randomSource(seed) {
  const below = (limit) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
  const pick = (items) => items[below(items.length)];
  const several = (most, make, separator = ' ') => Array.from({ length: below(most + 1) }, make).join(separator);
  const MACROS = { A: '', B: '', C: '', F: '(x)', G: '(x, y)', V: '(x, ...)' };
  const part = (parameters, depth) => {
    const word = () => pick([...parameters, ...parameters, ...Object.keys(MACROS), 'p', '1']);
    const inner = () => several(2, () => part(parameters, depth + 1));
    const forms = [word, word, () => pick(['+', '"s"'])];
    if (depth < 2)
      forms.push(
        () => `F(${inner()})`,
        () => `${pick(['G', 'V'])}(${inner()}, ${inner()})`,
      );
    if (parameters.length)
      forms.push(
        () => `#${pick(parameters)}`,
        () => `${pick(['p', 'x'])} ## ${pick(['q', '2'])}`,
      );
    return pick(forms)();
  };
  const definitions = Object.entries(MACROS).map(([name, list]) => {
    const parameters = list.replace('...', '__VA_ARGS__').match(/\w+/g) ?? [];
    return `#define ${name}${list} ${several(3, () => part(parameters, 1))}\n`;
  });
  const operand = () => pick(['0', '1', '2u', '-3', '7', "'a'", 'defined A', 'defined(Z)', '~5']);
  const operator = () => pick(['+', '-', '*', '<', '>=', '==', '&&', '||', '&', '|', '^', '? 4 :']);
  const condition = () =>
    `#if ${several(5, () => `${operand()} ${operator()}`)} ${operand()}\nyes\n#else\nno\n#endif\n`;
  return `${definitions.join('')}${several(12, () => part([], 0))}\n${several(6, condition, '')}`;
}

test('random macros and conditions expand as in Clang', async () => {
  const count = Number(process.env.CASES ?? 60);
  const accepted = await assertLikeClang(Array.from({ length: count }, (_, i) => randomSource(i * 7919 + 1)));
  assert.ok(accepted > count / 2, `only ${accepted} were valid`);
});

test("the predefined constants have the values of Clang's header", async () => {
  const { stdout } = await execute(findClang(), [...CLANG_FLAGS, '-dM', '-x', 'cl', '-']);
  const wanted = /^#define ((?:M_|FLT_|DBL_|FP_|CLK_|CL_VERSION|[US]?CHAR_|U?SHRT_|U?INT_|U?LONG_|MAXFLOAT)\w*) /gm;
  const unsupported = /_H$|ENQUEUE|EVENT|QUEUE|RESERVE|PROFILING|_AVC_|SUCCESS|INVALID|RESOURCES|RAW|2_101010|X6|X4|X2/;
  const names = [...stdout.matchAll(wanted)].map((match) => match[1]).filter((name) => !unsupported.test(name));
  const folder = folderWith({ 'main.cl': names.map((name) => `? ${name}\n`).join('') });
  const [ours] = await compileEach(folder, ['main.cl'], { flags: ['--emit', 'tokens'], options: '-cl-std=CL3.0' });
  const theirs = await execute(findClang(), [...CLANG_FLAGS, 'main.cl'], { cwd: folder });
  const valueOf = (text) => {
    const plain = text.replace(/[\s()]/g, '').replace(/(?<=\d)f$|U?L\b/g, '');
    const sum = /^(-\w+)-1$/.exec(plain);
    return sum ? parseReal(sum[1]) - 1 : parseReal(plain);
  };
  const valuesIn = (text) =>
    Object.fromEntries(
      text
        .split('?')
        .slice(1)
        .map((value, i) => [names[i], valueOf(value)]),
    );
  assert.ok(names.length > 100);
  assert.deepEqual(valuesIn(ours.output), valuesIn(theirs.stdout));
});
