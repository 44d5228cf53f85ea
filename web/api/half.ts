// Numbers of 16 bits, for engines without Float16Array.

export function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const finite = exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  const magnitude = exponent < 31 ? finite : fraction ? NaN : Infinity;
  return bits & 0x8000 ? -magnitude : magnitude;
}

/** Rounds to the nearest, and ties to even. */
export function toHalf(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const magnitude = Math.min(Math.abs(value), 2 ** 16);
  const exponent = Math.max(31 - Math.clz32(magnitude * 2 ** 14), 0);
  // Adding 2^52 leaves no room for a fraction. A carry out of the 10 bits belongs in the exponent.
  const units = magnitude * 2 ** (24 - exponent) + 2 ** 52 - 2 ** 52;
  return (value < 0 || Object.is(value, -0) ? 0x8000 : 0) | ((exponent << 10) + units);
}
