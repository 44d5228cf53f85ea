// Runs many calls of built-ins in few kernels, and compares each result with a reference in JavaScript.
import assert from 'node:assert/strict';
import { Random } from './random.js';
import { isSubnormal, range, spell, WIDTHS } from './types.js';

const ITEMS = 192;
const CASES_PER_KERNEL = 24;

let turn = 0;
/** The vector widths to try an overload with: all under WASMCL_TEST_ALL=1, and else one at a time in turn. */
export function someWidths(widths = WIDTHS) {
  return process.env.WASMCL_TEST_ALL ? widths : [widths[(turn++ + Math.floor(turn / 7)) % widths.length]];
}

/** A parameter or a result. `sample(random)` gives a lane's value. */
export const value = (type, lanes, sample = type.sample) => ({ type, lanes, sample });

/** A reference for vectors from one for scalars. A scalar argument serves every lane. */
export function byLane(lanes, reference) {
  return (...vectors) =>
    range(lanes).map((lane) => reference(...vectors.map((vector) => vector[lane % vector.length])));
}

/** The usual case: `name` works lane by lane on arguments of these types. */
export function lanewise(name, result, parameters, reference, widths = someWidths()) {
  return widths.map((lanes) => ({
    name,
    result: value(result, lanes),
    parameters: parameters.map((each) => (each.type ? { ...each, lanes: each.lanes ?? lanes } : value(each, lanes))),
    reference: byLane(lanes, reference),
  }));
}

/** An expected result that may be off by `error`. A reference gives undefined where the result is not specified. */
export const within = (error, expected) => ({ error, expected });

/** Gives each value its place in a buffer, and returns the buffer's size. */
function layOut(values) {
  let size = 0;
  for (const each of values) {
    Object.assign(each, { offset: size, stride: each.lanes === 3 ? 4 : each.lanes });
    size += ITEMS * each.stride * each.type.Array.BYTES_PER_ELEMENT;
  }
  return size;
}

const elements = (bytes, { type, offset, stride }) => new type.Array(bytes.buffer, offset, ITEMS * stride);
const element = (buffer, { type, lanes, offset }) => `((global ${spell(type, lanes)} *)(${buffer} + ${offset / 4}))[i]`;

function vectorsIn(bytes, place) {
  const array = elements(bytes, place);
  return range(ITEMS).map((i) =>
    range(place.lanes).map((lane) => place.type.fromElement(array[i * place.stride + lane])),
  );
}

function statement({ name, result, parameters }) {
  const call = `${name}(${parameters.map((parameter) => element('in', parameter)).join(', ')})`;
  const type = spell(result.type, result.lanes);
  return `{ typeof(${call}) r = ${call}; ${type} *typed = &r; ${element('out', result)} = *typed; }`;
}

function agrees(type, actual, expected, flushes) {
  if (expected === undefined) return true;
  if (typeof expected === 'object') {
    return Object.is(actual, expected.expected) || Math.abs(actual - expected.expected) <= expected.error;
  }
  return Object.is(actual, type.wrap(expected)) || (flushes && isSubnormal(expected) && actual === 0);
}

function firstMismatch({ name, result, parameters, reference }, input, output, flushes) {
  const columns = parameters.map((parameter) => vectorsIn(input, parameter));
  for (const [i, actual] of vectorsIn(output, result).entries()) {
    const vectors = columns.map((column) => column[i]);
    const expected = reference(...vectors);
    const lane = actual.findIndex(
      (x, lane) => !agrees(result.type, x, expected[lane], flushes && result.type.bits === 32),
    );
    if (lane < 0) continue;
    const list = parameters.map(({ type, lanes }, place) => `(${spell(type, lanes)})(${vectors[place]})`);
    return `${name}(${list.join(', ')}) has ${actual[lane]} in lane ${lane}, not ${expected[lane].expected ?? expected[lane]}`;
  }
}

/** A software GPU takes seconds to compile each wide vector of emulated doubles. */
function isAffordable(cl, { result, parameters }) {
  const isCostly = [result, ...parameters].some(({ type, lanes }) => type.name === 'double' && lanes > 2);
  return !isCostly || !cl.device.isSoftware || process.env.WASMCL_TEST_ALL;
}

/** A case has a function's `name`, its `result` and `parameters`, and a `reference` from arrays of lanes to one. */
export async function check(cl, allCases, prelude = '', options = '') {
  const cases = allCases.filter((each) => isAffordable(cl, each));
  assert.ok(cases.length > 0);
  const flushes = cl.device.type === 'gpu';
  const random = new Random(cases.length);
  const parameters = cases.flatMap((each) => each.parameters);
  const input = new Uint8Array(layOut(parameters));
  for (const parameter of parameters) {
    const { type, sample } = parameter;
    const array = elements(input, parameter);
    array.set(array.map(() => type.toElement(sample(random))));
    if (flushes && type.name === 'float') array.set(array.map((x) => (isSubnormal(x) ? 0 : x)));
  }
  const outputSize = layOut(cases.map((each) => each.result));
  const batches = range(Math.ceil(cases.length / CASES_PER_KERNEL)).map(
    (batch) => `kernel void batch${batch}(global uint *in, global uint *out) {
      size_t i = get_global_id(0);
      ${cases
        .slice(batch * CASES_PER_KERNEL, (batch + 1) * CASES_PER_KERNEL)
        .map(statement)
        .join('\n')}
    }`,
  );
  const { kernels } = await cl.build(prelude + batches.join('\n'), { options: `-Werror ${options}` });
  const buffers = [cl.buffer(input), cl.buffer(Uint8Array, outputSize)];
  await Promise.all(Object.values(kernels).map((kernel) => kernel({ global: ITEMS }, ...buffers)));
  const output = await buffers[1].read();
  assert.deepEqual(cases.map((each) => firstMismatch(each, input, output, flushes)).filter(Boolean), []);
}
