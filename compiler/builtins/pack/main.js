// Usage: node main.js OUTPUT.h TEMPLATES.cl...
// Writes the tables that ../table.h describes.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { readTemplates } from './templates.js';

/** @import { Selector } from './placeholders.js' */
/** @import { Template, Text } from './templates.js' */

/** @type {Record<string, string>} */
const wordCodes = {
  '*': 'CODE_POINTER',
  const: 'CODE_CONST',
  volatile: 'CODE_VOLATILE',
  atomic_: 'CODE_ATOMIC',
  constant: 'CODE_SPACE(IR_CONSTANT_SPACE)',
  sampler_t: 'LIBRARY_SAMPLER',
  event_t: 'LIBRARY_EVENT',
};

/**
 * A C expression for what some words add to a type's code.
 * @param {string} text
 */
function typeCode(text) {
  const codes = (text.match(/image\w+|atomic_|[a-z_]+|\d+|\*/g) ?? []).map((word) => {
    const upper = word.toUpperCase();
    if (wordCodes[word]) return wordCodes[word];
    if (/^\d/.test(word)) return `CODE_LANES(${word})`;
    if (/^(private|global|local|generic)$/.test(word)) return `CODE_SPACE(IR_${upper})`;
    if (/^(read|write)_/.test(word)) return `CODE_ACCESS(WCL_${upper})`;
    if (word.startsWith('image'))
      return `LIBRARY_IMAGE|CODE_IMAGE_KIND(WCL_IMAGE_${upper.slice('IMAGE'.length, -'_T'.length)})`;
    return `LIBRARY_${upper}`;
  });
  return codes.join('|') || '0';
}

/** An array in which equal runs of items are stored once. */
class Pool {
  /** @type {string[]} */
  items = [];
  /** @type {Map<string, number>} */
  #places = new Map();

  /** @param {string[]} run */
  add(...run) {
    const key = JSON.stringify(run);
    const place = this.#places.get(key) ?? this.items.length;
    if (!this.#places.has(key)) this.items.push(...run);
    this.#places.set(key, place);
    return place;
  }
}

const MARK_PLACEHOLDER = 0x80;

const [words, values, selectors] = [new Pool(), new Pool(), new Pool()];
const [types, signatures, placeholders] = [new Pool(), new Pool(), new Pool()];
/** @type {string[]} */
const records = [];
/** @type {{ name: string, record: number, first: number }[]} */
const entries = [];
let sources = '';

/** @param {string} word */
const wordPlace = (word) => words.add(...word, '\0');
/** @param {Text} text */
const selectorsOf = (text) => text.filter((piece) => typeof piece !== 'string').filter(({ words }) => words.length > 1);
/** @param {Text} text */
const fixedPart = (text) =>
  text.map((piece) => (typeof piece === 'string' ? piece : piece.words.length > 1 ? ' ' : piece.words[0]));

/** @param {Template} template */
function addTemplate({ name, result, parameters, source, lanes }) {
  // The variables of the name come first, so that each name has a run of instances.
  const counts = new Map(selectorsOf([name, ...parameters, result].flat()).map((s) => [s.variable, s.words.length]));
  const variables = [...counts.keys()];
  const nameVariables = new Set(selectorsOf(name).map((selector) => selector.variable));

  /** @type {(selector: Selector, value: (word: string) => string | number) => number} */
  const addSelector = (selector, value) => {
    const slot = selector.words.length > 1 ? variables.indexOf(selector.variable) : 'NO_VARIABLE';
    if (slot === -1) throw new Error(`the signature of ${fixedPart(name).join('')} lacks ${selector.variable}`);
    return selectors.add(`{${slot},${values.add(...selector.words.map((word) => String(value(word))))}}`);
  };
  /** @param {Text} type */
  const addType = (type) => {
    const parts = selectorsOf(type).map((selector) => addSelector(selector, typeCode));
    return String(types.add(`{${typeCode(fixedPart(type).join(''))},{${parts.join(',') || 0}}}`));
  };
  const signature = signatures.add(...[result, ...parameters].map(addType));
  const laneCount = counts.has('N')
    ? addSelector(lanes, Number)
    : addSelector({ ...lanes, words: [lanes.words[0] ?? '1'] }, Number);
  const choices = [...counts.values()].join(',') || 0;

  /** @type {string[]} */
  const used = [];
  /** @param {Selector} selector */
  const markOf = (selector) => {
    const index = String(addSelector(selector, wordPlace));
    if (!used.includes(index)) used.push(index);
    return String.fromCharCode(MARK_PLACEHOLDER + used.indexOf(index));
  };
  /** @param {Text} text */
  const encode = (text) =>
    text.map((piece) => (typeof piece === 'string' ? piece : piece.words.length > 1 ? markOf(piece) : piece.words[0]));
  const start = sources.length;
  // The definition numbers the placeholders, so that like definitions get like bytes.
  const encodedSource = encode(source).join('');
  sources += `${encode(name).join('')}\0${encodedSource}\0`;
  const places = [start, signature, placeholders.add(...used), laneCount];
  records.push(`{${places.join()},${parameters.length},${nameVariables.size},${counts.size},{${choices}}}`);

  let names = [name];
  for (const variable of nameVariables) {
    /** @type {(text: Text, choice: number) => Text} */
    const bind = (text, choice) =>
      text.map((p) => (typeof p !== 'string' && p.variable === variable ? (p.words[choice] ?? '') : p));
    names = names.flatMap((text) =>
      Array.from({ length: counts.get(variable) ?? 0 }, (_, choice) => bind(text, choice)),
    );
  }
  names.forEach((text, first) => entries.push({ name: fixedPart(text).join(''), record: records.length - 1, first }));
}

/** @param {string} bytes */
function stringLiteral(bytes) {
  /** @param {string} byte */
  const escape = (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return (bytes.match(/.{1,100}/gs) ?? []).map((line) => `"${line.replace(/[^ -~]|["\\?]/g, escape)}"`).join('\n');
}

const [output = '', ...files] = process.argv.slice(2);
// Selector 0 adds nothing to a type.
selectors.add(`{NO_VARIABLE,${values.add('0')}}`);
for (const file of files) readTemplates(readFileSync(file, 'utf8')).forEach(addTemplate);
entries.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
const tables = {
  'uint16_t entry_templates': entries.map(({ record }) => record),
  'uint16_t entry_choices': entries.map(({ first }) => first),
  'Template templates': records,
  'uint16_t signatures': signatures.items,
  'uint16_t placeholders': placeholders.items,
  'TypePattern type_patterns': types.items,
  'Selector selectors': selectors.items,
  'uint32_t selector_values': values.items,
};
mkdirSync(dirname(output), { recursive: true });
writeFileSync(
  output,
  [
    ...Object.entries(tables).map(([name, items]) => `static const ${name}[] = {\n${items.join(',\n')}};\n`),
    `enum { NAME_SIZE = ${Math.max(...entries.map(({ name }) => name.length)) + 1} };\n`,
    `static const char words[] =\n${stringLiteral(words.items.join(''))};\n`,
    `static const char sources[] =\n${stringLiteral(sources)};\n`,
  ].join(''),
);
