#include "tools/fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  WclTarget target = target_for(size / 4);
  char reason[200];
  if (wcl_check_spirv(bytes, size, reason, sizeof reason)) wcl_spirv_constant_size(bytes, size, 1);
  WclSpecializationConstant constant = {.id = 1, .size = 4, .bits = 3};
  WclInput input = {.bytes = bytes,
                    .length = size,
                    .is_spirv = true,
                    .options = "-wasmcl-validate",
                    .constants = &constant,
                    .constant_count = 1};
  exercise(&target, wcl_build(&target, &input));
  return 0;
}
