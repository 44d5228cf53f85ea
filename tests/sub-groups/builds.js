// Ways from a source to its kernels.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { folderWith } from '../support/compiler.js';
import { produceSpirv } from '../support/spirv.js';

export const fromSource = async (cl, source) =>
  (await cl.build(source, { options: '-cl-std=CL3.1 -wasmcl-validate' })).kernels;

export const through = (producer) => async (cl, source) => {
  const { code, log } = await produceSpirv(producer, join(folderWith({ 'k.cl': source }), 'k.cl'), ['-cl-std=CL2.0']);
  assert.ok(code, log);
  return (await cl.build(code, { options: '-wasmcl-validate' })).kernels;
};
