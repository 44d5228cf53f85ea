// Expressions with no side effect and one right value. Integers wrap by way of unsigned types, divisors are never 0
// or -1, and floats stay small whole numbers, so that neither fusing nor regrouping changes them.

const BITS = { char: 8, short: 16, int: 32, long: 64 };

export function integer(scalar, lanes = 1) {
  const signed = scalar.replace(/^u/, '');
  const suffix = lanes > 1 ? lanes : '';
  const bits = BITS[signed];
  return { scalar, lanes, bits, name: scalar + suffix, signed: signed + suffix, unsigned: `u${signed}${suffix}` };
}

export const UINT = integer('uint');

export class Expressions {
  /** `places` lists `{ text(), type, isReadOnly }` for what is in scope; `halves`, `floats` and `doubles` are names. */
  constructor(dice, scalars) {
    Object.assign(this, { dice, scalars, places: [], halves: [], floats: [], doubles: [], uniforms: ['a', 'group'] });
  }

  type(vectorPercent = 0) {
    const { dice } = this;
    return integer(dice.pick(this.scalars), dice.chance(vectorPercent) ? dice.pick([2, 2, 3, 4, 4, 4, 8, 16]) : 1);
  }

  literal({ scalar, bits }) {
    const { dice } = this;
    const power = 1n << BigInt(dice.below(bits));
    const number = dice.pick([BigInt(dice.below(4)), BigInt(dice.below(40)), power, power - 1n, -power, dice.bits()]);
    return `(${scalar})0x${BigInt.asUintN(bits, number).toString(16)}${bits === 64 ? 'ul' : 'u'}`;
  }

  /** The same for all work-items of a group. */
  uniform() {
    const { dice } = this;
    const leaf = () => (dice.chance(75) ? dice.pick(this.uniforms) : `in[${dice.below(64)}]`);
    return dice.chance(50) ? leaf() : `(${leaf()} ${dice.pick(['+', '^', '*', '>>'])} ${leaf()})`;
  }

  index(count, depth = 1) {
    if (this.dice.chance(45)) return String(this.dice.below(count));
    return `${this.dice.chance(30) ? this.uniform() : this.of(UINT, depth - 1)} % ${count}u`;
  }

  inputIndex(depth) {
    const { dice } = this;
    return dice.call([
      [4, () => `id + ${dice.below(9)}`],
      [2, () => `id * ${dice.pick([2, 3, 4])} + ${dice.below(4)}`],
      [1, () => `300 - id`],
      [2, () => `${this.uniform()} % 64u + id`],
      [3, () => this.index(1000, depth)],
    ]);
  }

  convert(text, from, to) {
    if (from.name === to.name) return text;
    if (this.dice.chance(15)) return `convert_${to.name}_sat(${text})`;
    return to.lanes > 1 ? `convert_${to.name}(${text})` : `(${to.name})${text}`;
  }

  swizzle(from, lanes) {
    return `s${this.dice.times(lanes, () => this.dice.below(from.lanes).toString(16)).join('')}`;
  }

  leaf(type, depth) {
    const { dice } = this;
    const spread = (text) => `(${type.name})((${type.scalar})${text})`;
    const place = () => {
      const { text, type: from } = dice.pick(depth < -1 ? this.places.slice(0, 3) : this.places);
      if (from.lanes === 1) return spread(text(depth));
      return this.convert(`${text(depth)}.${this.swizzle(from, type.lanes)}`, integer(from.scalar, type.lanes), type);
    };
    const loaded = () => {
      const elements = `((global const ${type.scalar} *)in)`;
      const index = this.inputIndex(depth);
      return type.lanes > 1 ? `vload${type.lanes}(${index}, ${elements})` : `${elements}[${index}]`;
    };
    return dice.call([
      [this.places.length && 12, place],
      [3, () => spread(this.literal(type))],
      [2, () => spread(dice.pick(['id', 'id', 'lid']))],
      [1, () => spread(this.uniform())],
      [depth >= 0 && 2, loaded],
      [depth >= 0 && 1, () => spread(`table[${this.index(8, depth)}]`)],
    ]);
  }

