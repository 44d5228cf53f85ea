/** A seeded source of numbers. */
export class Random {
  constructor(seed) {
    this.state = seed;
  }

  word() {
    this.state = (this.state + 0x9e3779b9) | 0;
    const mixed = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    const again = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return (again ^ (again >>> 16)) >>> 0;
  }

  between(low, high) {
    return low + (high - low) * ((this.word() + this.word() / 2 ** 32) / 2 ** 32);
  }

  /** From `low` to `high`, both included. */
  integer(low, high) {
    return low + (this.word() % (high - low + 1));
  }

  pick(items) {
    return items[this.word() % items.length];
  }

  sign() {
    return this.word() & 1 ? -1 : 1;
  }

  /** A typed array of random bits. */
  bits(Type, length) {
    const words = Uint32Array.from({ length: Math.ceil((length * Type.BYTES_PER_ELEMENT) / 4) }, () => this.word());
    return new Type(words.buffer, 0, length);
  }
}
