// Assertions and data for checks that run both in Node and in a page.

export function expect(condition, message) {
  if (!condition) throw new Error(message);
}

/** `expected` gives the value at an index. */
export function expectValues(actual, expected, tolerance = 0) {
  expect(actual.length > 0, 'there are no values');
  const wrong = actual.findIndex((value, i) => !(Math.abs(value - expected(i)) <= tolerance));
  if (wrong >= 0) throw new Error(`value ${wrong} is ${actual[wrong]}, and should be ${expected(wrong)}`);
}

export async function expectFailure(promise, code, pattern) {
  const error = await promise.then(
    () => undefined,
    (reason) => reason,
  );
  expect(error, `it succeeded, and should have failed with ${code}`);
  expect(error.code === code && pattern.test(error.message), `expected ${code} and ${pattern}, got ${error.message}`);
}

/** A seeded source of numbers from 0 up to 1. */
export function randomSource(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export const delay = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
