// Sources as people save them, included files, and build options.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, assertTokens, preprocess } from './preprocess.js';

const CLEAN = '#define SUM(a) \\\n  a + \\\n  1\n// note\nint x = SUM(2);\n#if 1\n__LINE__\n#endif\n';
const SAVED = {
  CRLF: CLEAN.replaceAll('\n', '\r\n'),
  'CR alone': CLEAN.replaceAll('\n', '\r'),
  'a byte order mark': `\ufeff${CLEAN}`,
  'a byte order mark where two files were joined': CLEAN.replace('#if', '\ufeff#if'),
  'no final newline': CLEAN.trimEnd(),
  'a final NUL': `${CLEAN.trimEnd()}\0`,
  "DOS's end mark": `${CLEAN}\x1a`,
  'blanks after a backslash': CLEAN.replaceAll('\\\n', '\\ \t\r\n'),
  'any bytes in a comment': Buffer.from(CLEAN.replace('note', '\xe9\xff\0\x01 /* \x93'), 'latin1'),
};

for (const [habit, source] of Object.entries(SAVED)) {
  test(`a file with ${habit} reads as a clean one`, async () => {
    await assertTokens(source, 'int x = 2 + 1; 7');
    await assertTokens('#include "saved.h"', 'int x = 2 + 1; 7', { files: { 'saved.h': source } });
  });
}

test('an empty file has no tokens', () => assertTokens('', ''));

test('characters from word processors are named', async () => {
  await assertRefused('printf(“a”);', /main.cl:1:8: error: unexpected typographic quote U\+201C/);
  await assertRefused('#include “a.h”', /typographic quote U\+201C/);
  await assertRefused('a − b', /typographic minus sign U\+2212/);
  await assertRefused(Buffer.from('a \x93', 'latin1'), /the byte 0x93 is not valid UTF-8/);
  await assertRefused(Buffer.from('\ufeffint', 'utf16le'), /UTF-16; save it as UTF-8/);
  const { tokens, log } = await preprocess('int\u00a0x');
  assert.equal(tokens, 'int x');
  assert.match(log, /main.cl:1:4: warning: treating the no-break space U\+00A0 as an ordinary space/);
});

test('a header is sought beside its includer, then in the -I folders in order', async () => {
  const files = {
    'sub/a.h': '#include "b.h"\n#include <b.h>\n#include "../top.h"',
    'sub/b.h': 'beside',
    'first dir/b.h': 'first\n#include_next <b.h>',
    'second/b.h': 'second',
    'top.h': '__FILE__ __INCLUDE_LEVEL__',
  };
  const options = '-I "first dir" -Isecond/';
  await assertTokens('#include "sub\\a.h"', 'beside first second "sub/../top.h" 2', { files, options });
});

test('a header name can be computed', async () => {
  const source = '#define S(x) #x\n#define ANGLED <d/a.h>\n#include S(d/a.h)\n#include ANGLED\n#include FILE';
  await assertTokens(source, 'a a a', { files: { 'd/a.h': 'a' }, options: String.raw`-DFILE=\"d/a.h\"` });
});

test('#pragma once holds for every path to the file', () =>
  assertTokens('#include "a.h"\n#include "./d/../a.h"', 'once', { files: { 'a.h': '#pragma once\nonce', 'd/x': '' } }));

test('only a guard around the whole file keeps it from being read again', async () => {
  const guarded = '#ifndef G\n#define G\nin\n';
  const twice = (header, expected, between = '') =>
    assertTokens(`#include "a.h"\n${between}\n#include "a.h"`, expected, { files: { 'a.h': header } });
  await twice(`${guarded}#endif`, 'in');
  await twice(`${guarded}#endif`, 'in in', '#undef G');
  await twice(`${guarded}#endif\nafter`, 'in after after');
  await twice(`before\n${guarded}#endif`, 'before in before');
  await twice(`${guarded}#else\nelse\n#endif`, 'in else');
  await twice(`${guarded}#endif\n#ifndef H\nsecond\n#endif`, 'in second second');
});

test('a conditional cannot end in another file', () =>
  assertRefused('#if 1\n#include "a.h"', /a.h:1:2: error: #endif without #if/, { files: { 'a.h': '#endif' } }));

test('pragmas for the parser reach it, from _Pragma too', () =>
  assertTokens(
    '#define N 4\n#define P(x) _Pragma(#x)\n#pragma unroll N\nP(OPENCL EXTENSION N : enable)\n#pragma other\na',
    '#pragma unroll 4 #pragma OPENCL EXTENSION N : enable a',
  ));

test('-D and -U count in their order, with any quoting', async () => {
  const options = String.raw`-DA -D B=2 -DC= -D"D=1 + 2" -DE="unsigned int" -DF=\"s\" -D'G(x)=x*x' -DH='c' -DI -UI`;
  await assertTokens('A B C D E F G(3) H I', `1 2 1 + 2 unsigned int "s" 3*3 'c' I`, { options });
  await assertTokens('A B', 'x 1', { options: '-DA=x//y\n-DB' });
});

test('quotes around a value go, and escaped ones make a string', async () => {
  const options = String.raw`-DN="4" -D T="float" -DL="{1,2,3}" -DQ="" -DS=\"a b\" -DR="\"c d\"" -DU='"e"' "-DV=5"`;
  await assertTokens('N T L [Q] S R U V', '4 float {1,2,3} [] "a b" "c d" "e" 5', { options });
});

test('options set their macros', async () => {
  const source = '__OPENCL_C_VERSION__ __FAST_RELAXED_MATH__ __opencl_c_generic_address_space cl_khr_fp64';
  await assertTokens(source, '120 __FAST_RELAXED_MATH__ __opencl_c_generic_address_space 1');
  await assertTokens(source, '300 1 1 1', { options: '-cl-std=CL3.0 -cl-fast-relaxed-math' });
});

test("another vendor's option gives a warning, and nonsense an error", async () => {
  const { succeeded, log } = await preprocess('a', { options: '-cl-nv-verbose -cl-nv-maxrregcount 32' });
  assert.ok(succeeded);
  assert.match(log, /^warning: ignoring the unknown option '-cl-nv-verbose'/);
  await assertRefused('a', /unknown option '--nonsense'/, { options: '--nonsense' });
  await assertRefused('a', /-cl-std takes .* not 'CL9.9'/, { options: '-cl-std=CL9.9' });
  await assertRefused('a', /a value must follow the option '-D'/, { options: '-D' });
  await assertRefused('a', /a quote is not closed/, { options: '-I "a' });
});

test('-w hides warnings, and -Werror makes them errors', async () => {
  await assertTokens('#warning mind\na', 'a', { options: '-w' });
  await assertRefused('#warning mind', /1:2: error: mind/, { options: '-Werror' });
});
