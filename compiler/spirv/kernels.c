/* Entry points into kernels, with their arguments described for the runtime. */
#include <string.h>

#include "compiler/ir/kernel.h"
#include "compiler/spirv/reader.h"
#include "compiler/support/buffer.h"

/* A type of more parts than this gets no layout, which also bounds the depth. */
enum { MAX_LAYOUT_WEIGHT = 512 };

/* SPIR-V's integers have no sign, and its members no names. */
static void write_layout(const Reader *r, Buffer *out, const Type *type) {
  if (type->kind == TYPE_ARRAY) {
    buffer_text(out, "{\"element\":");
    write_layout(r, out, type->element);
    buffer_format(out, ",\"count\":%u", type->count);
  } else if (type->kind == TYPE_STRUCT) {
    buffer_text(out, "{\"fields\":[");
    for (uint32_t i = 0; i < type->count; i++) {
      buffer_format(out, "%s{\"name\":\"field%u\",\"offset\":%u,\"type\":", i ? "," : "", i, type->members[i].offset);
      write_layout(r, out, type->members[i].type);
      buffer_byte(out, '}');
    }
    buffer_text(out, "],\"union\":false");
  } else {
    const char *bits = type->size == 8 ? "long" : "int";
    const char *scalar =
        type->kind != TYPE_NUMBER ? bits : number_type_name(r, type->element ? type->element : type, true);
    buffer_format(out, "{\"scalar\":\"%s\",\"lanes\":%u,\"signless\":true", scalar, type->ir.lanes);
  }
  buffer_format(out, ",\"size\":%u}", type->size);
}

static const char *type_name(const Reader *r, const Type *type) {
  static const char *const images[] = {"1d", "1d_buffer", "1d_array", "2d", "2d_array", "3d"};
  if (type && type->kind == TYPE_NUMBER) return number_type_name(r, type, true);
  if (type && type->kind == TYPE_IMAGE) return arena_format(r->c, "image%s_t", images[type->image_kind]);
  if (type && type->kind == TYPE_SAMPLER) return "sampler_t";
  if (!type || type->kind != TYPE_STRUCT) return "void";
  const char *dot = type->name ? strchr(type->name, '.') : NULL;
  return arena_format(r->c, "struct %.200s", dot ? dot + 1 : "");
}

static void describe_value(const Reader *r, WclArgument *argument, const Type *type, bool is_in_memory) {
  require(r, type->size && (is_in_memory || type->ir.kind != IR_BOOL), "a kernel's argument has an invalid type");
  argument->kind = is_in_memory ? WCL_ARGUMENT_AGGREGATE : WCL_ARGUMENT_VALUE;
  argument->type_name = type_name(r, type);
  argument->size = type->size;
  if (type->align > argument->align) argument->align = type->align;
  if (type->weight > MAX_LAYOUT_WEIGHT) return;
  Buffer layout = {.c = r->c};
  write_layout(r, &layout, type);
  argument->layout = buffer_string(&layout);
}

/* Producers guess at pointees, or give them all as bytes. So a pointer has no layout, and a local one gets any
 * alignment that it might need. */
static void describe_pointer(const Reader *r, WclArgument *argument, const Entry *parameter) {
  IrSpace space = parameter->type->ir.space;
  require(r, space != IR_PRIVATE && space != IR_GENERIC, "a kernel's argument points to private or generic memory");
  argument->kind = space == IR_LOCAL ? WCL_ARGUMENT_LOCAL : WCL_ARGUMENT_BUFFER;
  argument->space = (WclSpace)space;
  argument->type_name = arena_format(r->c, "%s*", type_name(r, parameter->type->element));
  argument->size = 4;
  if (!argument->align || argument->align > WCL_BLOCK_ALIGN) argument->align = WCL_BLOCK_ALIGN;
  argument->is_const = parameter->decorations.is_const || space == IR_CONSTANT_SPACE;
  argument->is_restrict = parameter->decorations.is_restrict;
  argument->is_volatile = parameter->decorations.is_volatile;
}

