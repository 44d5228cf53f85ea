// A buffer's values over their indices: bars where there are few, and else a line for each lane or field.
import { element } from '../../shell/dom.js';
import { columnsOf, formatted, type Column } from '../inputs/elements.js';
import type { Memory } from '../run/messages.js';
import { endOf } from './numbers.js';

const COLOURS = ['#ffb454', '#5ad1c8', '#d0a2f7', '#b5db84', '#ff9ac1', '#7fb2ff'];
const [MAX_BARS, MAX_POINTS] = [256, 1024];

/** The least and the greatest of the finite values. */
export function extentOf(column: Column, start: number, end: number): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (let index = start; index < end; index++) {
    const value = Number(column.at(index));
    if (!isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return [low, high];
}

function shape(tag: string, attributes: Record<string, string>): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

export function plotOf(memory: Memory): HTMLElement {
  const columns = columnsOf(memory.layout, memory.after).slice(0, COLOURS.length);
  const length = endOf(memory);
  const count = Math.min(length, MAX_POINTS);
  const hasBars = columns.length === 1 && length <= MAX_BARS;
  // A point stands for a run of elements by their extremes, so that no spike is lost.
  const startOf = (point: number): number => Math.floor((point * length) / count);
  const series = columns.map((column) =>
    Array.from({ length: count }, (_, point) => extentOf(column, startOf(point), startOf(point + 1))),
  );
  const values = [...series.flat(2).filter(isFinite), ...(hasBars ? [0] : [])];
  const [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const y = (value: number): string => (high > low ? (1000 * (high - value)) / (high - low) : 500).toFixed(1);

  const svg = shape('svg', {
    viewBox: `0 0 ${count} 1000`,
    preserveAspectRatio: 'none',
    role: 'img',
    'aria-label': `A plot of ${memory.name}`,
  });
  series.forEach((points, index) => {
    const steps = points.map(([least, most], x) => {
      if (least > most) return '';
      if (hasBars) return `M${x + 0.1} ${y(0)}V${y(most)}h.8V${y(0)}z`;
      return `${isFinite(points[x - 1]?.[0] ?? NaN) ? 'L' : 'M'}${x + 0.5} ${y(least)}V${y(most)}`;
    });
    svg.append(shape('path', { d: steps.join(''), fill: 'none', [hasBars ? 'fill' : 'stroke']: COLOURS[index]! }));
  });
  const labels = (className: string, ...texts: (string | HTMLElement)[]): HTMLElement =>
    element('div', { className }, ...texts.map((text) => element('span', {}, text)));
  const legend = columns.map(({ path }, index) => {
    const name = element('b', {}, path || memory.name);
    name.style.color = COLOURS[index]!;
    return name;
  });
  const heights = [high, (low + high) / 2, low].map((value) => formatted(value, 'half'));
  return element(
    'figure',
    {},
    labels('y-axis', ...heights),
    svg,
    labels('x-axis', '0', labels('legend', ...legend), String(length - 1)),
  );
}
