/* What a target can do, or does cheaply. Passes ask this, and never which back end they work for. */
#ifndef WCL_IR_TRAITS_H
#define WCL_IR_TRAITS_H

#include "compiler/ir/ir.h"

typedef struct TargetTraits {
  /* An access adds a constant for free, and the terms of an address may be regrouped. */
  bool has_flat_addresses;
  /* A shift is cheaper than a product, and converting a signed integer than converting an unsigned one. */
  bool prefers_shifts, prefers_signed_conversions;
  /* Division and square roots of floats are correctly rounded. */
  bool rounds_division;
  bool has_hardware_doubles, divides_64_bits;
  /* A driver compiles the code again: it unrolls loops itself, takes long over large code, and has real barriers. */
  bool has_shader_compiler;
  /* A work-item can fail the launch at any point, as IR_PROBE does. */
  bool can_trap;
  /* It has IR_COUNT, and room in local memory for the records that find races. */
  bool can_count, can_shadow_local_memory;
  /* For a kernel that requires none. */
  uint8_t sub_group_size;
} TargetTraits;

static inline const TargetTraits *traits_of(const IrModule *module) {
  static const TargetTraits traits[] = {[WCL_WASM] = {.has_flat_addresses = true,
                                                      .prefers_shifts = true,
                                                      .prefers_signed_conversions = true,
                                                      .rounds_division = true,
                                                      .has_hardware_doubles = true,
                                                      .divides_64_bits = true,
                                                      .can_trap = true,
                                                      .can_count = true,
                                                      .can_shadow_local_memory = true,
                                                      .sub_group_size = 16},
                                        [WCL_WGSL] = {.has_shader_compiler = true, .sub_group_size = 32}};
  return &traits[module->target.back_end];
}

#endif
