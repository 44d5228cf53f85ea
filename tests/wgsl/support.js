/** Seeded, by xorshift. */
export function randomWords(length, seed) {
  let state = Math.imul(seed, 0x9e3779b9) | 1;
  return Uint32Array.from({ length }, () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.imul(state, 0x2545f491);
  });
}

/** Compares two arrays as Object.is does. `describe` is a name, or gives one for an index. */
export function expectEqual(actual, expected, describe) {
  if (actual.length !== expected.length) throw new Error(`${actual.length} values, not ${expected.length}`);
  let at = 0;
  while (at < actual.length && Object.is(actual[at], expected[at])) at++;
  if (at === actual.length) return;
  const name = typeof describe === 'string' ? `${describe}[${at}]` : describe(at);
  throw new Error(`${name} is ${actual[at]}, not ${expected[at]}`);
}
