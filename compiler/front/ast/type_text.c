/* Types as text. */
#include "compiler/front/state.h"
#include "compiler/support/buffer.h"

const char *type_kind_name(TypeKind kind) {
  static const char *const names[] = {"void", "bool",  "char", "uchar", "short",  "ushort",    "int",    "uint",
                                      "long", "ulong", "half", "float", "double", "sampler_t", "event_t"};
  return names[kind];
}

const char *type_image_name(WclImageKind kind) {
  static const char *const names[] = {"image1d_t", "image1d_buffer_t", "image1d_array_t",
                                      "image2d_t", "image2d_array_t",  "image3d_t"};
  return names[kind];
}

const char *space_name(IrSpace space) {
  static const char *const names[] = {"private", "global", "constant", "local", "generic"};
  return names[space];
}

static void write_qualifiers(Buffer *text, Qualifiers qualifiers) {
  if (qualifiers.is_const) buffer_text(text, "const ");
  if (qualifiers.is_volatile) buffer_text(text, "volatile ");
  if (qualifiers.space != IR_PRIVATE) buffer_format(text, "__%s ", space_name(qualifiers.space));
}

static void write_name(Buffer *text, const Type *type) {
  static const char *const accesses[] = {"", "__read_only ", "__write_only ", "__read_write "};
  if (type->kind == TYPE_RECORD) {
    const Record *record = type->record;
    buffer_format(text, "%s %s", record->is_union ? "union" : "struct", record->tag ? record->tag->text : "(unnamed)");
  } else if (type->kind == TYPE_IMAGE) {
    buffer_format(text, "%s%s", accesses[type->access], type_image_name(type->image_kind));
  } else {
    buffer_format(text, "%s%s", type->is_atomic ? "atomic_" : "", type_kind_name(type->kind));
    if (type_is_vector(type)) buffer_format(text, "%d", type->lanes);
  }
}

static const char *spell(Front *f, const Type *type, bool uses_aliases) {
  const char *declarator = "";
  Buffer text = {.c = f->c};
  for (; type->base && !(uses_aliases && type->alias); type = type->base) {
    if (type->kind == TYPE_POINTER) {
      buffer_byte(&text, '*');
      write_qualifiers(&text, type->qualifiers);
      buffer_text(&text, declarator);
    } else {
      buffer_format(&text, *declarator == '*' ? "(%s)" : "%s", declarator);
      if (type->kind == TYPE_FUNCTION)
        buffer_text(&text, "()");
      else
        buffer_format(&text, type->length == UNKNOWN_LENGTH ? "[]" : "[%d]", type->length);
    }
    if (text.bytes[text.length - 1] == ' ') text.length--;
    declarator = buffer_string(&text);
    text = (Buffer){.c = f->c};
  }
  write_qualifiers(&text, type->qualifiers);
  bool is_unnamed = type->kind == TYPE_RECORD && !type->record->tag;
  if (type->alias && (uses_aliases || is_unnamed) && type->kind != TYPE_IMAGE)
    buffer_text(&text, type->alias);
  else
    write_name(&text, type);
  buffer_format(&text, *declarator && *declarator != '[' ? " %s" : "%s", declarator);
  return buffer_string(&text);
}

const char *type_text(Front *f, const Type *type) { return spell(f, type, true); }

const char *type_canonical_text(Front *f, const Type *type) { return spell(f, type, false); }
