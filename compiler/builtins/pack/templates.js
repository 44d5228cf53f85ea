// Reads a file of templates. See ../README.md.
import { shortenNames } from './names.js';
import { Scope } from './placeholders.js';

/** @import { Selector } from './placeholders.js' */
/** @typedef {(string | Selector)[]} Text */
/** @typedef {{ name: Text, result: Text, parameters: Text[], source: Text, lanes: Selector }} Template */
/**
 * A definition as written. `prefix` holds its macros and attributes.
 * @typedef {{ prefix: string, result: string, name: string, parameters: string[], body: string }} Definition
 */

/** The bytes that library.c acts on as it expands a text. */
const marks = { symbol: '\x01', eachBegin: '\x02', eachEnd: '\x03', lane: '\x04' };
/** @type {Map<string, string>} */
const buildMarks = new Map(Object.entries({ ON_GPU: '\x05', HAS_FMA: '\x06', RELAXED: '\x07' }));

/**
 * Replaces each `name(...)`, innermost first, by what `replace` makes of its arguments.
 * @param {string} text
 * @param {string} name
 * @param {(parts: string[]) => string} replace
 * @returns {string}
 */
function replaceCalls(text, name, replace) {
  const start = text.lastIndexOf(`${name}(`);
  if (start < 0) return text;
  const parts = [''];
  let end = start + name.length + 1;
  for (let depth = 0; depth > 0 || text[end] !== ')'; end++) {
    const character = text[end];
    if (character === undefined) throw new Error(`${name}( is not closed`);
    depth += Number(character === '(') - Number(character === ')');
    if (depth === 0 && character === ',') parts.push('');
    else parts[parts.length - 1] += character;
  }
  return replaceCalls(text.slice(0, start) + replace(parts) + text.slice(end + 1), name, replace);
}

/**
 * Drops white space, keeping directives on lines of their own.
 * @param {string} text
 */