static WclArgument describe_argument(const Reader *r, const Entry *parameter, uint32_t index) {
  const Type *type = parameter->type;
  WclArgument argument = {.name = parameter->name && *parameter->name ? parameter->name
                                                                      : arena_format(r->c, "argument%u", index),
                          .type_name = type_name(r, type),
                          .align = parameter->decorations.align};
  if (type->kind == TYPE_POINTER && parameter->decorations.is_by_value && type->ir.space == IR_PRIVATE) {
    describe_value(r, &argument, pointee_of(r, type), true);
  } else if (type->kind == TYPE_POINTER) {
    describe_pointer(r, &argument, parameter);
  } else if (type->kind == TYPE_IMAGE) {
    argument.kind = WCL_ARGUMENT_IMAGE;
    argument.space = WCL_GLOBAL;
    argument.image_kind = type->image_kind;
    argument.access = type->access;
  } else if (type->kind == TYPE_SAMPLER) {
    argument.kind = WCL_ARGUMENT_SAMPLER;
  } else {
    require(r, type->kind != TYPE_EVENT, "a kernel's argument is an event");
    describe_value(r, &argument, type, is_aggregate(type));
  }
  return argument;
}

/* Reads a work-group size, if `mode` states one, and adds it to the kernel's attributes. */
static void read_size(Reader *r, Cursor mode, const char *attribute, WclKernel *kernel, uint32_t size[3]) {
  if (!mode.start) return;
  r->cursor = mode;
  for (int i = 0; i < 3; i++) size[i] = mode.op == SpvOpExecutionModeId ? next_constant_word(r) : next_word(r);
  kernel->attributes = arena_format(r->c, "%s%s%s(%u,%u,%u)", kernel->attributes, *kernel->attributes ? " " : "",
                                    attribute, size[0], size[1], size[2]);
  require(r, size != kernel->required_size || (size[0] && size[1] && size[2]), "a local size is 0");
  r->cursor = (Cursor){0};
}

/* 0 unless `mode` states one. */
static uint32_t read_count(Reader *r, Cursor mode) {
  if (!mode.start) return 0;
  r->cursor = mode;
  uint32_t count = mode.op == SpvOpExecutionModeId ? next_constant_word(r) : next_word(r);
  r->cursor = (Cursor){0};
  return count;
}

void add_kernel(Reader *r, const EntryPoint *entry_point, const Options *options) {
  const Entry *function = entry_point->function;
  require(r, function->kind == ENTRY_FUNCTION && function->function->body.first,
          "an entry point is not a defined function");
  require(r, function->type->element->kind == TYPE_VOID, "a kernel has a result");
  size_t name_length = strlen(entry_point->name);
  void **namesake = map_slot(r->c, &r->kernels, entry_point->name, name_length);
  require(r, !*namesake, "two entry points have the same name");
  WclKernel *kernel = *namesake = NEW(r->c, WclKernel);
  *kernel = (WclKernel){.name = entry_point->name,
                        .attributes = "",
                        .arguments = NEW_ARRAY(r->c, WclArgument, function->parameters.count),
                        .argument_count = function->parameters.count,
                        .needs_uniform_groups = options->uniform_work_groups,
                        .has_argument_info = true};
  read_size(r, function->required_size, "reqd_work_group_size", kernel, kernel->required_size);
  read_size(r, function->size_hint, "work_group_size_hint", kernel, (uint32_t[3]){0});
  kernel->sub_group_size = read_count(r, function->sub_group_size);
  kernel->requires_sub_group_size = function->sub_group_size.start;
  kernel->required_sub_groups = read_count(r, function->sub_group_count);
  const char *types = map_get(&r->argument_types, entry_point->name, name_length);
  for (uint32_t i = 0; i < kernel->argument_count; i++) {
    kernel->arguments[i] = describe_argument(r, function->parameters.items[i], i);
    const char *comma = types ? strchr(types, ',') : NULL;
    if (!comma) continue;
    kernel->arguments[i].type_name = arena_string(r->c, types, (size_t)(comma - types));
    types = comma + 1;
  }
  ir_new_kernel_entry(function->function, kernel);
}
