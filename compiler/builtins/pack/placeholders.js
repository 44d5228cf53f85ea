// What the placeholders of a template stand for. See ../README.md.

/**
 * A placeholder's word for each choice of one variable.
 * @typedef {{ variable: string, words: string[] }} Selector
 */

const signed = ['char', 'short', 'int', 'long'];
const unsigned = signed.map((name) => `u${name}`);
const floats = ['float', 'double'];
const floatsAndHalf = ['half', ...floats];
const vectors = ['2', '3', '4', '8', '16'];
const writable = ['private', 'global', 'local', 'generic'];

/** @type {Record<string, string[]>} */
const sets = {
  signed,
  unsigned,
  floats,
  integers: [...signed, ...unsigned],
  numbers: [...signed, ...unsigned, ...floatsAndHalf],
  vectors,
  all: ['', ...vectors],
  each: ['', ...vectors],
  writable,
  readable: [...writable, 'constant'],
  shared: ['global', 'local', 'generic'],
  '""': [''],
};

/** @type {Record<string, Record<string, string>>} */
const floatFacts = {
  half: { MIN: '0x1p-14h', MAX: '0x1.ffcp15h', FRACTION: '10' },
  float: { MIN: 'FLT_MIN', MAX: 'FLT_MAX', FRACTION: '23', BIAS: '127', SIGN: '0x80000000U', INFINITY: '0x7f800000U' },
  double: {
    MIN: 'DBL_MIN',
    MAX: 'DBL_MAX',
    FRACTION: '52',
    BIAS: '1023',
    SIGN: '0x8000000000000000UL',
    INFINITY: '0x7ff0000000000000UL',
  },
};

/**
 * The place of a scalar's size among 8, 16, 32 and 64 bits.
 * @param {string} scalar
 */
function sizeRank(scalar) {
  return floatsAndHalf.includes(scalar) ? 1 + floatsAndHalf.indexOf(scalar) : signed.indexOf(scalar.replace(/^u/, ''));
}

/**
 * @param {string} scalar
 * @returns {Record<string, string>}
 */
function facts(scalar) {
  const isUnsigned = unsigned.includes(scalar);
  const limit = scalar.toUpperCase().replace('SHORT', 'SHRT');
  return {
    BITS: String(8 << sizeRank(scalar)),
    SIGNED: isUnsigned ? '0' : '1',
    FLOAT: floatsAndHalf.includes(scalar) ? '1' : '0',
    MIN: isUnsigned ? '0' : `${limit}_MIN`,
    MAX: `${limit}_MAX`,
    ...floatFacts[scalar],
  };
}

/** The placeholders of one run of `@` lines. */
export class Scope {
  /** @type {Map<string, Selector>} */
  #letters = new Map();
  laneByLane = false;

  /** @param {string[]} declarations such as `T: floats` */
  constructor(declarations) {
    this.declarations = declarations;
    for (const declaration of ['N: ""', ...declarations]) {
      const [names = '', list = ''] = declaration.split(/:(.*)/s).map((part) => part.trim());
      if (names === 'N') this.laneByLane = list === 'each';
      const rows = list.split(/\s+/).flatMap((word) => sets[word] ?? [word.replaceAll('""', '')]);
      names.split(',').forEach((letter, column) => {
        this.#letters.set(letter, { variable: names, words: rows.map((row) => row.split(',')[column] ?? '') });
      });
    }
  }

  /** @param {string} declaration */
  with(declaration) {
    return new Scope([...this.declarations, declaration]);
  }

  /**
   * @param {string} letter
   * @param {(word: string) => string | undefined} derive
   * @returns {Selector}
   */
  select(letter, derive = (word) => word) {
    const selector = this.#letters.get(letter);
    if (!selector) throw new Error(`${letter} is not declared`);
    return { variable: selector.variable, words: selector.words.map((word) => derive(word) ?? '') };
  }

  /**
   * @param {string} placeholder
   * @returns {Selector[]}
   */
  expand(placeholder) {
    const [type = '', fact] = placeholder.split('_');
    if (fact) return [this.select(type, (scalar) => facts(scalar)[fact])];
    const lanes = this.select('N');
    switch (placeholder) {
      case 'LANES':
        return [this.select('N', (word) => word || '1')];
      case 'T':
      case 'D':
        return [this.select(placeholder), lanes];
      case 'S':
        return [this.select('T')];
      case 'E':
        return [this.select('D')];
      case 'I':
        return [this.select('T', (scalar) => signed[sizeRank(scalar)]), lanes];
      case 'U':
        return [this.select('T', (scalar) => unsigned[sizeRank(scalar)]), lanes];
      case 'W':
        return [
          this.select('T', (scalar) => (signed.includes(scalar) ? signed : unsigned)[sizeRank(scalar) + 1]),
          lanes,
        ];
      default:
        return [this.select(placeholder)];
    }
  }
}
