// @ts-check
// Results as Markdown.
import { casesOf, figures, geometricMean, quantile, speedup } from './results.js';

/** @import { PeerResults, Results } from './results.js' */

/** @type {[name: string, title: string, figure: 'first' | 'time', unit: 'ms' | 'µs'][]} */
const OVERHEADS = [
  ['first-result', 'Source to first result, first build of the process', 'first', 'ms'],
  ['first-result', 'Source to first result, later builds', 'time', 'ms'],
  ['round-trip', 'Tiny kernel, enqueue to finish', 'time', 'µs'],
  ['launch-stream', '10,000 tiny kernels and one read, each', 'time', 'µs'],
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

/** @type {(results: Results, names: string[]) => string} */
function kernelTable(results, names) {
  const [subject, ...others] = /** @type {[PeerResults, ...PeerResults[]]} */ (results.peers);
  /** @type {(peer: PeerResults, name: string) => string} */
  const steady = (peer, name) => {
    const { time, spread } = figures(peer, name);
    return number(time) && `${number(time)} ±${(100 * spread).toFixed(0)}%`;
  };
  /** @type {(combine: (values: number[]) => number) => string[]} */
  const summary = (combine) =>
    others.flatMap((peer) => {
      const ratios = names.map((name) => speedup(results, peer, name)).filter(Number.isFinite);
      return ['', ratios.length ? ratio(combine(ratios)) : ''];
    });
  const summaries = [
    ['**Geometric mean**', '', '', ...summary(geometricMean)],
    ['**Lowest**', '', '', ...summary((ratios) => Math.min(...ratios))],
  ];
  return table([
    ['Kernel, ms', 'first launch', subject.label, ...others.flatMap(({ label }) => [label, 'ratio'])],
    ...names.map((name) => [
      ...[name, number(figures(subject, name).first), steady(subject, name)],
      ...others.flatMap((peer) => [steady(peer, name), ratio(speedup(results, peer, name))]),
    ]),
    ...(others.length ? summaries : []),
  ]);
}

/** @param {Results} results */
function overheadTable(results) {
  const kernels = kernelGroups(results).flat();
  const peers = results.peers.filter(({ measurements }) => measurements.some((m) => m.isOverhead));
  /** @type {(title: string, figure: (peer: PeerResults) => number) => string[]} */
  const row = (title, figure) => [title, ...peers.map((peer) => number(figure(peer)))];
  /** @type {(figure: 'build' | 'delay') => (peer: PeerResults) => number} */
  const median = (figure) => (peer) =>
    quantile(
      kernels.map((name) => figures(peer, name)[figure]),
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
 * WebGPU has no doubles, so there the kernels that use them get a table of their own.
 * @param {Results} results
 */
export function kernelGroups(results) {
  const kernels = casesOf(results).filter((m) => !m.isOverhead);
  const isOnGpu = Boolean(results.peers[0]?.device?.startsWith('WebGPU'));
  const groups = [false, true].map((apart) => kernels.filter((m) => (isOnGpu && Boolean(m.usesDoubles)) === apart));
  return groups.filter((group) => group.length).map((group) => group.map((m) => m.name));
}

/** @param {Results} results */
export function report(results) {
  const devices = results.peers.filter(({ device }) => device).map(({ label, device }) => `- ${label}: ${device}`);
  return [
    `\`${results.command}\`, on ${results.machine}.`,
    devices.join('\n'),
    ...kernelGroups(results).map((names) => kernelTable(results, names)),
    casesOf(results).some((m) => m.isOverhead) ? overheadTable(results) : '',
    results.failures.map((failure) => `- Failed: ${failure}`).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
