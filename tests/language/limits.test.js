// Deep programs build or are refused with a log, and long flat ones build and run.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { openCheckoutPage } from '../support/browser.js';
import { contextOn } from '../support/devices.js';
import { temporaryFolder } from '../support/paths.js';
import { execute, succeeded, wasmcl } from '../support/programs.js';

const cl = await contextOn('cpu');
const times = (count, text, separator = '') => Array.from({ length: count }, (_, i) => text(i)).join(separator);
const around = (count, before, middle, after) => before.repeat(count) + middle + after.repeat(count);
const program = (body, before = '') =>
  `${before}\nkernel void k(global int *out, int one) { int n = 0; ${body}; *out = n; }`;

async function run(source) {
  const { kernels } = await cl.build(source);
  const out = cl.buffer(Int32Array, 1);
  kernels.k({ global: 1 }, out, 1);
  return (await out.read())[0];
}

// Each gives a program that stores 1.
const NESTINGS = {
  parentheses: (n) => program(`n = ${around(n, '(', 'one', ')')}`),
  'right operands': (n) => program(`n = ${around(n, 'one * (0 | 0 ^ 1 & 1 == 0 < 0 + one * ', 'one', ')')}`),
  'logical operators': (n) => program(`n = ${around(n, '*out || one && (', 'one', ')')}`),
  'vector literals': (n) => program(`n = ${around(n, '(int2)(0, ', 'one', ').y')}`),
  'unary operators': (n) => program(`n = ${'!!'.repeat(n / 2)}one`),
  casts: (n) => program(`n = ${'(char)(long)'.repeat(n / 2)}one`),
  calls: (n) => program(`n = ${around(n, 'same(', 'one', ')')}`, 'int same(int x) { return x; }'),
  subscripts: (n) => program(`int a[2] = {0, 1}; n = ${around(n, 'a[', 'one', ']')}`),
  assignments: (n) => program(`${'n = '.repeat(n)}one`),
  conditionals: (n) => program(`n = ${around(n, 'one ? ', '1', ' : 0')}`),
  'statement expressions': (n) => program(`n = ${around(n, '({ n = 0; ', 'one', '; })')}`),
  blocks: (n) => program(around(n, '{', 'n = one;', '}')),
  ifs: (n) => program(around(n, 'if (out[0] < one) {', 'n = one;', '}')),
  loops: (n) => program(around(n, 'for (int i = 0; i < one; i++) { if (n) continue;', 'n = one;', '}')),
  switches: (n) => program(around(n, 'switch (one) { case 0: break; case 1: ', 'n = one;', '}')),
  declarators: (n) => program(`int ${around(n, '(', 'm', ')')} = one; n = m`),
  pointers: (n) => program(`int ${'*'.repeat(n)}p = 0; n = !p`),
  arrays: (n) => program(`int a${'[1]'.repeat(n)} = ${around(n, '{', 'one', '}')}; n = a${'[0]'.repeat(n)}`),
  structs: (n) =>
    program(`${around(n, 'struct { ', 'int m;', '} m;')} m${'.m'.repeat(n)} = one; n = m${'.m'.repeat(n)}`),
  typedefs: (n) =>
    program(
      `t${n} m = {one}; n = *(int *)&m`,
      `typedef int t0; ${times(n, (i) => `typedef struct { t${i} m; } t${i + 1};`)}`,
    ),
  typeof: (n) => program(`${around(n, '__typeof__(', 'int', ')')} m = one; n = m`),
};

describe('nesting', () => {
  for (const [name, make] of Object.entries(NESTINGS)) {
    it(`of ${name} works at 256 levels, and is refused at 50,000`, async () => {
      assert.equal(await run(make(256)), 1);
      await assert.rejects(cl.build(make(50_000)), { log: /nesting level exceeded maximum of 1000/ });
    });
  }

  // This also runs in a page, where the engine's own stack is smaller.
  async function launchEach(sources) {
    const cl = await (await import('wasmcl')).createContext({ device: 'cpu' });
    const out = cl.buffer(Int32Array, 1);
    for (const [name, source] of sources) {
      try {
        await (await cl.build(source)).kernels.k({ global: 1 }, out, 1);
      } catch (error) {
        if (!/nest/.test(error.log ?? error.message)) return `${name}: ${error}`;
      }
    }
    return 'no other error';
  }
  const nearLimit = Object.entries(NESTINGS).flatMap(([name, make]) => [330, 490, 990].map((n) => [name, make(n)]));

  it('overflows no stack just below the limit', async () =>
    assert.equal(await launchEach(nearLimit), 'no other error'));
  for (const isolated of [true, false]) {
    it(`nor in Chromium, ${isolated ? 'with' : 'without'} threads`, async () => {
      const page = await openCheckoutPage({ isolated });
      assert.equal(await page.evaluate(launchEach, nearLimit), 'no other error');
    });
  }
});

