#include "tools/fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  WclTarget target = target_for(size);
  WclHeader header = {"self.h", (const char *)bytes, size};
  WclInput input = {.bytes = bytes,
                    .length = size,
                    .options = size & 4 ? "-wasmcl-validate -cl-std=CL3.0" : "-wasmcl-validate",
                    .headers = &header,
                    .header_count = 1};
  exercise(&target, wcl_build(&target, &input));
  return 0;
}
