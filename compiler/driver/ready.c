/* The ready part of a binary: an executable's interface, and generic code for each kernel. Only the very compiler
 * that wrote a section reads it, so everything after its first two fields is free to change. */
#include <string.h>

#include "compiler/driver/driver.h"

/* A hash of the compiler's sources, from driver.cmake. */
extern const char wcl_compiler_identity[];

/* Keeps sums of sizes and offsets far from overflow. */
enum { LARGEST = 1 << 30 };

uint32_t ready_target_bit(const WclTarget *target) {
  bool is_wasm = target->back_end == WCL_WASM;
  bool variant = is_wasm ? target->has_relaxed_simd : target->embedded_profile;
  return 1U << (target->is_lp64 << 3 | is_wasm << 2 | variant << 1 | target->has_fma);
}

static const char *code_name(Codec *codec, const char *name) {
  name = codec_text(codec, name);
  codec_require(codec, name);
  return name;
}

static bool code_flag(Codec *codec, bool flag) { return codec_at_most(codec, flag, 1); }

static void code_argument(Codec *codec, WclArgument *argument, uint32_t block_size) {
  argument->name = code_name(codec, argument->name);
  argument->type_name = code_name(codec, argument->type_name);
  argument->layout = codec_text(codec, argument->layout);
  argument->kind = codec_at_most(codec, argument->kind, WCL_ARGUMENT_SAMPLER);
  argument->space = codec_at_most(codec, argument->space, WCL_LOCAL);
  argument->image_kind = codec_at_most(codec, argument->image_kind, WCL_IMAGE_3D);
  argument->access = codec_at_most(codec, argument->access, WCL_READ_WRITE);
  argument->is_const = code_flag(codec, argument->is_const);
  argument->is_restrict = code_flag(codec, argument->is_restrict);
  argument->is_volatile = code_flag(codec, argument->is_volatile);
  argument->size = codec_at_most(codec, argument->size, LARGEST);
  argument->align = codec_at_most(codec, argument->align, LARGEST);
  argument->offset = codec_at_most(codec, argument->offset, LARGEST);
  bool is_value = argument->kind == WCL_ARGUMENT_VALUE || argument->kind == WCL_ARGUMENT_AGGREGATE;
  uint32_t size = is_value ? argument->size : argument->kind == WCL_ARGUMENT_IMAGE ? sizeof(WclImage) : 4;
  codec_require(codec, argument->offset + size <= block_size);
}

static void code_slot(Codec *codec, WclSlot *slot, const WclKernel *kernel) {
  slot->offset = codec_at_most(codec, slot->offset, kernel->block_size - 4);
  slot->space = codec_at_most(codec, slot->space, WCL_LOCAL);
  slot->argument = (int32_t)codec_at_most(codec, (uint32_t)(slot->argument + 1), kernel->argument_count) - 1;
  slot->reads = code_flag(codec, slot->reads);
  slot->writes = code_flag(codec, slot->writes);
}

static void code_kernel(Codec *codec, WclKernel *kernel) {
  kernel->name = code_name(codec, kernel->name);
  kernel->attributes = codec_text(codec, kernel->attributes);
  for (int i = 0; i < 3; i++) kernel->required_size[i] = codec_word(codec, kernel->required_size[i]);
  kernel->needs_uniform_groups = code_flag(codec, kernel->needs_uniform_groups);
  kernel->has_argument_info = code_flag(codec, kernel->has_argument_info);
  kernel->has_barrier = code_flag(codec, kernel->has_barrier);
  kernel->sub_group_size = codec_word(codec, kernel->sub_group_size);
  codec_require(codec, kernel->sub_group_size > 0);
  kernel->requires_sub_group_size = code_flag(codec, kernel->requires_sub_group_size);
  kernel->required_sub_groups = codec_word(codec, kernel->required_sub_groups);
  kernel->uses_sub_groups = code_flag(codec, kernel->uses_sub_groups);
  kernel->sees_groups = code_flag(codec, kernel->sees_groups);
  kernel->writes_through_unknown = code_flag(codec, kernel->writes_through_unknown);
  kernel->narrow_arguments = codec_word(codec, kernel->narrow_arguments);
  kernel->pitches = codec_word(codec, kernel->pitches);
  kernel->local_size = codec_word(codec, kernel->local_size);
  kernel->private_size = codec_word(codec, kernel->private_size);
  kernel->block_size = codec_at_most(codec, kernel->block_size, LARGEST);
  codec_require(codec, kernel->block_size >= WCL_BLOCK_FIRST_ARGUMENT);
  kernel->arguments = codec_array(codec, kernel->arguments, &kernel->argument_count, sizeof(WclArgument));
  for (uint32_t i = 0; i < kernel->argument_count; i++) code_argument(codec, &kernel->arguments[i], kernel->block_size);
  kernel->slots = codec_array(codec, kernel->slots, &kernel->slot_count, sizeof(WclSlot));
  for (uint32_t i = 0; i < kernel->slot_count; i++) code_slot(codec, &kernel->slots[i], kernel);
}

