import assert from 'node:assert/strict';
import { after, describe } from 'node:test';
import { createContext } from 'wasmcl';

/** A suite for each number of work-items at a step. `define(cl)` declares its tests. */
export function describeAtEachWidth(name, define) {
  for (const width of [1, 4, 8, 16]) {
    describe(`${name} (width ${width})`, async () => {
      const cl = await createContext({ device: 'cpu', workers: 2, environment: { WASMCL_VECTOR_WIDTH: `${width}` } });
      after(() => cl.release());
      await define(cl, width);
    });
  }
}

export async function build(cl, source, options = '') {
  return (await cl.build(source, { options: `-cl-std=CL3.0 -wasmcl-validate ${options}` })).kernels;
}

/** Fails at the first difference. `explain(index)` says what that element is. */
export function assertSame(actual, expected, explain = (index) => `element ${index}`) {
  assert.equal(actual.length, expected.length);
  const index = actual.findIndex((value, i) => !Object.is(value, expected[i]));
  if (index >= 0) assert.fail(`${explain(index)}: got ${actual[index]}, expected ${expected[index]}`);
}

/** Gives a function from a bound to a pseudo-random integer below it. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b9);
  return (bound) => {
    state = (Math.imul(state, 747796405) + 2891336453) | 0;
    const word = Math.imul((state >>> ((state >>> 28) + 4)) ^ state, 277803737);
    return (((word >>> 22) ^ word) >>> 0) % bound;
  };
}
