/** Seeded choices. */
export class Dice {
  constructor(seed) {
    this.state = BigInt(seed);
  }

  /** 64 bits from SplitMix64. */
  bits() {
    const wrap = (number) => BigInt.asUintN(64, number);
    let mixed = (this.state = wrap(this.state + 0x9e3779b97f4a7c15n));
    mixed = wrap((mixed ^ (mixed >> 30n)) * 0xbf58476d1ce4e5b9n);
    mixed = wrap((mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn);
    return mixed ^ (mixed >> 31n);
  }

  below(count) {
    return Number(this.bits() % BigInt(count));
  }

  chance(percent) {
    return this.below(100) < percent;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  /** Calls one of the `[weight, function]` pairs. A weight may be false. */
  call(choices) {
    let rest = this.below(choices.reduce((sum, [weight]) => sum + Number(weight), 0));
    return choices.find(([weight]) => (rest -= Number(weight)) < 0)[1]();
  }

  times(count, make) {
    return Array.from({ length: count }, (_, index) => make(index));
  }
}
