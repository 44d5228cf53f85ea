// A buffer as a picture: colours where its elements can be some, and else a scale from its least value to its greatest.
import { columnsOf, formatted, isReal, type Column } from '../inputs/elements.js';
import type { Memory } from '../run/messages.js';
import { lengthOf } from './numbers.js';
import { extentOf } from './plot.js';

const MAX_SIDE = 8192;
const SCALE = [
  [13, 15, 38],
  [86, 47, 120],
  [214, 92, 104],
  [255, 180, 84],
  [255, 246, 214],
];

/** Whether a name says that 32-bit integers hold a byte for each channel. */
const isPacked = ({ name, layout }: Memory): boolean =>
  'scalar' in layout &&
  !isReal(layout.scalar) &&
  (name === 'pixels' ? layout.size <= 4 : layout.size === 4 && /rgb|colou?r/i.test(name));

function paintScale(pixels: Uint8ClampedArray, column: Column, count: number): string {
  const [low, high] = extentOf(column, 0, count);
  for (let index = 0; index < count; index++) {
    const position = ((Number(column.at(index)) - low) / (high - low || 1)) * (SCALE.length - 1);
    if (!isFinite(position)) continue;
    const stop = Math.min(Math.floor(position), SCALE.length - 2);
    for (let channel = 0; channel < 3; channel++) {
      const [from, to] = [SCALE[stop]![channel]!, SCALE[stop + 1]![channel]!];
      pixels[4 * index + channel] = from + (to - from) * (position - stop);
    }
    pixels[4 * index + 3] = 255;
  }
  return low > high ? 'no finite value' : `from ${formatted(low, 'half')} (dark) to ${formatted(high, 'half')} (light)`;
}

function paintChannels(pixels: Uint8ClampedArray, columns: Column[], perCell: number, count: number): void {
  const channels = Math.min(columns.length * perCell, 4);
  const { scalar } = columns[0]!;
  const scale = isReal(scalar) && extentOf(columns[0]!, 0, count * perCell)[1] <= 4 ? 255 : 1;
  for (let channel = 0; channel < 4; channel++) {
    const source = channels === 1 && channel < 3 ? 0 : channel;
    const column = source < channels ? columns[perCell > 1 ? 0 : source] : undefined;
    const place = perCell > 1 ? source : 0;
    if (column)
      for (let i = 0; i < count; i++) pixels[4 * i + channel] = scale * Number(column.at(i * perCell + place));
  }
}

/** Returns a caption. */
export function paint(canvas: HTMLCanvasElement, memory: Memory): string {
  const { layout, after, grid } = memory;
  const columns = columnsOf(layout, after);
  const isRgba = isPacked(memory) || (layout.size === 4 && columns.length === 4 && columns[0]?.scalar === 'uchar');
  const perCell = columns.length === 1 ? (grid?.perCell ?? 1) : 1;
  const cells = Math.floor(isRgba ? after.length / 4 : lengthOf(memory) / perCell);
  const width = Math.min(grid?.columns ?? Math.ceil(Math.sqrt(cells)), MAX_SIDE) || 1;
  const height = Math.min(Math.ceil(cells / width), MAX_SIDE) || 1;
  const count = Math.min(cells, width * height);
  const image = new ImageData(width, height);

  let caption = `${width} × ${height}`;
  const hasChannels = 'scalar' in layout && (columns.length * perCell > 2 || layout.scalar === 'uchar');
  if (isRgba) image.data.set(after.subarray(0, 4 * count));
  else if (hasChannels) paintChannels(image.data, columns, perCell, count);
  else if (columns[0]) caption += `, ${memory.name}${columns[0].path} ${paintScale(image.data, columns[0], count)}`;
  // Many kernels leave the fourth channel at 0, or near it, and mean nothing by that.
  let isClear = true;
  for (let i = 0; i < count && isClear; i++) isClear = image.data[4 * i + 3]! < 2;
  if (isClear) for (let i = 0; i < count; i++) image.data[4 * i + 3] = 255;

  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.classList.toggle('coarse', width <= 128);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return caption;
}