  arithmetic(type, operand) {
    const operator = this.dice.pick(['+', '+', '-', '*', '&', '|', '^', '^', '<<']);
    if (type.lanes > 1)
      return `as_${type.name}(as_${type.unsigned}(${operand()}) ${operator} as_${type.unsigned}(${operand()}))`;
    const wide = type.bits === 64 ? 'ulong' : 'uint';
    return `(${type.name})((${wide})${operand()} ${operator} (${wide})${operand()})`;
  }

  division(type, operand) {
    const { dice } = this;
    const all = (number) => `(${type.name})((${type.scalar})${number})`;
    const divisor = dice.call([
      [2, () => all(dice.pick([1, 2, 3, 5, 7, 8, 10, 16, 100, -2, -3, -8, -128]))],
      [1, () => all(`(${this.literal(type)} & ~3 | 2)`)],
      [2, () => `(${operand()} & ${all(-4)} | ${all(2)})`],
    ]);
    return `(${type.name})(${operand()} ${dice.pick(['/', '%'])} ${divisor})`;
  }

  builtIn(type, operand) {
    const { dice } = this;
    const binary = ['min', 'max', 'add_sat', 'sub_sat', 'hadd', 'rhadd', 'mul_hi', 'rotate'];
    return dice.call([
      [8, () => `${dice.pick(binary)}(${operand()}, ${operand()})`],
      [2, () => `${dice.pick(['clz', 'popcount'])}(${operand()})`],
      [2, () => `${dice.pick(['bitselect', 'select'])}(${operand()}, ${operand()}, ${operand()})`],
    ]);
  }

  /** The bits of another type of the same size. */
  reinterpreted(type, depth) {
    const scalar = this.dice.pick(this.scalars);
    const lanes = (type.bits * type.lanes) / integer(scalar).bits;
    if (type.lanes === 3 || ![1, 2, 4, 8, 16].includes(lanes)) return this.leaf(type, depth);
    return `as_${type.name}(${this.of(integer(scalar, lanes), depth - 1)})`;
  }

  comparison(type, depth) {
    return `(${this.of(type, depth)} ${this.dice.pick(['<', '<=', '>', '>=', '==', '!='])} ${this.of(type, depth)})`;
  }

  of(type, depth = 2) {
    const { dice } = this;
    if (depth <= 0) return this.leaf(type, depth);
    const operand = () => this.of(type, depth - 1 - dice.below(2));
    const { name, lanes } = type;
    const other = () => integer(dice.pick(this.scalars), lanes);
    const converted = (from) => this.convert(this.of(from, depth - 1), from, type);
    const lane = () => this.of(integer(type.scalar), depth - 2);
    return dice.call([
      [3, () => this.leaf(type, depth)],
      [12, () => this.arithmetic(type, operand)],
      [2, () => `(${name})(${operand()} >> ${dice.chance(60) ? dice.below(type.bits) : operand()})`],
      [1, () => `(${name})(~${operand()})`],
      [2, () => this.division(type, operand)],
      [3, () => this.builtIn(type, operand)],
      [3, () => converted(other())],
      [1, () => this.reinterpreted(type, depth)],
      [2, () => `(${name})(${this.condition(depth - 1)} ? ${operand()} : ${operand()})`],
      [lanes === 1, () => `(${name})${this.condition(depth - 1)}`],
      [lanes === 1 && this.floats.length && 2, () => `(${name})(int)${this.float(2, depth - 1)}`],
      [lanes === 1 && this.doubles.length && 1, () => `(${name})convert_int_sat(${this.double(depth - 1)} * 64)`],
      [lanes === 1 && this.halves.length && 3, () => `(${name})convert_int_sat(${this.half(depth - 1)} * 64)`],
      [lanes > 1 && 2, () => `as_${name}(${this.comparison(type, depth - 1)})`],
      [lanes > 1, () => `(${this.comparison(type, depth - 1)} ? ${operand()} : ${operand()})`],
      [lanes > 1 && lanes <= 4 && 3, () => `(${name})(${dice.times(lanes, lane).join(', ')})`],
    ]);
  }

