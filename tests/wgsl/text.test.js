// Ordinary kernels pay nothing for the generality of the back end.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { temporaryFolder } from '../support/paths.js';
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

test('a struct is stored as whole vectors', async () => {
  assert.equal((await shaderOf('rigid-bodies')).match(/^ +after\[/gm).length, 4);
});

const ORDERS = { relaxed: false, acquire: true, release: true, acq_rel: true, seq_cst: true };

for (const [order, hasFence] of Object.entries(ORDERS)) {
  test(`an atomic whose order is ${order} has ${hasFence ? 'a' : 'no'} fence`, async () => {
    const path = join(temporaryFolder(), 'k.cl');
    const call = `atomic_fetch_add_explicit(count, 1, memory_order_${order}, memory_scope_device)`;
    writeFileSync(path, `kernel void k(global atomic_int *count, global int *data) { data[${call}] = 1; }`);
    const shader = succeeded(await wasmcl(['compile', path, '-cl-std=CL3.0', '--emit', 'wgsl']));
    assert.equal(/fence\(\);[^]*atomicExchange\(&data\[.*order_gate/.test(shader), hasFence);
  });
}
