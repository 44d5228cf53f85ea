// Programs of piglit's that a right implementation can fail. Both lists may only shrink.

/** `devices` limits an entry to those. */
export const EXPECTED_FAILURES = {
  'tests/cl/program/build/include-directories.cl': { reason: "Debian's package lacks the header that it includes" },
  'tests/cl/program/execute/amdgcn-f32-inline-immediates.cl': {
    reason: 'it expects -cl-denorms-are-zero to flush, which the specification only permits',
    devices: ['cpu'],
  },
};

/**
 * Piglit's own runner accepts any result where it expects an infinity or NaN, so these programs' expectations of that
 * kind have gone unnoticed although they contradict the specification: fmod(3, infinity) is 3, for one. Ours checks
 * them in every other program.
 */
export const WRONG_ABOUT_NON_FINITE =
  /builtin-float-(copysign|fmod|lgamma|lgamma_r|pow|tgamma)-1|execute\/fdiv-modifiers-f(32|64)\.cl/;
