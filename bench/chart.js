// @ts-check
// Results as an SVG chart: a bar for each kernel and peer, on a logarithmic axis that starts at parity.
import { kernelsOf, speedup } from './results.js';

/** @import { Results } from './results.js' */

const [WIDTH, LEFT, RIGHT, TOP, BAR, GAP] = [760, 160, 50, 64, 9, 7];
const COLOURS = ['#2f6fde', '#e08a1e', '#2a9d6f', '#a24fc9'];

/** @type {(x: number, y: number, content: string, more?: string) => string} */
const text = (x, y, content, more = '') => `<text x="${x.toFixed(1)}" y="${y}" ${more}>${content}</text>`;

/** @param {Results} results */
export function chart(results) {
  const [subject, ...others] = results.peers;
  const rows = kernelsOf(results)
    .map(({ name }) => ({ name, ratios: others.map((peer) => speedup(results, peer, name)) }))
    .sort((a, b) => Number(b.ratios[0]) - Number(a.ratios[0]));
  const powers = [0, ...rows.flatMap(({ ratios }) => ratios.filter(Number.isFinite).map(Math.log2))];
  const [low, high] = [Math.floor(Math.min(...powers)), Math.ceil(Math.max(...powers, 1))];
  const x = (/** @type {number} */ power) => LEFT + ((power - low) / (high - low)) * (WIDTH - LEFT - RIGHT);
  const rowHeight = others.length * BAR + GAP;
  const bottom = TOP + rows.length * rowHeight;

  const axis = Array.from({ length: high - low + 1 }, (_, i) => low + i).flatMap((power) => [
    `<path d="M${x(power).toFixed(1)} ${TOP - 6}V${bottom}" stroke="${power ? '#e3e6ec' : '#555'}"/>`,
    text(x(power), bottom + 16, power < 0 ? `1/${2 ** -power}` : `${2 ** power}×`, 'text-anchor="middle"'),
  ]);
  const bars = rows.flatMap(({ name, ratios }, row) => [
    text(LEFT - 10, TOP + row * rowHeight + (others.length * BAR) / 2 + 4, name, 'text-anchor="end"'),
    ...ratios.flatMap((ratio, i) => {
      if (!Number.isFinite(ratio)) return [];
      const [y, end] = [TOP + row * rowHeight + i * BAR, x(Math.log2(ratio))];
      return [
        `<path d="M${x(0).toFixed(1)} ${y + BAR / 2}H${end.toFixed(1)}" stroke="${COLOURS[i]}" stroke-width="${BAR - 1}"/>`,
        text(Math.max(end, x(0)) + 4, y + BAR - 1, ratio.toFixed(2), 'font-size="9"'),
      ];
    }),
  ]);
  const legend = others.map(({ label }, i) => text(LEFT + 170 * i, 44, `■ against ${label}`, `fill="${COLOURS[i]}"`));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 28}" font-family="sans-serif" font-size="12" fill="#222">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(LEFT, 22, `Speed of ${subject?.label}: bars to the right are faster`, 'font-size="15" font-weight="bold"'),
    ...[...legend, ...axis, ...bars],
    '</svg>\n',
  ].join('\n');
}
