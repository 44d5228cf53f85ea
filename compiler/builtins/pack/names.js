// Gives the variables of a definition names of one letter, which makes the download smaller.

/** @import { Definition } from './templates.js' */

/** A word that is no member, function or part of a number. */
const VARIABLE = /(?<![\w.])[a-z][a-z\d_]*\b(?!\()/g;

/**
 * Whatever is a parameter or is assigned to is a variable.
 * @param {Definition} definition
 * @param {string[]} declarations of the placeholders, which may stand for a variable
 * @returns {Definition}
 */
export function shortenNames(definition, declarations) {
  const { prefix, parameters, body } = definition;
  const whole = [prefix, ...parameters.map((parameter) => `${parameter} = `), body].join('\n');
  const words = new Set(whole.match(VARIABLE));
  const fixed = new Set(declarations.join().match(VARIABLE));
  const unused = [...'abcdefghijklmnopqrstuvwxyz'].filter((letter) => !words.has(letter) && !fixed.has(letter));
  const variables = [...words].filter(
    (word) => word.length > 1 && !fixed.has(word) && new RegExp(`(?<![\\w.])${word}(\\[[^\\]]*\\])? =\\s`).test(whole),
  );
  /** @param {string} text */
  const rename = (text) => text.replace(VARIABLE, (word) => unused[variables.indexOf(word)] ?? word);
  return { ...definition, prefix: rename(prefix), parameters: parameters.map(rename), body: rename(body) };
}
