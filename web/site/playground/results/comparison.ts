// The times and the results of the two devices, side by side.
import { chartRows, type Timing } from '../../benchmark/chart.js';
import { element } from '../../shell/dom.js';
import { columnsOf, formatted, isReal } from '../inputs/elements.js';
import type { Memory, Outcome } from '../run/messages.js';
import { lengthOf } from './numbers.js';

/** A timer's step can be longer than a kernel. In milliseconds. */
const LEAST_TIME = 0.001;

function differences(cpu: Memory, gpu: Memory): string {
  const [ours, theirs] = [cpu, gpu].map(({ layout, after }) => columnsOf(layout, after));
  const length = lengthOf(cpu);
  let [count, largest, example] = [0, -1, ''];
  ours!.forEach((column, place) => {
    for (let index = 0; index < length; index++) {
      const [a, b] = [column.at(index), theirs![place]!.at(index)];
      if (a === b || Object.is(a, b)) continue;
      count++;
      const gap = Math.abs(Number(a) - Number(b)) || (isReal(column.scalar) ? Infinity : 1);
      if (gap <= largest) continue;
      largest = gap;
      // All digits, since two neighbouring floats look alike with fewer.
      const [x, y] = [a, b].map((value) => (column.scalar === 'float' ? Number(Number(value).toPrecision(9)) : value));
      example = `${cpu.name}[${index}]${column.path} is ${x} on the CPU and ${y} on the GPU`;
    }
  });
  const total = (length * ours!.length).toLocaleString('en');
  if (!count) return `all ${total} numbers are the same on both devices.`;
  return `${count.toLocaleString('en')} of ${total} numbers differ, by at most ${formatted(largest, 'half')}: ${example}.`;
}

/** `gpu` is an outcome, or why there is none. */
export function comparisonOf(cpu: Outcome, gpu: Outcome | string): HTMLElement[] {
  const cpuTime = Math.max(cpu.time, LEAST_TIME);
  const gpuTime = typeof gpu === 'string' ? gpu : Math.max(gpu.time, LEAST_TIME);
  const timings: Timing[] = [
    { name: 'CPU', kind: 'cpu', time: cpuTime },
    { name: 'GPU', kind: 'gpu', time: gpuTime },
  ];
  const table = element('table', {}, ...chartRows(timings, Math.max(cpuTime, Number(gpuTime) || 0)));
  if (typeof gpu === 'string') return [table];
  const verdicts = cpu.memories.flatMap((memory, index) => {
    const other = gpu.memories[index];
    if (!memory.changedEnd && !other?.changedEnd) return [];
    const verdict = other?.after.length === memory.after.length ? differences(memory, other) : 'its size differs.';
    return [element('p', {}, element('code', {}, memory.name), `: ${verdict}`)];
  });
  const method = `Speed at the best run, without checks. CPU: ${cpu.deviceName}. GPU: ${gpu.deviceName}.`;
  return [table, ...verdicts, element('p', { className: 'muted' }, method)];
}
