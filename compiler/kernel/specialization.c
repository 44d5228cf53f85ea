#include "compiler/kernel/specialization.h"

#include <string.h>

static bool has_format(const WclArgument *argument) {
  return argument->kind == WCL_ARGUMENT_IMAGE || argument->kind == WCL_ARGUMENT_SAMPLER;
}

static uint32_t format_of(const WclArgument *argument, const uint8_t *arguments) {
  WclImage image;
  uint32_t sampler;
  if (argument->kind == WCL_ARGUMENT_SAMPLER) {
    memcpy(&sampler, arguments + argument->offset, sizeof sampler);
    return sampler;
  }
  memcpy(&image, arguments + argument->offset, sizeof image);
  return image.channel_order << 16 | image.channel_type;
}

Specialization specialize_for(const WclKernel *kernel, const uint32_t local_size[3], const uint32_t global_size[3],
                              const uint32_t *global_offset, const uint8_t *arguments) {
  Specialization known = {
      .uniform_groups = true, .zero_offset = global_offset != NULL, .small_range = global_offset != NULL};
  for (uint32_t d = 0; d < 3; d++) {
    known.local_size[d] = local_size[d];
    known.uniform_groups &= global_size[d] % local_size[d] == 0;
    if (global_offset && global_offset[d]) known.zero_offset = false;
    if (global_offset && (uint64_t)global_offset[d] + global_size[d] > SMALL_RANGE) known.small_range = false;
  }
  for (uint32_t i = 0; arguments && i < kernel->argument_count && known.format_count < MAX_SPECIALIZED_ARGUMENTS; i++)
    if (has_format(&kernel->arguments[i]))
      known.formats[known.format_count++] = format_of(&kernel->arguments[i], arguments);
  return known;
}

bool specialized_word(const Specialization *known, const WclKernel *kernel, uint32_t offset, uint32_t *word) {
  for (uint32_t i = 0, seen = 0; seen < known->format_count; i++) {
    const WclArgument *argument = &kernel->arguments[i];
    if (!has_format(argument)) continue;
    uint32_t field = offset - argument->offset, format = known->formats[seen++];
    bool is_order = field == offsetof(WclImage, channel_order), is_type = field == offsetof(WclImage, channel_type);
    *word = is_order ? format >> 16 : is_type ? format & 0xffff : format;
    if (argument->kind == WCL_ARGUMENT_SAMPLER ? !field : is_order || is_type) return true;
  }
  return false;
}
