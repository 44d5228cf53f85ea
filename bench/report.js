// @ts-check
// Results as Markdown.
import {
  casesOf,
  figures,
  geometricMean,
  isKeptAside,
  kernelsOf,
  quantile,
  speedup,
  speedupOverFastest,
} from './results.js';

/** @import { PeerResults, Results } from './results.js' */

/** @type {[name: string, title: string, figure: 'first' | 'time', unit: 'ms' | 'µs'][]} */
const OVERHEADS = [
  ['first-result', 'Source to first result, first build of the process', 'first', 'ms'],
  ['first-result', 'Source to first result, later builds', 'time', 'ms'],
  ['round-trip', 'Tiny kernel, enqueue to finish', 'time', 'µs'],
  ['launch-stream', '10,000 tiny kernels and one read, each', 'time', 'µs'],
  ['upload', 'Writing 64 MiB to a buffer', 'time', 'ms'],
  ['download', 'Reading it back', 'time', 'ms'],
];

/** @param {number} value */
const number = (value) => (Number.isNaN(value) ? '' : value >= 1000 ? value.toFixed(0) : value.toPrecision(3));
/** @param {number} value */
const ratio = (value) => (Number.isNaN(value) ? '' : `${value.toFixed(2)}×`);

/** @param {string[][]} rows The first is the heading. */
function table(rows) {
  const widths = (rows[0] ?? []).map((_, i) => Math.max(3, ...rows.map((row) => row[i]?.length ?? 0)));
  /** @param {string[]} row */
  const line = (row) => `| ${widths.map((width, i) => (row[i] ?? '')[i ? 'padStart' : 'padEnd'](width)).join(' | ')} |`;
  const rule = widths.map((width, i) => (i ? `${'-'.repeat(width - 1)}:` : '-'.repeat(width)));
  return rows.toSpliced(1, 0, rule).map(line).join('\n');
}

/**
 * The sets of kernels that get a mean and a lowest ratio. WebGPU has no doubles, and so emulates them.
 * @param {Results} results
 */
function summarizedSets(results) {
  const all = kernelsOf(results);
  const isOnGpu = results.peers[0]?.device?.startsWith('WebGPU');
  const plain = isOnGpu && all.some((m) => m.usesDoubles) ? all.filter((m) => !m.usesDoubles) : [];
  const parts = [
    { suffix: ', without doubles', kernels: plain },
    { suffix: ', kept aside', kernels: all.filter(isKeptAside) },
    { suffix: ', kept aside, no doubles', kernels: plain.filter(isKeptAside) },
  ];
  return [
    { suffix: '', kernels: all },
    ...parts.filter(({ kernels }) => kernels.length && kernels.length < all.length),
  ];
}

/** @type {(peer: PeerResults, name: string) => string} */
function steadyTime(peer, name) {
  const { time, spread } = figures(peer, name);
  return number(time) && `${number(time)} ±${(100 * spread).toFixed(0)}%`;
}

/**
 * A column has a text for each kernel, or a ratio, which is also summed up.
 * @typedef {{ title: string, text: (name: string) => string } | { title: string, ratio: (name: string) => number }} Column
 */

/** @type {(results: Results) => Column[]} */
function kernelColumns(results) {
  const [subject, ...others] = /** @type {[PeerResults, ...PeerResults[]]} */ (results.peers);
  /** @type {Column[]} */
  const columns = [
    { title: 'first launch', text: (name) => number(figures(subject, name).first) },
    { title: subject.label, text: (name) => steadyTime(subject, name) },
  ];
  for (const peer of others) {
    columns.push({ title: peer.label, text: (name) => steadyTime(peer, name) });
    columns.push({ title: 'ratio', ratio: (name) => speedup(results, peer, name) });
  }
  const natives = others.filter(({ isNative }) => isNative);
  if (natives.length > 1)
    columns.push({ title: 'to the faster', ratio: (name) => speedupOverFastest(results, natives, name) });
  return columns;
}

/** @type {(results: Results, showsAside: boolean) => string} */
function kernelTable(results, showsAside) {
  const columns = kernelColumns(results);
  const rows = kernelsOf(results)
    .filter((m) => showsAside || !isKeptAside(m))
    .map(({ name }) => [name, ...columns.map((c) => ('ratio' in c ? ratio(c.ratio(name)) : c.text(name)))]);
  const summaries = summarizedSets(results).flatMap(({ suffix, kernels }) => {
    const ratios = columns.map((c) =>
      'ratio' in c ? kernels.map((m) => c.ratio(m.name)).filter(Number.isFinite) : [],
    );
    return [
      [`**Geometric mean${suffix}**`, ...ratios.map((values) => (values.length ? ratio(geometricMean(values)) : ''))],
      [`**Lowest${suffix}**`, ...ratios.map((values) => (values.length ? ratio(Math.min(...values)) : ''))],
    ];
  });
  return table([
    ['Kernel, ms', ...columns.map(({ title }) => title)],
    ...rows,
    ...(results.peers.length > 1 ? summaries : []),
  ]);
}

/** @param {Results} results */
function overheadTable(results) {
  const kernels = kernelsOf(results);
  const peers = results.peers.filter(({ measurements }) => measurements.some((m) => m.isOverhead));
  /** @type {(title: string, figure: (peer: PeerResults) => number) => string[]} */
  const row = (title, figure) => [title, ...peers.map((peer) => number(figure(peer)))];
  /** @type {(figure: 'build' | 'delay') => (peer: PeerResults) => number} */
  const median = (figure) => (peer) =>
    quantile(
      kernels.map(({ name }) => figures(peer, name)[figure]),
      0.5,
    );
  return table([
    ['Overhead', ...peers.map(({ label }) => label)],
    ...OVERHEADS.map(([name, title, figure, unit]) =>
      row(`${title}, ${unit}`, (peer) => figures(peer, name)[figure] * (unit === 'ms' ? 1 : 1000)),
    ),
    row('Building a kernel, median, ms', median('build')),
    row('Building, and what the first launch takes over a later one, median, ms', median('delay')),
  ]);
}

/**
 * @param {Results} results
 * @param {boolean} showsAside Whether the kernels that are kept aside get rows, besides counting in the means.
 */
export function report(results, showsAside) {
  const devices = results.peers.filter(({ device }) => device).map(({ label, device }) => `- ${label}: ${device}`);
  return [
    `\`${results.command}\`, on ${results.machine}.`,
    devices.join('\n'),
    kernelsOf(results).length ? kernelTable(results, showsAside) : '',
    casesOf(results).some((m) => m.isOverhead) ? overheadTable(results) : '',
    results.failures.map((failure) => `- Failed: ${failure}`).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
