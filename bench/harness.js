// @ts-check
// The host program's data and output, for the peers that are written in JavaScript.

/**
 * As random_floats in host/harness.c, up to 1.
 * @param {number} length
 * @param {number} low
 */
export function randomFloats(length, low) {
  let state = 1;
  return Float32Array.from({ length }, () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return low + ((1 - low) * (state >>> 8)) / 2 ** 24;
  });
}

/**
 * As host/digest.c.
 * @param {Float32Array | Int32Array} values
 */
function digest(values) {
  const count = values.length / 64;
  return Array.from({ length: 64 }, (_, block) => {
    const terms = [...values.subarray(block * count, (block + 1) * count)].map((value, i) => {
      const mixed = Math.imul(block * count + i, 0x9e3779b1);
      return ((Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 24) - 127.5) * value;
    });
    return [terms.reduce((sum, term) => sum + term), Math.sqrt(terms.reduce((sum, term) => sum + term * term, 0))];
  });
}

/**
 * Times `run`, whose outcome `read` turns into the values that are compared with the other peers'.
 * @template Outcome
 * @param {string} name
 * @param {() => Outcome | Promise<Outcome>} run
 * @param {(outcome: Outcome) => Float32Array | Int32Array | Promise<Float32Array>} read
 */
export async function printMeasurement(name, run, read) {
  const samples = [];
  while (samples.length < 6) {
    const start = performance.now();
    await run();
    samples.push(performance.now() - start);
  }
  const [first, ...times] = samples;
  console.log(JSON.stringify({ name, first, times, blocks: digest(await read(await run())) }));
}
