// Ordinary kernels pay nothing for the generality of the back end.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { succeeded, wasmcl } from '../support/programs.js';

const shaderOf = async (name) => succeeded(await wasmcl(['compile', `bench/kernels/${name}.cl`, '--emit', 'wgsl']));

test("a plain kernel has typed bindings, counted loops and the source's names", async () => {
  const shader = await shaderOf('nbody');
  assert.match(shader, /var<storage, read> bodies: array<vec4f>;/);
  assert.match(shader, /var<storage, read_write> accelerations: array<vec4f>;/);
  assert.match(shader, /let i = global_id\.x/);
  assert.match(shader, /let inverse = inverseSqrt\(/);
  assert.match(shader, /for \(.*> 0u;/);
  assert.doesNotMatch(shader, /atomic|loop \{|places\[/);
});

test('barriers that WGSL can prove uniform need no vote', async () => {
  const shader = await shaderOf('matmul-tiled');
  assert.equal(shader.match(/workgroupBarrier\(\)/g).length, 2);
  assert.doesNotMatch(shader, /workgroupUniformLoad|storageBarrier|switch/);
});
