// @ts-check
// What a run of the benchmark found, and the figures that follow from it.

/** @import { Measurement } from './peers.js' */

/**
 * @typedef {object} PeerResults
 * @property {string} label
 * @property {string} [device]
 * @property {boolean} [isNative]
 * @property {Measurement[]} measurements Of all rounds.
 */

/**
 * @typedef {object} Results
 * @property {string} command
 * @property {string} machine
 * @property {PeerResults[]} peers The first is the subject, with which the others are compared.
 * @property {string[]} failures
 */

/** @type {(values: number[], fraction: number) => number} */
export function quantile(values, fraction) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * fraction;
  return (Number(sorted[Math.floor(at)]) + Number(sorted[Math.ceil(at)])) / 2;
}

/** @param {number[]} values */
export const geometricMean = (values) => Math.exp(values.reduce((sum, x) => sum + Math.log(x), 0) / values.length);

/**
 * Medians over all rounds, or NaN. The spread is half the distance between the quartiles, over the median. The
 * delay is all that a new kernel costs: its build, and the excess of its first launch.
 * @param {PeerResults} peer
 * @param {string} name
 */
export function figures(peer, name) {
  const rounds = peer.measurements.filter((m) => m.name === name);
  const times = rounds.flatMap((m) => m.times);
  /** @param {(m: Measurement) => number} pick */
  const median = (pick) => quantile(rounds.map(pick), 0.5);
  const time = quantile(times, 0.5);
  const spread = (quantile(times, 0.75) - quantile(times, 0.25)) / 2 / time;
  const [first, build] = [median((m) => m.first), median((m) => m.build ?? 0)];
  return { time, spread, first, build, delay: build + first - time };
}

/**
 * One measurement of each case that the subject ran.
 * @param {Results} results
 */
export const casesOf = (results) => [...new Map(results.peers[0]?.measurements.map((m) => [m.name, m])).values()];

/** @param {Results} results */
export const kernelsOf = (results) => casesOf(results).filter((m) => !m.isOverhead);

/** @param {Measurement} measurement */
export const isKeptAside = ({ name }) => name.startsWith('aside/');

/**
 * How many times as fast as the peer the subject is.
 * @type {(results: Results, peer: PeerResults, name: string) => number}
 */
export const speedup = ({ peers: [subject] }, peer, name) =>
  figures(peer, name).time / figures(/** @type {PeerResults} */ (subject), name).time;

/**
 * The same against whichever of the peers is fastest on this case.
 * @type {(results: Results, peers: PeerResults[], name: string) => number}
 */
export function speedupOverFastest(results, peers, name) {
  const ratios = peers.map((peer) => speedup(results, peer, name)).filter(Number.isFinite);
  return ratios.length ? Math.min(...ratios) : NaN;
}

/** @type {(expected: Measurement, actual: Measurement) => boolean} */
function agrees({ tolerance = 0, hash, blocks = [] }, actual) {
  if (!tolerance) return hash === actual.hash;
  const errors = blocks.map(([sum], i) => (sum ?? NaN) - (actual.blocks?.[i]?.[0] ?? NaN));
  return Math.hypot(...errors) <= tolerance * Math.hypot(...blocks.map(([, norm]) => norm ?? NaN));
}

/**
 * Compares every result of every round with the subject's.
 * @param {Results} results
 */
export function disagreements(results) {
  return casesOf(results).flatMap((expected) =>
    results.peers
      .filter(({ measurements }) => measurements.some((m) => m.name === expected.name && !agrees(expected, m)))
      .map(({ label }) => `${expected.name}: the results of ${label} and ${results.peers[0]?.label} differ`),
  );
}
