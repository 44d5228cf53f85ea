// What runs.cl and radix.cl share.
#define JOINED(a, b) a##b
#define JOIN(a, b) JOINED(a, b)

// ORDER(x): the bits of a number, as an unsigned KEY that compares as the number does. -0 comes before 0.
#ifdef BITS
#define SIGN ((KEY)1 << (BITS - 1))
#define ALL (SIGN | (SIGN - 1))
#if defined INFINITE
#define ORDER(x) ((x) ^ (SIGN | (-((x) >> (BITS - 1)) & ALL)))
#define NAN_LAST(x, key) (((x) & ~SIGN) > (KEY)INFINITE ? ALL : (key))
#else
#define ORDER(x) ((x) ^ (SIGNED ? SIGN : 0))
#define NAN_LAST(x, key) (key)
#endif
#endif
