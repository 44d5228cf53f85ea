/* Five of the cases in WebAssembly's own vector instructions, with the same data: what one thread can reach. */
#include "cases/cases.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>

static void morphology(const void *restrict in, void *restrict out, size_t n) {
  for (size_t y = 1; y < n - 1; y++) {
    for (size_t next = 1; next < n - 1; next += 16) {
      /* A row's last vector overlaps the one before it. */
      size_t at = y * n + (next + 16 < n ? next : n - 17);
      v128_t low = wasm_u8x16_splat(255), high = wasm_u8x16_splat(0);
      for (size_t row = 0; row < 3; row++) {
        const uint8_t *left = (const uint8_t *)in + at - n - 1 + row * n;
        v128_t a = wasm_v128_load(left), b = wasm_v128_load(left + 1), c = wasm_v128_load(left + 2);
        v128_t least = wasm_u8x16_min(wasm_u8x16_min(a, b), c), most = wasm_u8x16_max(wasm_u8x16_max(a, b), c);
        low = row ? wasm_u8x16_min(low, least) : least;
        high = row ? wasm_u8x16_max(high, most) : most;
      }
      wasm_v128_store((uint8_t *)out + at, wasm_i8x16_sub(high, low));
    }
  }
}

static void byte_stream(const void *restrict in, void *restrict out, size_t n) {
  const uint8_t *first = in, *second = first + n, *dark = second + n;
  const v128_t lift = wasm_u8x16_splat(STREAM_LIFT);
  for (size_t i = 0; i < n; i += 16) {
    v128_t mean = wasm_u8x16_avgr(wasm_v128_load(first + i), wasm_v128_load(second + i));
    v128_t signal = wasm_u8x16_sub_sat(mean, wasm_u8x16_shr(wasm_v128_load(dark + i), 2));
    wasm_v128_store((uint8_t *)out + i, wasm_u8x16_add_sat(signal, lift));
  }
}

static void chunk_mix(const void *restrict in, void *restrict out, size_t n) {
  const float *a = in, *b = a + n;
  const v128_t gain_a = wasm_f32x4_splat(MIX_GAIN_A), gain_b = wasm_f32x4_splat(MIX_GAIN_B);
  const v128_t low = wasm_f32x4_splat(-1), high = wasm_f32x4_splat(1);
  const v128_t slope = wasm_f32x4_splat(1.5F), half = wasm_f32x4_splat(0.5F);
  for (size_t i = 0; i < n; i += 4) {
    v128_t x =
        wasm_f32x4_add(wasm_f32x4_mul(gain_a, wasm_v128_load(a + i)), wasm_f32x4_mul(gain_b, wasm_v128_load(b + i)));
    x = wasm_f32x4_pmin(wasm_f32x4_pmax(x, low), high);
    v128_t gain = wasm_f32x4_sub(slope, wasm_f32x4_mul(wasm_f32x4_mul(half, x), x));
    wasm_v128_store((float *)out + i, wasm_f32x4_mul(x, gain));
  }
}

/* (a + b) / 255, rounded. */
static v128_t scaled_sum(v128_t a, v128_t b) {
  v128_t sum = wasm_i16x8_add(wasm_i16x8_add(a, b), wasm_i16x8_splat(128));
  return wasm_u16x8_shr(wasm_i16x8_add(sum, wasm_u16x8_shr(sum, 8)), 8);
}

static void vector_fade(const void *restrict in, void *restrict out, size_t n) {
  const uint8_t *from = in, *to = from + n, *mask = to + n;
  for (size_t i = 0; i < n; i += 16) {
    v128_t a = wasm_v128_load(to + i), b = wasm_v128_load(from + i);
    v128_t alpha = wasm_v128_load(mask + i), rest = wasm_v128_not(alpha);
    v128_t low = scaled_sum(wasm_u16x8_extmul_low_u8x16(a, alpha), wasm_u16x8_extmul_low_u8x16(b, rest));
    v128_t high = scaled_sum(wasm_u16x8_extmul_high_u8x16(a, alpha), wasm_u16x8_extmul_high_u8x16(b, rest));
    wasm_v128_store((uint8_t *)out + i, wasm_u8x16_narrow_i16x8(low, high));
  }
}

static v128_t eight_products(const int8_t *a, const int8_t *b) {
  return wasm_i32x4_dot_i16x8(wasm_i16x8_load8x8(a), wasm_i16x8_load8x8(b));
}

static int32_t dot_product(const int8_t *a, const int8_t *b) {
  v128_t sums = wasm_i32x4_splat(0);
  for (size_t k = 0; k < DENSE_LENGTH; k += 16)
    sums = wasm_i32x4_add(sums, wasm_i32x4_add(eight_products(a + k, b + k), eight_products(a + k + 8, b + k + 8)));
  sums = wasm_i32x4_add(sums, wasm_i32x4_shuffle(sums, sums, 2, 3, 0, 1));
  return wasm_i32x4_extract_lane(sums, 0) + wasm_i32x4_extract_lane(sums, 1);
}

static void byte_dot(const void *restrict in, void *restrict out, size_t n) {
  const int8_t *weights = in, *inputs = weights + n * DENSE_LENGTH;
  for (size_t row = 0; row < n; row++)
    for (size_t sample = 0; sample < DENSE_BATCH; sample++)
      ((int32_t *)out)[sample * n + row] = dot_product(weights + row * DENSE_LENGTH, inputs + sample * DENSE_LENGTH);
}

void measure_by_hand(Bench *b, const char *name) {
  size_t side = GREY_SIDE * b->side_scale, bytes = b->scale * STREAM_BYTES, rows = b->scale * DENSE_ROWS;
  size_t samples = b->scale * MIX_SAMPLES, signal_size = samples * sizeof(float);
  const Loop loops[] = {
      {"morphology", morphology, side, side * side, side * side, BYTES, 0},
      {"byte-stream", byte_stream, bytes, 3 * bytes, bytes, BYTES, 0},
      {"chunk-mix", chunk_mix, samples, 2 * signal_size, signal_size, FLOATS, -1},
      {"vector-fade", vector_fade, bytes, 3 * bytes, bytes, BYTES, 0},
      {"byte-dot", byte_dot, rows, (rows + DENSE_BATCH) * DENSE_LENGTH, rows * DENSE_BATCH * sizeof(int32_t), INTS, 0},
      {0},
  };
  measure_among(b, loops, name);
}
#else
void measure_by_hand(Bench *b, const char *name) {
  (void)b;
  (void)name;
  check(CL_INVALID_OPERATION, "running WebAssembly's vector instructions in a build without them");
}
#endif
