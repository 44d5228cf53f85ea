#include "devices/wasm-threads/engine.h"

/* Squares the number just above 1 and takes away the rounded product, in f32 and in f64. Something is left only when
 * the multiply-add is fused. */
// clang-format off
static const uint8_t fma_probe[] = {
    0, 'a', 's', 'm', 1, 0, 0, 0,
    1, 5, 1, 0x60, 0, 1, 0x7f,                          /* type: () -> i32 */
    3, 2, 1, 0,                                         /* function */
    7, 7, 1, 3, 'r', 'u', 'n', 0, 0,                    /* export */
    10, 69, 1, 67, 0,                                   /* code */
    0x43, 1, 0, 0x80, 0x3f, 0xfd, 0x13,                 /* f32.const, f32x4.splat */
    0x43, 1, 0, 0x80, 0x3f, 0xfd, 0x13,
    0x43, 2, 0, 0x80, 0xbf, 0xfd, 0x13,
    0xfd, 0x85, 2, 0xfd, 0x53,                          /* f32x4.relaxed_madd, v128.any_true */
    0x44, 1, 0, 0, 0, 0, 0, 0xf0, 0x3f, 0xfd, 0x14,     /* f64.const, f64x2.splat */
    0x44, 1, 0, 0, 0, 0, 0, 0xf0, 0x3f, 0xfd, 0x14,
    0x44, 2, 0, 0, 0, 0, 0, 0xf0, 0xbf, 0xfd, 0x14,
    0xfd, 0x87, 2, 0xfd, 0x53,                          /* f64x2.relaxed_madd, v128.any_true */
    0x71, 0x0b,                                         /* i32.and, end */
};
// clang-format on

uint32_t engine_new_id(void) {
  static _Atomic uint32_t next;
  return ++next;
}

void engine_probe(WclTarget *target) {
  uint32_t id = engine_new_id();
  target->has_relaxed_simd = wcl_engine_select(id, engine_address(&id), engine_address(fma_probe), sizeof fma_probe);
  target->has_fma = target->has_relaxed_simd && (uint32_t)wcl_engine_run(0, 0, 0, 0, 0, 0) == 1;
}