  /** A whole number of at most 63 to the power of 2 ** `levels`. */
  float(levels, depth) {
    const { dice } = this;
    const operand = () => this.float(levels - 1, depth - 1);
    return dice.call([
      [3, () => dice.pick(this.floats)],
      [1, () => `${dice.below(64)}.0f`],
      [2, () => `(float)(${this.of(integer('int'), depth - 1)} % 64)`],
      [levels && 6, () => `(${operand()} ${dice.pick(['+', '-', '*'])} ${operand()})`],
      [levels && 2, () => `${dice.pick(['fmin', 'fmax'])}(${operand()}, ${operand()})`],
      [levels && 1, () => `${dice.pick(['floor', 'ceil', 'trunc', 'rint'])}(${operand()} * 0.25f)`],
      [levels && 1, () => `${dice.pick(['fabs', '-'])}(${operand()})`],
    ]);
  }

  /** Doubles round alike everywhere, so they may take any finite value. */
  double(depth) {
    const { dice } = this;
    const operand = () => this.double(depth - 1);
    return dice.call([
      [3, () => dice.pick(this.doubles)],
      [1, () => `${dice.below(50)}.${dice.below(100)}`],
      [1, () => `(double)${this.of(integer('short'), depth - 1)}`],
      [depth > 0 && 5, () => `(${operand()} ${dice.pick(['+', '-', '*'])} ${operand()})`],
      [depth > 0 && 1, () => `(${operand()} / (fabs(${operand()}) + 0.7))`],
    ]);
  }

  /** So do halves. An infinity or a NaN may come of them, but no variable keeps one. */
  half(depth) {
    const { dice } = this;
    const operand = () => this.half(depth - 1);
    return dice.call([
      [4, () => dice.pick(this.halves)],
      [1, () => `${dice.below(50)}.${dice.below(100)}h`],
      [1, () => `(half)${this.of(integer(dice.pick(['char', 'short'])), depth - 1)}`],
      [depth > 0 && 5, () => `(${operand()} ${dice.pick(['+', '-', '*'])} ${operand()})`],
      [depth > 0 && 1, () => `${dice.pick(['fabs', '-', 'floor'])}(${operand()})`],
      [depth > 0 && 1, () => `(${operand()} < ${operand()} ? ${operand()} : ${operand()})`],
      [depth > 0 && 1, () => `((half2)(${operand()}, ${operand()}) * 0.3h).${dice.pick(['x', 'y'])}`],
    ]);
  }

  condition(depth = 2) {
    const { dice } = this;
    const floatBound = () => `${dice.below(40)}.${dice.pick(['0', '3', '5f'])}`;
    const vector = () => integer(dice.pick(this.scalars), dice.pick([2, 3, 4]));
    return dice.call([
      [5, () => this.comparison(this.type(), depth - 1)],
      [4, () => `((${this.of(UINT, depth - 1)} >> ${dice.below(6)} & ${dice.pick([1, 1, 3])}) != 0)`],
      [2, () => `(${dice.pick(['id', 'lid'])} ${dice.pick(['<', '>=', '==', '!='])} ${dice.below(20)})`],
      [2, () => `(${this.uniform()} % 3u == 0)`],
      [this.floats.length && 1, () => `(${this.float(1, depth - 1)} ${dice.pick(['<', '>=', '>'])} ${floatBound()})`],
      [depth > 0, () => `${dice.pick(['any', 'all'])}(${this.comparison(vector(), 0)})`],
      [depth > 0 && 3, () => `(${this.condition(depth - 1)} ${dice.pick(['&&', '||'])} ${this.condition(depth - 1)})`],
      [depth > 0, () => `(!${this.condition(depth - 1)})`],
    ]);
  }
}
