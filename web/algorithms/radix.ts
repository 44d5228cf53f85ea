// The host's side of radix.cl.
import type { BufferObject } from '../api/buffer.js';
import type { Job, Kernels } from './job.js';
import { orderMacros, type NumberType } from './numbers.js';
import source from './radix.cl';
import { scanning } from './runs.js';

const DIGITS = 256;
/** What every WebGPU device allows. */
const GPU_GROUP = 128;
/** A work-group's run is long enough to outweigh its counts, and short enough that there are many. */
const GPU_RUN = 16 * GPU_GROUP;

/** The values that move with their keys in each pass, by their size. */
const SMALL_VALUES: Record<number, string> = { 1: 'uchar', 2: 'ushort', 4: 'uint', 8: 'uint2' };

export function radixSort(job: Job, keys: BufferObject, type: NumberType, values?: BufferObject): Promise<void> {
  const count = keys.length;
  const valueSize = values ? values.byteLength / count : 0;
  const isIndexed = values && !SMALL_VALUES[valueSize];
  const unitSize = valueSize % 4 ? 1 : 4;
  const group = job.isCpu ? 1 : GPU_GROUP;
  const macros = {
    ...orderMacros(type),
    GROUP: group,
    VALUE: isIndexed ? 'uint' : SMALL_VALUES[valueSize],
    UNIT: isIndexed ? SMALL_VALUES[unitSize] : undefined,
  };
  const [scanRecipes, scanner] = scanning(job, { bits: 32, kind: 'unsigned' }, true);
  const [keyBytes, valueBytes] = [job.view(keys), values && job.view(values, 'values')];

  return job.run([[source, macros], ...scanRecipes], (kernels: Kernels, ...scanKernels) => {
    const run = job.runLength(count, GPU_RUN);
    const runs = Math.ceil(count / run);
    const counts = job.scratch(4 * DIGITS * runs);
    const indices = isIndexed ? job.scratch(4 * count) : undefined;
    const gathered = isIndexed ? job.scratch(valueSize * count) : undefined;
    const columns = [keyBytes, indices ?? valueBytes].filter((column) => column !== undefined);
    // Each pair is where a column is, and where the next pass puts it.
    const pairs = columns.map((column): [BufferObject, BufferObject] => [column, job.scratch(column.byteLength)]);
    if (indices) job.launch(kernels.number, count, undefined, indices);
    for (let shift = 0; shift < type.bits; shift += 8) {
      job.launch(kernels.count_digits, runs * group, group, pairs[0]?.[0], count, run, shift, counts);
      scanner(...scanKernels)(counts, DIGITS * runs);
      job.launch(kernels.scatter, runs * group, group, count, run, shift, counts, ...pairs.flat());
      for (const pair of pairs) pair.reverse();
    }
    if (type.bits === 8) for (const [from, to] of pairs) job.copy(from, to);
    if (gathered && valueBytes) {
      const units = valueSize / unitSize;
      job.launch(kernels.gather, count * units, undefined, indices, units, valueBytes, gathered);
      job.copy(gathered, valueBytes);
    }
  });
}
