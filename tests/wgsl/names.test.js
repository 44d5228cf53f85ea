// A kernel's names are kept in its shader, and must not hide any that the shader needs for itself.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { contextOn } from '../support/devices.js';
import { latestShader } from './portable.js';

const VARIED_WORK = `
  uint A = Out[1], B = Out[2];
  float F = A, G = B;
  Out[3] = clz(A) + ctz(B) + popcount(A) + rotate(A, B) + mul_hi(A, B) + mul_hi((int)A, (int)B);
  Out[4] = dot_4x8packed_uu_uint(A, B) + dot_4x8packed_ss_int(A, B) + atomic_cmpxchg(Out + 5, A, B);
  Out[6] = fmin(F, G) + fmax(F / G, -INFINITY) + isnan(F) + (F < G ? F : G) + sqrt(F) + floor(G / 3);`;

/** Runs the work behind variables of these names, which stay apart because each is used twice. */
async function resultsWith(names) {
  const cl = await contextOn('gpu');
  const variables = names.map((name) => `uint ${name} = Out[7] + Out[0]; Out[0] = ${name} * ${name};`);
  const source = `kernel void K(global uint *Out) { ${variables.join('\n')} ${VARIED_WORK} }`;
  const out = cl.buffer(Uint32Array.of(0, 9000, 40, 0, 0, 0, 0, 0));
  (await cl.build(source, { options: '-w -cl-std=CL3.0' })).kernels.K({ global: 1 }, out);
  return [...(await out.read())];
}

test("variables may be named after the shader's own functions", async () => {
  const expected = await resultsWith([]);
  const names = [...latestShader.matchAll(/^fn (\w+)/gm)].map(([, name]) => name);
  assert.ok(names.length > 10, `${names}`);
  assert.deepEqual(await resultsWith(names), expected);
});
