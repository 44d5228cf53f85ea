import assert from 'node:assert/strict';
import { compileSource } from '../support/compiler.js';

/** A text's tokens with one space between them, so that texts compare whatever their layout. */
export const tokensOf = (text) => (text.match(/L?"(\\.|[^"\\])*"|L?'(\\.|[^'\\])*'|[\p{L}\d_$]+|\S/gu) ?? []).join(' ');

export async function preprocess(source, settings) {
  const result = await compileSource(source, { ...settings, flags: ['--emit', 'tokens'] });
  return { ...result, tokens: tokensOf(result.output ?? '') };
}

export async function assertTokens(source, expected, settings) {
  const { tokens, log } = await preprocess(source, settings);
  assert.deepEqual({ tokens, log }, { tokens: tokensOf(expected), log: '' });
}

export async function assertRefused(source, pattern, settings) {
  const { succeeded, log } = await preprocess(source, settings);
  assert.match(log, pattern);
  assert.equal(succeeded, false);
}
