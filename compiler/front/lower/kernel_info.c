/* What the runtime is told about a kernel and its arguments. */
#include <string.h>

#include "compiler/front/lower/lower.h"
#include "compiler/support/buffer.h"

/* Nested unions could make a layout grow exponentially. */
enum { LONGEST_LAYOUT = 1 << 20 };

/* Returns false when the type has no layout. A pointer is an unsigned integer. */
static bool write_layout(Buffer *json, const Type *type) {
  if (!type_is_complete(type) || json->length > LONGEST_LAYOUT) return false;
  if (type->kind == TYPE_ARRAY) {
    buffer_text(json, "{\"element\":");
    if (!write_layout(json, type->base)) return false;
    buffer_format(json, ",\"count\":%d", type->length);
  } else if (type->kind == TYPE_RECORD) {
    buffer_text(json, "{\"fields\":[");
    for (uint32_t i = 0; i < type->record->fields.count; i++) {
      const Field *field = &type->record->fields.items[i];
      if (!type_is_complete(field->type)) break;
      buffer_format(json, "%s{\"name\":\"%s\",\"offset\":%u,\"type\":", i ? "," : "",
                    field->name ? field->name->text : "", field->offset);
      if (!write_layout(json, field->type)) return false;
      buffer_byte(json, '}');
    }
    buffer_format(json, "],\"union\":%s", type->record->is_union ? "true" : "false");
    if (type->alias || type->record->tag)
      buffer_format(json, ",\"name\":\"%s\"", type->alias ? type->alias : type->record->tag->text);
  } else {
    TypeKind bits = type_size(type) == 8 ? TYPE_ULONG : TYPE_UINT;
    TypeKind kind = type->kind == TYPE_BOOL ? TYPE_UCHAR : type_has_numbers(type) ? type->kind : bits;
    buffer_format(json, "{\"scalar\":\"%s\",\"lanes\":%d", type_kind_name(kind), type->lanes);
  }
  buffer_format(json, ",\"size\":%u}", type_size(type));
  return true;
}

static const char *layout_of(Front *f, const Type *type) {
  Buffer json = {.c = f->c};
  return write_layout(&json, type) ? buffer_string(&json) : NULL;
}

static const char *type_name_of(Front *f, Type *type) {
  if (type->kind == TYPE_IMAGE) return type_image_name(type->image_kind);
  if (type->kind != TYPE_POINTER) return type_text(f, type_plain(f, type));
  return arena_format(f->c, "%s*", type_name_of(f, type->base));
}

static WclArgument describe_argument(Front *f, const Symbol *parameter) {
  Type *type = parameter->type;
  WclArgument argument = {.name = parameter->name ? parameter->name->text : "", .type_name = type_name_of(f, type)};
  if (type->kind == TYPE_POINTER) {
    const Type *pointee = type->base;
    argument.kind = type_space(pointee) == IR_LOCAL ? WCL_ARGUMENT_LOCAL : WCL_ARGUMENT_BUFFER;
    argument.space = (WclSpace)type_space(pointee);
    argument.is_const = type_is_read_only(pointee);
    argument.is_volatile = pointee->qualifiers.is_volatile;
    argument.is_restrict = type->qualifiers.is_restrict;
    /* Nothing is known of what a void pointer will be cast to. */
    argument.align = type_is_complete(pointee) ? type_align(pointee) : WCL_BLOCK_ALIGN;
    argument.layout = layout_of(f, pointee);
  } else if (type->kind == TYPE_IMAGE) {
    argument.kind = WCL_ARGUMENT_IMAGE;
    argument.space = WCL_GLOBAL;
    argument.image_kind = type->image_kind;
    argument.access = type->access;
  } else if (type->kind == TYPE_SAMPLER) {
    argument.kind = WCL_ARGUMENT_SAMPLER;
  } else {
    argument.kind = type_is_aggregate(type) ? WCL_ARGUMENT_AGGREGATE : WCL_ARGUMENT_VALUE;
    argument.size = type_size(type);
    argument.align = type_align(type);
    argument.layout = layout_of(f, type);
  }
  return argument;
}

WclKernel *describe_kernel(Front *f, const Symbol *kernel) {
  const Signature *signature = kernel->type->signature;
  const Attributes *attributes = &kernel->function->attributes;
  WclKernel *info = NEW(f->c, WclKernel);
  info->name = kernel->name->text;
  info->attributes = attributes->text ? attributes->text : "";
  info->argument_count = signature->parameters.count;
  info->arguments = NEW_ARRAY(f->c, WclArgument, info->argument_count);
  for (uint32_t i = 0; i < info->argument_count; i++)
    info->arguments[i] = describe_argument(f, signature->parameters.items[i]);
  memcpy(info->required_size, attributes->required_size, sizeof info->required_size);
  info->sub_group_size = attributes->sub_group_size;
  info->requires_sub_group_size = attributes->sub_group_size;
  info->has_argument_info = true;
  return info;
}

void describe_types(Front *f) {
  Buffer json = {.c = f->c};
  for (uint32_t i = 0; i < f->type_names.count; i++) {
    const Symbol *symbol = f->type_names.items[i];
    if (symbol->type->kind != TYPE_RECORD || !type_is_complete(symbol->type)) continue;
    size_t start = json.length;
    buffer_format(&json, "%s\"%s\":", start ? "," : "", symbol->name->text);
    if (write_layout(&json, symbol->type)) continue;
    json.length = start;
    break;
  }
  if (json.length) LIST_PUSH(f->c, f->module->types, buffer_string(&json));
}
