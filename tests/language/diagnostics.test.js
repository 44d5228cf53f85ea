// Each file in diagnostics/ says in comments what the log has to report on that line. Clang has to agree on the lines.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { contextOn } from '../support/devices.js';
import { inPackage } from '../support/paths.js';
import { askClang } from './clang.js';

const folder = inPackage('tests/language/diagnostics');
const cl = await contextOn('cpu');
const logOf = (source, options) =>
  cl.build(source, { options }).then(
    ({ log }) => log,
    (error) => error.log,
  );

const reported = (log) =>
  [...log.matchAll(/^[^:\n]+:(\d+):\d+: (error|warning): (.*)/gm)].map(([, line, severity, message]) => ({
    line: Number(line),
    severity,
    message,
  }));

for (const name of readdirSync(folder)) {
  const source = readFileSync(`${folder}/${name}`, 'utf8');
  const expected = source.split('\n').flatMap((text, index) => {
    const [, severity, message] = /\/\/ (error|warning): (.*)/.exec(text) ?? [];
    return severity ? [{ line: index + 1, severity, message }] : [];
  });

  describe(name, () => {
    it('gets these messages and no others', async () => {
      // A build stops at its twentieth error, so a long file is built in two halves.
      const halves = expected.length < 20 ? [expected] : [expected.slice(0, 15), expected.slice(15)];
      for (const wanted of halves) {
        const isLeftOut = (line) => expected.some((each) => each.line === line && !wanted.includes(each));
        const lines = source.split('\n').map((text, index) => (isLeftOut(index + 1) ? '' : text));
        const starts = reported(await logOf(lines.join('\n'))).map((each, i) => ({
          ...each,
          message: each.message.slice(0, wanted[i]?.message.length),
        }));
        assert.deepEqual(starts, wanted);
      }
    });

    // No two parsers go on from a syntax error in the same way.
    if (name === 'syntax.cl') return;
    it('has its errors where Clang has', async () => {
      const theirs = reported((await askClang(source)).stderr);
      const agrees = ({ line, severity }) => theirs.some((each) => each.line === line && each.severity === severity);
      assert.deepEqual(
        expected.filter((each) => !agrees(each)),
        [],
      );
    });
  });
}

describe('a log', () => {
  it('shows the line, a caret, the macro and the earlier declaration', async () => {
    const source = '#define HALF(x) ((x) % 2.0f)\nint f(int n) {\n  int m = HALF(n);\n  float m;\n  return 0;\n}\n';
    assert.equal(
      await logOf(source),
      `<source>:3:11: error: invalid operands to binary expression ('int' and 'float')
    3 |   int m = HALF(n);
      |           ^
<source>:1:22: note: expanded from macro 'HALF'
    1 | #define HALF(x) ((x) % 2.0f)
      |                      ^
<source>:4:9: error: redefinition of 'm'
    4 |   float m;
      |         ^
<source>:3:7: note: previous declaration is here
    3 |   int m = HALF(n);
      |       ^
`,
    );
  });

  it('names recursion and what is never defined', async () => {
    const source = `int odd(int n); int lost(void); extern constant int absent;
      int even(int n) { return n ? odd(n - 1) : lost(); }
      int odd(int n) { return n ? even(n - 1) : absent; }
      kernel void k(global int *out) { *out = even(*out); }`;
    assert.deepEqual(
      reported(await logOf(source)).map(({ line, message }) => `${line}: ${message}`),
      [
        "1: function 'lost' is used but never defined",
        "3: variable 'absent' is used but never defined",
        "3: recursive call to 'even': OpenCL does not allow recursion",
      ],
    );
  });

  it('loses its warnings under -w, and fails on them under -Werror', async () => {
    const source = 'kernel void k(global int *p) { *p = *p / 0; }';
    assert.equal(await logOf(source, '-w'), '');
    await assert.rejects(cl.build(source, { options: '-Werror' }), { code: 'CL_BUILD_PROGRAM_FAILURE' });
  });
});
