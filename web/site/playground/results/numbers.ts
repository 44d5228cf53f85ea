// A buffer as a table, a page at a time: a matrix where it has rows, and else a list beside the other buffers.
import { element } from '../../shell/dom.js';
import { columnsOf, formatted, type Column } from '../inputs/elements.js';
import type { Memory } from '../run/messages.js';

const [MAX_ROWS, MAX_COLUMNS] = [64, 24];

const row = (...cells: HTMLElement[]): HTMLElement => element('tr', {}, ...cells);
const heading = (text: string | number, className = ''): HTMLElement => element('th', { className }, String(text));
const cell = (column: Column, index: number, className = ''): HTMLElement =>
  element('td', { className }, formatted(column.at(index), column.scalar));
const range = (start: number, end: number): number[] =>
  Array.from({ length: Math.max(end - start, 0) }, (_, i) => start + i);
const table = (head: HTMLElement[], rows: HTMLElement[]): HTMLElement =>
  element('table', {}, element('thead', {}, row(...head)), element('tbody', {}, ...rows));

export const lengthOf = ({ after, layout }: Memory): number => after.length / layout.size;

/** Where the kernel's results end. Most of a buffer may be unused, as that of a reduction's sums. */
export const endOf = (memory: Memory): number =>
  memory.changedEnd && memory.changedEnd <= lengthOf(memory) / 2 ? memory.changedEnd : lengthOf(memory);

function matrix(memory: Memory, values: Column, width: number, first: number): HTMLElement {
  const [left, top] = [first % width, Math.floor(first / width)];
  const columns = range(left, Math.min(left + MAX_COLUMNS, width));
  const cells = (y: number): HTMLElement[] =>
    columns
      .map((x) => y * width + x)
      .filter((index) => index < lengthOf(memory))
      .map((index) => cell(values, index));
  const rows = range(top, Math.min(top + MAX_ROWS / 2, Math.ceil(lengthOf(memory) / width)));
  return table(
    [heading(''), ...columns.map((x) => heading(x))],
    rows.map((y) => row(heading(y), ...cells(y))),
  );
}

function list(memory: Memory, all: Memory[], first: number): HTMLElement {
  const named = ({ name, layout }: Memory, bytes: Uint8Array, className: string, suffix = '') =>
    columnsOf(layout, bytes)
      .slice(0, MAX_COLUMNS)
      .map((column) => ({
        column,
        className,
        title: ('fields' in layout && name === memory.name ? '' : name) + column.path + suffix,
      }));
  const inputs = all.filter((other) => other !== memory && !other.changedEnd && lengthOf(other) === lengthOf(memory));
  const hadValues = memory.changedEnd && memory.before.some(Boolean);
  const context = [
    ...inputs.flatMap((input) => named(input, input.after, 'muted')),
    ...(hadValues ? named(memory, memory.before, 'muted', ' before') : []),
  ];
  // What went in stands beside the results, as long as it does not crowd them out.
  const isElementwise = memory.changedEnd && (hadValues || endOf(memory) === lengthOf(memory));
  const columns = [...(isElementwise && context.length <= 4 ? context : []), ...named(memory, memory.after, '')];
  const end = first < endOf(memory) ? endOf(memory) : lengthOf(memory);
  return table(
    [heading('i'), ...columns.map(({ title, className }) => heading(title, className || 'result'))],
    range(first, Math.min(first + MAX_ROWS, end)).map((index) =>
      row(heading(index), ...columns.map(({ column, className }) => cell(column, index, className))),
    ),
  );
}

const matrixWidth = ({ grid, layout }: Memory): number | undefined =>
  grid?.perCell === 1 && 'scalar' in layout && layout.lanes === 1 ? grid.columns : undefined;

/** How many elements lie between one page and the next. */
export const pageOf = (memory: Memory): number => {
  const width = matrixWidth(memory);
  return width && endOf(memory) > width ? (width * MAX_ROWS) / 2 : MAX_ROWS;
};

export function tableOf(memory: Memory, all: Memory[], first: number): HTMLElement {
  const width = matrixWidth(memory);
  if (!width || endOf(memory) <= width) return list(memory, all, first);
  return matrix(memory, columnsOf(memory.layout, memory.after)[0]!, width, first);
}
