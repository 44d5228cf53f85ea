// An option that is misspelt, misplaced or of the wrong type is an error, and never ignored.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createContext } from 'wasmcl';
import { contextOn } from '../support/devices.js';

const cl = await contextOn('cpu');
const { kernels } = await cl.build('kernel void k() {}');
const data = Int32Array.of(1);
const buffer = cl.buffer(Int32Array, 4);
const image = cl.image({ width: 1 });

const refuses = (call, message) => assert.rejects(async () => call(), { name: 'TypeError', message });

const TAKERS = [
  ['createContext', (options) => createContext(options)],
  ['build', (options) => cl.build('', options)],
  ['createQueue', (options) => cl.createQueue(options)],
  ['sampler', (options) => cl.sampler(options)],
  ['read', (options) => buffer.read(options)],
  ['write', (options) => buffer.write(data, options)],
  ['fill', (options) => buffer.fill(1, options)],
  ['copyTo', (options) => buffer.copyTo(cl.buffer(Int32Array, 8), options)],
  ['toGPUBuffer', (options) => buffer.toGPUBuffer(options)],
  ['read', (options) => image.read(options)],
  ['write', (options) => image.write(new Uint8Array(4), options)],
  ['draw', (options) => cl.draw({ getContext() {} }, buffer, options)],
];

test('options have to be an object', async () => {
  for (const [name, call] of TAKERS) {
    for (const options of [2, 'gpu', null, data]) await refuses(() => call(options), RegExp(`^${name}: .* an object`));
  }
  assert.deepEqual(await buffer.read(), new Int32Array(4));
});

test('an unknown name is refused, with the known ones', async () => {
  for (const [name, call] of TAKERS) await refuses(() => call({ size: 1 }), RegExp(`^${name} has no option "size"`));
  await refuses(() => kernels.k({ global: 1, locals: 1 }), /kernel k has no option "locals"; it takes global, local,/);
  await refuses(() => cl.image({ width: 1, format: 'r8unorm' }), /image has no option "format"/);
  await refuses(() => buffer.fill(1, { offset: 2 }), /fill has no option "offset"/);
});

test('a value of the wrong type is named', async () => {
  await refuses(() => createContext({ threads: 4 }), /threads has to be a boolean, but is 4/);
  await refuses(() => createContext({ onPrintf: true }), /onPrintf has to be a function/);
  await refuses(() => createContext({ gpuDevice: {} }), /gpuDevice has to be a GPUDevice/);
  await refuses(() => createContext({ assets: 1 }), /assets has to be a string or a URL/);
  await refuses(() => createContext({ environment: { WASMCL_DEBUG: 1 } }), /\["WASMCL_DEBUG"\] has to be a string/);
  await refuses(() => cl.build('', { options: ['-w'] }), /options has to be a string, but is an array of 1/);
  await refuses(() => cl.build('', { options: '-w\0-Werror' }), /hold a zero character/);
  await refuses(() => cl.createQueue({ device: cl.device }), /device has to be "cpu" or "gpu", but is an Object/);
  await refuses(() => cl.build('', { headers: ['a.h'] }), /headers has to be an object of strings/);
  await refuses(() => cl.build('', { check: 'false' }), /check has to be a boolean/);
  await refuses(() => kernels.k({ local: 1 }), /kernel k: global has to be a whole number/);
  await refuses(() => kernels.k({ global: 1, timeout: '5s' }), /timeout has to be a number of milliseconds/);
  await refuses(() => cl.buffer(data, 8), /has the data's length/);
});

test('an option that is undefined counts as left out', async () => {
  await cl.build('', { options: undefined, headers: undefined, check: undefined });
  await kernels.k({ global: 1, local: undefined, signal: undefined });
});
