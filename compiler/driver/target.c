/* The extensions and optional features of the language on each device. */
#include "compiler/compiler.h"

#define COMMON_EXTENSIONS                                                                                             \
  "cl_ext_float_atomics", "cl_khr_3d_image_writes", "cl_khr_byte_addressable_store", "cl_khr_extended_bit_ops",       \
      "cl_khr_fp16", "cl_khr_fp64", "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",       \
      "cl_khr_il_program", "cl_khr_integer_dot_product", "cl_khr_local_int32_base_atomics",                           \
      "cl_khr_local_int32_extended_atomics", "cl_khr_subgroup_ballot", "cl_khr_subgroup_clustered_reduce",            \
      "cl_khr_subgroup_extended_types", "cl_khr_subgroup_non_uniform_arithmetic", "cl_khr_subgroup_non_uniform_vote", \
      "cl_khr_subgroup_rotate", "cl_khr_subgroup_shuffle", "cl_khr_subgroup_shuffle_relative",                        \
      "cl_intel_required_subgroup_size", "cl_intel_subgroups"

const char *const *wcl_extensions(const WclTarget *target) {
  static const char *const cpu[] = {COMMON_EXTENSIONS, "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics",
                                    NULL};
  static const char *const embedded_gpu[] = {"cles_khr_int64", COMMON_EXTENSIONS, NULL};
  return target->back_end == WCL_WASM ? cpu : embedded_gpu + !target->embedded_profile;
}

const char *const *wcl_features(const WclTarget *target) {
  /* WGSL's atomics are relaxed, and have 32 bits. */
  enum { CPU_ONLY = 7 };
  static const char *const features[] = {"__opencl_c_atomic_order_acq_rel",
                                         "__opencl_c_atomic_order_seq_cst",
                                         "__opencl_c_atomic_scope_all_devices",
                                         "__opencl_c_ext_fp64_global_atomic_add",
                                         "__opencl_c_ext_fp64_global_atomic_min_max",
                                         "__opencl_c_ext_fp64_local_atomic_add",
                                         "__opencl_c_ext_fp64_local_atomic_min_max",
                                         "__opencl_c_atomic_scope_device",
                                         "__opencl_c_3d_image_writes",
                                         "__opencl_c_ext_fp32_global_atomic_add",
                                         "__opencl_c_ext_fp32_global_atomic_min_max",
                                         "__opencl_c_ext_fp32_local_atomic_add",
                                         "__opencl_c_ext_fp32_local_atomic_min_max",
                                         "__opencl_c_fp64",
                                         "__opencl_c_generic_address_space",
                                         "__opencl_c_images",
                                         "__opencl_c_int64",
                                         "__opencl_c_integer_dot_product_input_4x8bit",
                                         "__opencl_c_integer_dot_product_input_4x8bit_packed",
                                         "__opencl_c_program_scope_global_variables",
                                         "__opencl_c_read_write_images",
                                         "__opencl_c_subgroups",
                                         "__opencl_c_work_group_collective_functions",
                                         NULL};
  return target->back_end == WCL_WASM ? features : features + CPU_ONLY;
}