it('a program that overflows a small stack is refused, and the context lives', async () => {
  const script = `
    const cl = await (await import('wasmcl')).createContext({ device: 'cpu', threads: false });
    for (const source of process.argv.slice(1)) console.log(await cl.build(source).then(() => 'built', (e) => e.log));`;
  const sources = [NESTINGS.parentheses(490), NESTINGS.parentheses(2)];
  const args = ['--stack-size=100', '--input-type=module', '-e', script, ...sources];
  assert.match(succeeded(await execute(process.execPath, args)), /^error: .*nested too deeply.*\n+built\n$/);
});

const LONG = 5000;
const FLAT = {
  'a sum': [program(`n = ${times(LONG, () => 'one', ' + ')}`), LONG],
  'a sum of products': [program(`float x = one; n = x + ${times(LONG, () => 'x * x', ' + ')}`), LONG + 1],
  'a chain of &&': [program(`n = ${times(LONG, (i) => `one < ${i + 2}`, ' && ')}`), 1],
  'a chain of commas': [program(times(LONG, () => 'n += one', ', ')), LONG],
  'a chain of ?:': [program(`n = ${times(LONG, (i) => `one == ${LONG - i} ? ${i} : `)}-1`), LONG - 1],
  'a chain of else if': [program(`${times(LONG, (i) => `if (one == ${LONG - i}) n = ${i}; else `)}n = -1`), LONG - 1],
  'a run of cases': [program(`switch (one) { ${times(LONG, (i) => `case ${i}: `)}n = 7; }`), 7],
  'a switch that falls through': [program(`switch (one) { ${times(LONG, (i) => `case ${i}: n++; `)} }`), LONG - 1],
  'a list of declarators': [program(`int ${times(LONG, (i) => `v${i} = one`, ', ')}; n = v${LONG - 1}`), 1],
  'a chain of members': [
    program(`struct Link { struct Link *next; int m; } link = {&link, one}; n = (&link)${'->next'.repeat(LONG)}->m`),
    1,
  ],
  'a table of a million numbers': [
    program('n = table[999999 * one]', `constant int table[] = {${times(1e6, (i) => i, ',')}};`),
    999999,
  ],
};

describe('length is no nesting:', () => {
  for (const [name, [source, expected]] of Object.entries(FLAT))
    it(name, async () => assert.equal(await run(source), expected));
});

it('many variables and many jumps past them give code in proportion', async () => {
  const make = (n) =>
    program(`int ${times(n, (i) => `v${i} = 0`, ', ')};
      ${times(n, (i) => `v${i} = one + ${i}; if (one == ${n - i}) goto end;`)}
      end: n = ${times(n, (i) => `v${i}`, ' + ')}`);
  assert.equal(await run(make(1000)), 500_500);
  const path = join(temporaryFolder(), 'k.cl');
  writeFileSync(path, make(1000));
  const ir = succeeded(await wasmcl(['compile', path, '--emit', 'ir']));
  assert.ok(ir.length < 1_000_000, `${ir.length} characters`);
});

// An engine compiles a function in time and memory that grow with its locals times its branches.
it('a kernel of many branches has few locals', async () => {
  const branches = times(2000, (i) => `if (x == ${i}.5f) return; p[id + ${i} * n] = x;`);
  const path = join(temporaryFolder(), 'k.cl');
  writeFileSync(
    path,
    `kernel void k(global float *p, int n) { int id = get_global_id(0); float x = p[id]; ${branches} }`,
  );
  const locals = succeeded(await wasmcl(['compile', path, '--emit', 'wat', '--no-binaryen'])).match(/\(local \$/g);
  assert.ok(locals.length < 600, `${locals.length} locals`);
});
