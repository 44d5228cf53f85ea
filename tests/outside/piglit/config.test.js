// The runner itself: it must not pass a test that it has misread.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseConfig } from './config.js';
import { findMismatch } from './values.js';

test('whatever the runner does not know is an error', () => {
  assert.throws(() => parseConfig('[config]\ncolour: red'), /"colour" is none of/);
  assert.throws(() => parseConfig('[config]\n[test]\nbuild_options: -w'), /"build_options" is none of/);
  assert.throws(() => parseConfig('[setup]'), /"\[setup\]" is none of/);
  assert.throws(() => parseConfig('[test]\narg_in: 0 quad 1'), /"quad" is not a type/);
  assert.throws(() => parseConfig('[test]\narg_out: 0 buffer int[2] 1 2 3'), /cannot be 3 values/);
});

test('a result passes only within its tolerance', () => {
  const [output] = parseConfig('[test]\narg_out: 0 buffer float[2] 1 inf tolerance 2 ulp').tests[0].arg_out;
  const check = (...values) => findMismatch(output, Buffer.from(Float32Array.from(values).buffer));
  assert.equal(check(1 + 2 * 2 ** -23, Infinity), undefined);
  assert.match(check(1 + 3 * 2 ** -23, Infinity), /element 0/);
  assert.match(check(1, NaN), /element 1/);
});
