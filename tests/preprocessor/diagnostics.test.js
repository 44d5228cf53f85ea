// What a log looks like, and the limits.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, assertTokens, preprocess } from './preprocess.js';

test('an error has its position, line, caret, and include and macro trails', async () => {
  const files = { 'a.h': '\n#include "b.h"', 'b.h': '#define INNER é `\n#define OUTER INNER\n\tx OUTER;' };
  const { log } = await preprocess('#include "a.h"', { files });
  const expected = [
    'In file included from main.cl:1:',
    'In file included from a.h:2:',
    "b.h:3:4: error: unexpected '`' in the code",
    '    3 |         x OUTER;',
    '      |           ^',
    "b.h:2:15: note: expanded from macro 'OUTER'",
    '    2 | #define OUTER INNER',
    '      |               ^',
    "b.h:1:18: note: expanded from macro 'INNER'",
    '    1 | #define INNER é `',
    '      |                 ^',
  ];
  assert.equal(log, `${expected.join('\n')}\n`);
});

test('positions follow #line and spliced lines', () =>
  assertRefused('#line 50 "gen.cl"\na \\\r\n  @', /^gen.cl:51:3: error/));

test('a build reports twenty errors, and then stops', async () => {
  const { log } = await preprocess('@\n'.repeat(100));
  assert.equal(log.match(/: error:/g).length, 20);
  assert.match(log, /too many errors/);
});

test('a log stays small and printable', async () => {
  const longLine = await preprocess(Buffer.from(`${'a '.repeat(50_000)}/*\xff\x1b*/@${' b'.repeat(50_000)}`, 'latin1'));
  assert.match(longLine.log, /^main.cl:1:100007: error.*\n +1 \| \.\.\.[a ]{90,100}\/\*\?\?\*\/@[b ]{90,100}\.\.\.\n/);
  const manyWarnings = await preprocess('#warning again\n'.repeat(10_000));
  assert.equal(manyWarnings.log.match(/: warning:/g).length, 100);
});

const chain = (count, link) => Array.from({ length: count }, (_, i) => link(i)).join('');
const UNSANITIZED = { sanitize: false };

test('what is within the limits is read', async () => {
  const files = Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`${i}.h`, `#include "${i + 1}.h"`]));
  await assertTokens('#include "0.h"', 'deepest', { files: { ...files, '200.h': 'deepest' } });
  await assertTokens(`#define F(x) x\n${'F('.repeat(256)}1${')'.repeat(256)}`, '1');
  await assertTokens(`#if ${'('.repeat(256)}1${')'.repeat(256)}\nyes\n#endif`, 'yes');
  await assertTokens(`#if ${'1 + '.repeat(100_000)}0 == 100000\nyes\n#endif`, 'yes');
  await assertTokens(`${'#if 1\n'.repeat(20_000)}yes\n${'#endif\n'.repeat(20_000)}`, 'yes');
  await assertTokens(`${chain(20_000, (i) => `#define M${i} M${i + 1}\n`)}M0`, 'M20000');
  await assertTokens(`${'#if 0\nint skipped = 1; /* a note */\n#endif\n'.repeat(400_000)}end`, 'end', UNSANITIZED);
});

const doubling = (body, count = 40) => chain(count, (i) => `#define M${i + 1}(x) ${body(`M${i}`)}\n`);
const BEYOND_LIMITS = {
  'a file that includes itself': ['#include "main.cl"', /#include is nested more than 256 deep/],
  'includes that double': [
    '#if __INCLUDE_LEVEL__ < 60\n#include "main.cl"\n#include "main.cl"\n#endif',
    /included files exceed the limit of 256 MiB/,
  ],
  'a huge file': [' '.repeat(65 << 20), /larger than the limit of 64 MiB/],
  'macros that double': [`#define M0(x)\n${doubling((m) => `${m}(x) ${m}(x)`)}M40(a)`, /for one use of a macro/],
  'many large expansions': [
    `#define M0(x)\n${doubling((m) => `${m}(x) ${m}(x)`)}${'M16(a) '.repeat(99)}`,
    /macro expansion exceeds the limit of \d+ tokens in all/,
  ],
  'arguments that double': [`#define M0(x) x\n${doubling((m) => `${m}(x x)`)}M40(a)`, /exceeds the limit of/],
  'a name that doubles': [`#define M0(x) x\n${doubling((m) => `${m}(x ## x)`)}M40(a)`, /macro expansion exceeds/],
  'a string that doubles': [`#define M0(x) x\n${doubling((m) => `${m}(#x)`)}M40(a)`, /macro expansion exceeds/],
  'deeply nested calls': [`#define F(x) x\n${'F('.repeat(2000)}${')'.repeat(2000)}`, /nested more than 512 deep/],
  'deeply nested pragmas': [`_Pragma(`.repeat(100_000), /_Pragma takes a string/],
  'a deeply nested condition': [`#if ${'!('.repeat(100_000)}\n#endif`, /nested more than 1024 deep/],
};

for (const [kind, [source, message]] of Object.entries(BEYOND_LIMITS))
  test(`${kind}: refused, naming the limit`, () => assertRefused(source, message, UNSANITIZED));
