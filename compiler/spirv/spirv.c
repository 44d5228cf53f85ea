#include "compiler/spirv/spirv.h"

#include <stdio.h>

static const char refusal[] = "this build cannot read SPIR-V";

void spirv_read(IrModule *module, const WclInput *input, const Options *options) {
  (void)input, (void)options;
  compilation_fail(module->c, "%s", refusal);
}

bool wcl_check_spirv(const void *bytes, size_t size, char *reason, size_t reason_size) {
  (void)bytes, (void)size;
  (void)snprintf(reason, reason_size, "%s", refusal);
  return false;
}

uint32_t wcl_spirv_constant_size(const void *bytes, size_t size, uint32_t id) {
  (void)bytes, (void)size, (void)id;
  return 0;
}
