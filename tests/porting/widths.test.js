import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DEVICES } from '../support/devices.js';
import { buildProgram, runProgram, succeeded, wasmcl } from '../support/programs.js';

const SOURCE = 'tests/porting/programs/widths.c';

for (const [flags, expected] of [
  [[], '64 2 24 ffffffffffffffff 1 1'],
  [['-m32'], '32 2 12 ffffffff 1 1'],
]) {
  test(`with ${flags[0] ?? 'no flag'}, a program and its kernels agree on size_t and pointers`, async () => {
    const program = await buildProgram(`widths${flags}`, [SOURCE, ...flags]);
    for (const device of DEVICES)
      assert.equal(succeeded(await runProgram(program, { device })), `${expected}\n-61 -56 -30\n`);
  });
}

test('what needs 32-bit pointers says so', async () => {
  assert.match((await wasmcl(['cc', SOURCE, '-fsanitize=address', '-o', '/dev/null'])).stderr, /add -m32/);
  const input = `#include <wasm_simd128.h>
    __attribute__((target("simd128"))) int main(int count, char **args) {
      wasm_v128_store32_lane(*args, wasm_v128_load8_splat(args[count]), 1);
    }`;
  const { status, stderr } = await wasmcl(['cc', '-O1', '-xc', '-', '-o', 'build/tests/simd.js'], { input });
  assert.deepEqual([status, /SIMD.*-m32/.test(stderr)], [1, true]);
});
