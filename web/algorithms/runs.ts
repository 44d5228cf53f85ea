// The host's side of runs.cl.
import type { BufferObject } from '../api/buffer.js';
import { ARRAYS } from '../api/layouts.js';
import type { TypedArray, TypedArrayConstructor } from '../api/types.js';
import type { Job, Kernels, Recipe } from './job.js';
import { bitsOfKey, integerName, orderMacros, type NumberType } from './numbers.js';
import source from './runs.cl';

/** 128 bytes of 32-bit numbers: what a GPU's cache fetches at a time. */
const GPU_RUN = 32;
/** Reading this many totals is quicker than another launch. */
const FEW_TOTALS = 1024;

type Macros = Recipe[1] & { TOTAL: string };

const recipeOf = (job: Job, macros: Macros): Recipe => [
  source,
  { ...macros, OWNER: job.isCpu ? 'get_group_id(0)' : 'get_global_id(0)' },
];

const arrayOf = (scalar: string): TypedArrayConstructor => ARRAYS[scalar] as TypedArrayConstructor;

const viewOf = (type: TypedArrayConstructor, bytes: ArrayBuffer): TypedArray =>
  Reflect.construct(type, [bytes]) as TypedArray;

/** The GPU emulates doubles. Its short runs add floats nearly pairwise, which keeps the error small. */
const floatMacros = (job: Job, bits: number): Macros => ({
  T: { 16: 'ushort', 32: 'float' }[bits] ?? 'double',
  TOTAL: job.isCpu || bits === 64 ? 'double' : 'float',
  HALVES: bits === 16 ? 1 : undefined,
});

function totalRuns(
  job: Job,
  kernels: Kernels,
  data: BufferObject,
  count: number,
  run: number,
  total: string,
): BufferObject {
  const runs = Math.ceil(count / run);
  const totals = job.scratch(runs * arrayOf(total).BYTES_PER_ELEMENT);
  job.launch(kernels.total_runs, runs, job.isCpu ? 1 : undefined, data, count, run, totals);
  return totals;
}

/** Enqueues a scan of `count` elements. */
export type Scanner = (data: BufferObject, count: number) => void;

/** The programs that a scan needs: for the elements, and for the totals of their runs. */
export function scanning(
  job: Job,
  { bits, kind }: NumberType,
  isExclusive: boolean,
): [Recipe[], (...kernels: Kernels[]) => Scanner] {
  const isClamped = kind === 'clamped';
  const macros: Macros =
    kind === 'float'
      ? floatMacros(job, bits)
      : {
          T: integerName(bits),
          TOTAL: isClamped || bits === 64 ? 'ulong' : 'uint',
          CLAMPED: isClamped ? 1 : undefined,
        };
  const { TOTAL } = macros;
  const recipes = [
    { ...macros, EXCLUSIVE: Number(isExclusive) },
    { T: TOTAL, TOTAL, EXCLUSIVE: 0 },
  ];
  const scanner =
    (own: Kernels, ofTotals: Kernels): Scanner =>
    (data, count) => {
      const run = job.runLength(count, GPU_RUN);
      const earlier = Math.ceil(count / run) - 1;
      const sums = earlier ? totalRuns(job, own, data, earlier * run, run, TOTAL) : null;
      if (sums && earlier > 1) scanner(ofTotals, ofTotals)(sums, earlier);
      job.launch(own.scan_runs, earlier + 1, job.isCpu ? 1 : undefined, data, count, run, sums);
    };
  return [recipes.map((each) => recipeOf(job, each)), scanner];
}

/** For each of `variants`, a few totals that together cover the buffer. `again` is for the totals of totals. */
function fewTotals(
  job: Job,
  buffer: BufferObject,
  variants: [Macros, ...Macros[]],
  again: Recipe[1] = {},
): Promise<TypedArray[]> {
  const [{ TOTAL }] = variants;
  const recipes = [...variants, ...(job.isCpu ? [] : [{ ...again, T: TOTAL, TOTAL }])].map((each) =>
    recipeOf(job, each),
  );
  const bytes = job.view(buffer);
  const reduce = async (data: BufferObject, count: number, own: Kernels, ofTotals?: Kernels): Promise<TypedArray> => {
    const run = job.runLength(count, GPU_RUN);
    const [totals, runs] = [totalRuns(job, own, data, count, run, TOTAL), Math.ceil(count / run)];
    if (ofTotals && runs > FEW_TOTALS) return reduce(totals, runs, ofTotals, ofTotals);
    return viewOf(arrayOf(TOTAL), await job.read(totals));
  };
  return job.run(recipes, (...kernels) =>
    Promise.all(variants.map((_, i) => reduce(bytes, buffer.length, kernels[i] as Kernels, kernels[variants.length]))),
  );
}

export async function sum(job: Job, buffer: BufferObject, { bits, kind }: NumberType): Promise<number | bigint> {
  const integers = { T: integerName(bits, kind === 'signed'), TOTAL: 'long' };
  // Sums of the halves of 64-bit integers cannot overflow.
  const variants: [Macros, ...Macros[]] =
    kind === 'float'
      ? [floatMacros(job, bits)]
      : bits < 64
        ? [integers]
        : [
            { ...integers, PART: '&0xffffffff' },
            { ...integers, PART: '>>32' },
          ];
  const totals = (await fewTotals(job, buffer, variants)) as BigInt64Array[];
  const [low = 0n, high] = totals.map((each) => each.reduce((a, b) => a + b));
  return high === undefined ? Number(low) : (high << 32n) + low;
}

export async function extreme(
  job: Job,
  buffer: BufferObject,
  type: NumberType,
  isMin: boolean,
): Promise<number | bigint> {
  const order = orderMacros(type);
  const unsigned = orderMacros({ bits: Math.max(type.bits, 32), kind: 'unsigned' });
  const macros = { ...order, TOTAL: order.KEY, REVERSED: Number(isMin) };
  const [keys] = await fewTotals(job, buffer, [macros], { ...unsigned, REVERSED: 0 });
  const key = BigInt((keys as Uint32Array).reduce((a, b) => (a > b ? a : b)));
  const bits = bitsOfKey(isMin ? BigInt.asUintN(type.bits, ~key) : key, type);
  return viewOf(buffer.type as TypedArrayConstructor, BigUint64Array.of(bits).buffer)[0] as number;
}
