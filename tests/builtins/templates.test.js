import assert from 'node:assert/strict';
import { it } from 'node:test';
import { buildNative } from '../support/native.js';
import { execute, succeeded } from '../support/programs.js';

const program = await buildNative('compile-builtins');

for (const args of [['wasm'], ['wasm', 'fast'], ['wgsl'], ['wgsl', 'fast']]) {
  it(`compiles every overload for ${args.join(', ')}`, async () => {
    assert.ok(Number(succeeded(await execute(program, args))) > 10_000);
  });
}
