// The heart of ML-KEM: takes polynomials modulo 3329 through the number-theoretic transform, and multiplies each by a
// key that is transformed already. A work-group has one polynomial, and a work-item one butterfly.
#define N 256
#define Q 3329
#define Q_INVERSE 62209u

typedef short int16_t;
typedef int int32_t;

// a * b / 2^16 modulo Q.
static inline int16_t mul_mod(int16_t a, int16_t b) {
  int32_t product = (int32_t)a * b;
  int16_t m = as_short((ushort)((uint)product * Q_INVERSE));
  return (product - (int32_t)m * Q) >> 16;
}

static inline int16_t canonical(int16_t a) {
  int16_t r = a % Q;
  return r + ((r >> 15) & Q);
}

__kernel void transform_multiply(__global const int16_t *polys, __global const short2 *key,
                                 __global const int16_t *roots, __global short2 *products) {
  __local int16_t coeffs[N];
  const unsigned t = get_local_id(0);
  const unsigned base = get_group_id(0) * N;

  coeffs[t] = polys[base + t];
  coeffs[t + N / 2] = polys[base + t + N / 2];
  barrier(CLK_LOCAL_MEM_FENCE);

  for (unsigned span = N / 2, blocks = 1; span >= 2; span >>= 1, blocks <<= 1) {
    unsigned block = t / span;
    unsigned j = 2 * span * block + t % span;
    int16_t twisted = mul_mod(roots[blocks + block], coeffs[j + span]);
    coeffs[j + span] = coeffs[j] - twisted;
    coeffs[j] += twisted;
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  int16_t root = roots[N / 4 + t / 2];
  if (t & 1) root = -root;
  int16_t a0 = coeffs[2 * t], a1 = coeffs[2 * t + 1];
  short2 k = key[t], r;
  r.x = canonical(mul_mod(a0, k.x) + mul_mod(mul_mod(a1, k.y), root));
  r.y = canonical(mul_mod(a0, k.y) + mul_mod(a1, k.x));
  products[get_global_id(0)] = r;
}
