import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { outputFolder } from '../support/paths.js';
import { buildProgram, runProgram, succeeded, wasmcl } from '../support/programs.js';

const SOURCE = 'tests/porting/programs/formats.c';
const EXPECTED = '-1 7 4000000000 1 3|-DW=16 -DH=9 -DN=1|100% j\n[        5] 2.5 4 6 11 8\n';

for (const flags of [[], ['-w', '-g'], ['-fcommon']]) {
  test(`a host's printf prints integers of any size (${flags.join(' ') || 'no flags'})`, async () => {
    assert.equal(succeeded(await runProgram(await buildProgram('formats', [SOURCE, ...flags]))), EXPECTED);
  });
}

test('so it does from an object file of C++, whose warnings and dependencies stay', async () => {
  const [object, rules] = ['formats.o', 'formats.d'].map((name) => join(outputFolder('formats-object'), name));
  const result = await wasmcl(['c++', '-O2', '-xc++', '-MD', '-MF', rules, '-c', SOURCE, '-o', object]);
  succeeded(result);
  assert.match(result.stderr, /format specifies type 'int'/);
  assert.match(readFileSync(rules, 'utf8'), /formats\.o:/);
  assert.equal(succeeded(await runProgram(await buildProgram('formats', [object]))), EXPECTED);
});