function compact(text) {
  /** @param {string} code */
  const squeeze = (code) =>
    code
      .replace(/\s+/g, ' ')
      .replace(/ ?([,;{}()[\]?:]) ?/g, '$1')
      .replace(/(\w) (?=\W)|([^\w]) (?=\w)/g, '$1$2');
  return text
    .split(/^\s*(#.*)$/m)
    .map((part, index) => (index % 2 ? `\n${part.replace(/\s+/g, ' ')}\n` : squeeze(part.trim())))
    .join('')
    .replaceAll('\n\n', '\n');
}

/** @param {string} text */
function expandForms(text) {
  text = text.replace(/\bFUSED\b/g, '(HAS_FMA||ON_GPU&&T_BITS==64)');
  text = replaceCalls(
    text,
    'SMALL_POLYNOMIAL',
    ([x, ...terms]) => `__from_fixed(FIXED_POLYNOMIAL(__to_fixed(${x}),${terms}),${x})`,
  );
  text = replaceCalls(text, 'FIXED_POLYNOMIAL', ([x, ...terms]) =>
    terms.map((term) => `__to_fixed((S)${term})`).reduceRight((sum, term) => `__fixed_mad(${x},${sum},${term})`),
  );
  text = replaceCalls(text, 'POLYNOMIAL', ([x, ...terms]) =>
    terms.map((term) => `(S)${term}`).reduceRight((sum, term) => `__ir(MAD,S,${x},${sum},${term})`),
  );
  text = replaceCalls(text, 'BY_TYPE', ([single, double]) => `\n#if T_BITS==32\n${single}\n#else\n${double}\n#endif\n`);
  return replaceCalls(compact(text), 'EACH', (parts) => marks.eachBegin + parts.join(',') + marks.eachEnd);
}

/**
 * @param {string} text
 * @param {Scope} scope
 * @returns {Text}
 */
function findPlaceholders(text, scope) {
  return text.split(/(\b[A-Za-z_]\w*)/).flatMap((word, index) => {
    if (index % 2 === 0) return [word];
    if (/^(LANES|[TD]_[A-Z]+)$/.test(word)) return scope.expand(word);
    if (!/[a-z]|^[A-Z](M|\d*)$/.test(word)) return [buildMarks.get(word) ?? word];
    return word.split(/([A-Z])/).flatMap(
      /** @returns {Text} */ (part, place) => {
        if (place % 2 === 0) return [part];
        return part === 'L' ? [marks.lane] : scope.expand(part);
      },
    );
  });
}

/**
 * @param {Definition} definition
 * @param {Scope} scope
 * @returns {Template}
 */
function toTemplate({ prefix, result, name, parameters, body }, scope) {
  const source = expandForms(`${prefix}${result} $(${parameters.join(',') || 'void'})${body}`);
  return {
    name: findPlaceholders(name, scope),
    result: findPlaceholders(result, scope),
    parameters: parameters.map((parameter) => findPlaceholders(parameter.replace(/\w+$/, ''), scope)),
    source: findPlaceholders(source.replace('$', ` ${marks.symbol}`), scope),
    lanes: scope.expand('LANES')[0] ?? scope.select('N'),
  };
}

/**
 * The vector form that calls the scalar one on each lane. A pointer parameter receives a second result.
 * @param {Definition} scalar
 * @returns {Definition}
 */
function applyToLanes(scalar) {
  const laneArguments = [];
  let [before, after] = ['', ''];
  for (const parameter of scalar.parameters) {
    const [, type = '', star, name] = /(\w+) (\*?)(\w+)$/.exec(parameter) ?? [];
    laneArguments.push(star ? `&${name}L` : `${name}.sL`);
    if (!star) continue;
    before += `${type.replace('T', 'S').replace('N', '')} EACH(${name}L);`;
    after += `*${name} = (${type})(EACH(${name}L));`;
  }
  const lanes = `(${scalar.result})(EACH(${scalar.name.replace('D', 'E').replace('N', '')}(${laneArguments.join(',')})))`;
  const body = after ? `{${before} ${scalar.result} r = ${lanes}; ${after} return r;}` : `{return ${lanes};}`;
  return { ...scalar, prefix: '', body };
}

/**
 * @param {Definition} definition
 * @param {Scope} scope
 * @returns {Template[]}
 */
function toTemplates(definition, scope) {
  const [scalar, vector] = [scope.with('N: ""'), scope.with('N: vectors')];
  if (scope.laneByLane) return [toTemplate(definition, scalar), toTemplate(applyToLanes(definition), vector)];
  if (definition.result !== 'B') return [toTemplate(definition, scope)];
  return [toTemplate({ ...definition, result: 'int' }, scalar), toTemplate({ ...definition, result: 'I' }, vector)];
}

/**
 * @param {string} text a whole function
 * @param {Map<string, string>} macros
 * @returns {Definition}
 */
function parseDefinition(text, macros) {
  const match = /^(?:(noinline|always_inline)\s+)?([^(]+?)\s*(\w+)\(([^)]*)\)\s*(\{.*)$/s.exec(text);
  if (!match) throw new Error('this is no definition');
  const [, attribute, result = '', name = '', list = '', body = ''] = match;
  let prefix = '';
  for (const [macro, line] of [...macros].reverse()) {
    if (new RegExp(`\\b${macro}\\b`).test(prefix + body)) prefix = `${line}\n${prefix}`;
  }
  if (attribute) prefix += `__attribute__((${attribute})) `;
  const parameters = list === 'void' ? [] : list.split(',').map((parameter) => parameter.trim());
  return { prefix, result, name, parameters, body };
}

/**
 * @param {string} file
 * @returns {Template[]}
 */
export function readTemplates(file) {
  const code = file.replace(/\/\*.*?\*\/|\/\/[^\n]*|\\\n/gs, '');
  const templates = [];
  /** @type {Map<string, string>} */
  const macros = new Map();
  let scope = new Scope([]);
  // A definition ends where the next thing starts in the first column.
  for (const item of code.split(/\n(?=\w|#define|(?<!^@.*\n)@)/m).map((text) => text.trim())) {
    try {
      if (item.startsWith('@')) scope = new Scope(item.slice(1).split(/;|\n@/));
      else if (item.startsWith('#define')) macros.set(item.split(/\W+/)[2] ?? '', item);
      else if (item)
        templates.push(...toTemplates(shortenNames(parseDefinition(item, macros), scope.declarations), scope));
    } catch (cause) {
      throw new Error(`in ${item.split('\n')[0]}`, { cause });
    }
  }
  return templates;
}
