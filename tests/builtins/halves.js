// Numbers of 16 bits, in plain arithmetic.

export function halfValue(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const finite = (exponent ? 1024 + fraction : fraction) * 2 ** (Math.max(exponent, 1) - 25);
  return (bits >> 15 ? -1 : 1) * (exponent < 31 ? finite : fraction ? NaN : Infinity);
}

export const ALL_HALVES = Array.from({ length: 65536 }, (_, bits) => halfValue(bits));

/** The bits of the nearest half, found by bisection. */
export function halfBits(x) {
  if (Number.isNaN(x)) return 0x7e00;
  let below = 0;
  for (let step = 0x4000; step; step >>= 1)
    if (below + step < 0x7c00 && ALL_HALVES[below + step] <= Math.abs(x)) below += step;
  const tie = (ALL_HALVES[below] + Math.min(ALL_HALVES[below + 1], 65536)) / 2;
  const nearest = Math.abs(x) > tie || (Math.abs(x) === tie && below % 2) ? below + 1 : below;
  return x < 0 || Object.is(x, -0) ? 0x8000 + nearest : nearest;
}

export const nearestHalf = (x) => ALL_HALVES[halfBits(x)];
