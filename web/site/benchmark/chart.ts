import { element, milliseconds } from '../shell/dom.js';

export interface Timing {
  name: string;
  /** The bar's colour. */
  kind: 'plain' | 'cpu' | 'gpu';
  /** In milliseconds, or why there is none. */
  time: number | string;
}

/** Bars of the speed-up over a baseline, as a table so that it can also be read out. */
export function chartRows(timings: Timing[], baseline = Number(timings[0]?.time)): HTMLTableRowElement[] {
  const speedUp = ({ time }: Timing): number => (typeof time === 'number' ? baseline / time : 0);
  const best = Math.max(...timings.map(speedUp));
  return timings.map((timing) => {
    const { name, kind, time } = timing;
    const heading = element('th', { scope: 'row' }, name);
    if (typeof time === 'string')
      return element('tr', {}, heading, element('td', { colSpan: 3, className: 'muted' }, time));
    const bar = element('div', { className: `bar ${kind}` });
    bar.style.width = `${(100 * speedUp(timing)) / best}%`;
    const factor = element('td', { className: 'factor' }, `${speedUp(timing).toFixed(1)}×`);
    return element(
      'tr',
      {},
      heading,
      element('td', {}, bar),
      factor,
      element('td', { className: 'time' }, milliseconds(time)),
    );
  });
}