static void code_segment(Codec *codec, WclSegment *segment) {
  segment->size = codec_at_most(codec, segment->size, LARGEST);
  segment->align = codec_at_most(codec, segment->align, LARGEST);
  Bytes bytes = codec_bytes(codec, (Bytes){segment->bytes, segment->size});
  codec_require(codec, !bytes.start || bytes.size == segment->size);
  segment->bytes = bytes.start;
  WclRelocation *relocations =
      codec_array(codec, segment->relocations, &segment->relocation_count, sizeof *relocations);
  for (uint32_t i = 0; i < segment->relocation_count; i++) {
    relocations[i].offset = codec_at_most(codec, relocations[i].offset, LARGEST);
    relocations[i].target = codec_at_most(codec, relocations[i].target, WCL_SEGMENT_COUNT - 1);
    codec_require(codec, relocations[i].offset + 4 <= segment->size);
  }
  segment->relocations = relocations;
}

static void code_symbol(Codec *codec, WclSymbol *symbol, uint32_t segment_size) {
  symbol->name = code_name(codec, symbol->name);
  codec_require(codec, symbol->name);
  symbol->offset = codec_at_most(codec, symbol->offset, segment_size);
  symbol->size = codec_at_most(codec, symbol->size, segment_size - symbol->offset);
  symbol->is_function = code_flag(codec, symbol->is_function);
}

static Interface code_interface(Codec *codec, Interface interface) {
  interface.kernels = codec_array(codec, interface.kernels, &interface.kernel_count, sizeof(WclKernel));
  for (uint32_t i = 0; i < interface.kernel_count; i++) code_kernel(codec, &interface.kernels[i]);
  interface.types = code_name(codec, interface.types);
  for (uint32_t i = 0; i < WCL_SEGMENT_COUNT; i++) code_segment(codec, &interface.segments[i]);
  interface.symbols = codec_array(codec, interface.symbols, &interface.symbol_count, sizeof(WclSymbol));
  for (uint32_t i = 0; i < interface.symbol_count; i++)
    code_symbol(codec, &interface.symbols[i], interface.segments[WCL_SEGMENT_GLOBAL].size);
  return interface;
}

bool same_interface(Compilation *c, const Interface *a, const Interface *b) {
  Buffer first = {.c = c}, second = {.c = c};
  Codec first_codec = codec_writer(&first), second_codec = codec_writer(&second);
  code_interface(&first_codec, *a);
  code_interface(&second_codec, *b);
  return first.length == second.length && !memcmp(first.bytes, second.bytes, first.length);
}

static void code_ready_kernel(Codec *codec, ReadyKernel *kernel) {
  WgslShader *shader = &kernel->shader;
  kernel->code = codec_bytes(codec, kernel->code);
  shader->text = (char *)kernel->code.start;
  shader->binding_count = codec_at_most(codec, shader->binding_count, WGSL_MAX_BINDINGS);
  shader->writable_bindings = codec_word(codec, shader->writable_bindings);
  shader->scratch_per_group = codec_word(codec, shader->scratch_per_group);
  shader->uses_addresses = code_flag(codec, shader->uses_addresses);
}

void write_ready_code(Buffer *out, WclProgram *program, ReadyKernel *kernels) {
  Codec codec = codec_writer(out);
  code_interface(&codec, program->interface);
  for (uint32_t i = 0; i < program->interface.kernel_count; i++) code_ready_kernel(&codec, &kernels[i]);
}

void write_ready_section(Buffer *out, uint32_t targets, Bytes code) {
  Buffer contents = {.c = out->c};
  Codec codec = codec_writer(&contents);
  codec_text(&codec, wcl_compiler_identity);
  codec_word(&codec, targets);
  buffer_append(&contents, code.start, code.size);
  write_section(out, "REDY", buffer_bytes(&contents));
}

bool adopt_ready_code(Compilation *c, WclProgram *program) {
  if (program->target.checks_all || program->target.profiles_all) return false;
  Codec sections = codec_reader(c, program->other_sections), codec;
  sections.arena = &program->c.arena;
  while (next_section(&sections, "REDY", &codec)) {
    if (strcmp(code_name(&codec, NULL), wcl_compiler_identity) != 0) continue;
    if (!(codec_word(&codec, 0) & ready_target_bit(&program->target))) continue;
    program->interface = code_interface(&codec, (Interface){0});
    program->ready = NEW_ARRAY(&program->c, ReadyKernel, program->interface.kernel_count);
    for (uint32_t i = 0; i < program->interface.kernel_count; i++) code_ready_kernel(&codec, &program->ready[i]);
    return true;
  }
  return false;
}
