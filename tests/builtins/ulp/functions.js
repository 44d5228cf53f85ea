// The math functions, with the limits of the OpenCL C specification's full profile. On halves none may be
// off by more than 1 ULP, which is stricter.

const ROUNDED = 0.5;

/**
 * `call` may use the arguments x, y, z and n (y as an int), and the variables t and k for a second result.
 * `reference` names an entry of references.c, and `domain` bounds the arguments that the limit holds for.
 */
function define(names, parameters, limit, extra = {}) {
  return names.split(' ').map((name) => ({
    name,
    call: `${name}(${parameters})`,
    reference: name.replace(/^half_/, ''),
    limits: typeof limit === 'number' ? { half: Math.min(limit, 1), float: limit, double: limit } : limit,
    ...extra,
  }));
}

const variant = (name, call, reference, limit, extra) => define(name, '', limit, { call, reference, ...extra });
const HALF = { float: 8192 };

export const FUNCTIONS = [
  define('cbrt rsqrt log1p', 'x', 2),
  define('exp exp2 exp10 expm1 log log2 log10', 'x', 3),
  define('acos acosh asin asinh cos cosh cospi sin sinh sinpi', 'x', 4),
  define('acospi asinpi atan atanh atanpi tan tanh', 'x', 5),
  define('tanpi', 'x', 6),
  define('erf erfc tgamma', 'x', 16),
  define('sqrt', 'x', { half: ROUNDED, float: 3, double: ROUNDED }),
  define('ceil fabs floor logb rint round trunc', 'x', 0),
  define('hypot', 'x, y', 4),
  define('atan2 atan2pi', 'x, y', 6),
  define('pow powr', 'x, y', 16),
  define('pown rootn', 'x, n', 16),
  define('fmax fmin fmod maxmag minmag nextafter remainder', 'x, y', 0),
  define('copysign', 'x, y', 0, { domain: (x, y) => !Number.isNaN(y) }),
  define('fdim', 'x, y', ROUNDED),
  define('ldexp', 'x, n', ROUNDED),
  define('fma', 'x, y, z', { half: ROUNDED, float: 0, double: 0 }),
  define('sincos', 'x, &t', 4, { reference: 'sin' }),
  define('fract', 'x, &t', ROUNDED),
  define('modf', 'x, &t', 0),
  define('frexp', 'x, &k', 0),
  define('remquo', 'x, y, &k', 0, { reference: 'remainder' }),
  define('ilogb', 'x', 0, { isInteger: true }),
  // The specification sets no limit. This one is ours, and leaves out the zeros among the negative numbers.
  define('lgamma', 'x', 16, { domain: (x) => !(x < -1.5 && x > -24) }),
  variant('divide', 'x / y', 'divide', { half: ROUNDED, float: 2.5, double: ROUNDED }),
  variant('sincos.cosine', '(sincos(x, &t), t)', 'cos', 4),
  variant('fract.whole', '(fract(x, &t), t)', 'floor', 0),
  variant('modf.whole', '(modf(x, &t), t)', 'trunc', 0),
  variant('frexp.exponent', '(frexp(x, &k), k)', 'exponent', 0),
  variant('remquo.quotient', '(remquo(x, y, &k), k)', 'quotient', 0),
  variant('lgamma_r.sign', '(lgamma_r(x, &k), k)', 'gamma_sign', 0),
  define('half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt half_sqrt', 'x', HALF),
  define('half_cos half_sin half_tan', 'x', HALF, { domain: (x) => Math.abs(x) <= 2 ** 16 }),
  define('half_divide half_powr', 'x, y', HALF),
]
  .flat()
  .sort((a, b) => a.name.localeCompare(b.name));
