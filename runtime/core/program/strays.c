#include "runtime/core/program/strays.h"

#include "runtime/core/platform/context.h"
#include "runtime/core/program/compiled.h"

#include <stdlib.h>

void report_stray_store(DeviceProgram *program, uint32_t kernel_index, uint32_t stray) {
  Compiled *compiled = CONTAINER_OF(program, Compiled, code);
  monitor_lock();
  if (!compiled->has_strayed) compiled->has_strayed = calloc(wcl_kernel_count(program->program), sizeof(bool));
  if (compiled->has_strayed && !compiled->has_strayed[kernel_index]) {
    compiled->has_strayed[kernel_index] = true;
    char sentence[SENTENCE_SIZE];
    wcl_describe_stray_store(wcl_kernel(program->program, kernel_index), stray, sentence, sizeof sentence);
    report_warning(compiled->object.context, sentence);
  }
  monitor_leave();
}
