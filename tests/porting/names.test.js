import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pinnedToolchain } from '../support/packages.js';
import { inPackage, temporaryFolder } from '../support/paths.js';
import { buildProgram, execute, runProgram, succeeded } from '../support/programs.js';

/** OpenCL's, ours, and those of the C implementation. */
const RESERVED = /^(cl[A-Z]|wcl_|_|em_|emscripten_)/;

async function namesThatTheLibraryDefines() {
  const { env } = pinnedToolchain();
  const nm = join(succeeded(await execute('em-config', ['LLVM_ROOT'], { env })).trim(), 'llvm-nm');
  const args = ['--extern-only', '--defined-only', '--format=just-symbols', inPackage('build/threaded/libwasmcl.a')];
  const names = succeeded(await execute(nm, args)).match(/^\w+$/gm);
  return names.filter((name) => !RESERVED.test(name));
}

test("a program may use every name of the library's insides for itself", async () => {
  const names = new Set([...(await namesThatTheLibraryDefines()), 'gpu_open', 'gpu_read', 'gpu_settle', 'engine_run']);
  assert.ok(names.size > 500);
  const source = join(temporaryFolder(), 'names.c');
  writeFileSync(
    source,
    `#include "${inPackage('tests/porting/programs/run.h')}"
    ${[...names].map((name) => `volatile int ${name} = 1;`).join('\n')}
    int main(void) {
      print_answer("kernel void answer(global int *out) { *out = 42; }", "");
      printf("%d\\n", ${[...names].join(' + ')});
    }`,
  );
  const program = await buildProgram('names', [source]);
  for (const device of ['cpu', 'gpu']) {
    assert.equal(succeeded(await runProgram(program, { device })), `42 on the ${device}, 1 of 1\n${names.size}\n`);
  }
});
