// wasmcl/algorithms. docs/algorithms.md is its manual.
import { oneOf } from '../api/checks.js';
import { checkOptions, COMMAND_OPTIONS } from '../api/options.js';
import type { AnyBuffer, CommandOptions, DeviceBuffer, TypedArray } from '../api/types.js';
import { bufferOf, withJob } from './job.js';
import { numberTypeOf } from './numbers.js';
import { radixSort } from './radix.js';
import { extreme, scanning, sum } from './runs.js';

export interface ReduceOptions extends CommandOptions {
  /** By default `'sum'`. */
  op?: 'sum' | 'min' | 'max';
}

export interface ScanOptions extends CommandOptions {
  /** Each sum leaves out its own element, so the first is 0. */
  exclusive?: boolean;
}

export interface SortOptions extends CommandOptions {
  /** A buffer of the same length and of any type, whose elements move with their keys. */
  values?: AnyBuffer;
}

/** The sum, the minimum or the maximum of a buffer's numbers. A sum of integers never wraps. */
export async function reduce<T extends TypedArray>(
  buffer: DeviceBuffer<T>,
  options: ReduceOptions = {},
): Promise<T[number]> {
  checkOptions('reduce', options, { op: 'checked later', ...COMMAND_OPTIONS });
  const op = oneOf('op', options.op ?? 'sum', { sum: 'sum', min: 'min', max: 'max' });
  const data = bufferOf('the buffer', buffer);
  const type = numberTypeOf('reduce', data.type);
  return withJob(data, options, (job) =>
    op === 'sum' ? sum(job, data, type) : extreme(job, data, type, op === 'min'),
  );
}

/** Replaces each number by the sum of those up to it. */
export async function scan(buffer: DeviceBuffer, options: ScanOptions = {}): Promise<void> {
  checkOptions('scan', options, { exclusive: 'boolean', ...COMMAND_OPTIONS });
  const data = bufferOf('the buffer', buffer);
  const type = numberTypeOf('scan', data.type);
  return withJob(data, options, (job) => {
    const [recipes, scanner] = scanning(job, type, options.exclusive ?? false);
    const bytes = job.view(data);
    return job.run(recipes, (...kernels) => scanner(...kernels)(bytes, data.length));
  });
}

/** Sorts in place, as a typed array does: ascending, -0 before 0, and NaN last. Equal keys keep their order. */
export async function sort(keys: DeviceBuffer, options: SortOptions = {}): Promise<void> {
  checkOptions('sort', options, { values: 'checked later', ...COMMAND_OPTIONS });
  const data = bufferOf('the keys', keys);
  const type = numberTypeOf('sort', data.type);
  const values = options.values === undefined ? undefined : bufferOf('values', options.values);
  if (values && values.length !== data.length) {
    throw new RangeError(`there are ${data.length} keys, but ${values.length} values`);
  }
  const overlaps =
    values?.usage === data.usage &&
    values.byteOffset < data.byteOffset + data.byteLength &&
    data.byteOffset < values.byteOffset + values.byteLength;
  if (overlaps) throw new TypeError('the keys and the values share memory');
  return withJob(data, options, (job) => radixSort(job, data, type, values));
}
