/* Structs, unions and enums (C99 6.7.2). */
#include "compiler/front/parser/parser.h"

static bool is_same_kind(const Type *type, Keyword keyword) {
  if (type->kind != TYPE_RECORD) return keyword == KEYWORD_ENUM;
  return keyword == (type->record->is_union ? KEYWORD_UNION : KEYWORD_STRUCT);
}

/* Clang's `enum name : type`. Gives NULL if there is none. */
static Type *parse_underlying_type(Front *f) {
  if (f->token.kind != ':' || !token_starts_specifiers(token_peek(f))) return NULL;
  token_advance(f);
  Type *type = type_plain(f, parse_type_name(f));
  return type_is_integer(type) ? type : expr_error(f, "an enum cannot be based on '%s'", type_text(f, type))->type;
}

/* Reads up to the brace, if there is one, and finds or declares the tag. Only an enum has `underlying`. */
static Symbol *parse_tag(Front *f, Attributes *attributes, Type **underlying) {
  Keyword keyword = token_keyword(&f->token);
  token_advance(f);
  parse_attributes(f, attributes);
  Location location = f->token.location;
  Name *name = f->token.kind == '{' || (underlying && f->token.kind == ':') ? NULL : token_expect_name(f);
  if (underlying) *underlying = parse_underlying_type(f);
  bool defines = f->token.kind == '{';
  Symbol *tag = !name ? NULL : defines || f->token.kind == ';' ? scope_find_here(f, name->tag) : scope_find(name->tag);
  if (tag && !is_same_kind(tag->type, keyword)) {
    front_clash(f, location, "tag type does not match the previous declaration of", name, tag->location);
  } else if (tag && defines && tag->is_defined) {
    front_clash(f, location, "redefinition of", name, tag->location);
  } else if (tag) {
    tag->is_defined |= defines;
    return tag;
  }
  Type *type = NULL;
  if (keyword == KEYWORD_ENUM) {
    type = type_copy(f, type_of(f, TYPE_UINT, 1));
    if (name) type->alias = arena_format(f->c, "enum %s", name->text);
  } else {
    type = type_record(f, NEW(f->c, Record));
    *type->record = (Record){.tag = name, .align = 1, .is_union = keyword == KEYWORD_UNION};
  }
  tag = symbol_new(f, SYMBOL_TAG, name, type, location);
  tag->is_defined = defines;
  if (name) scope_bind(f, tag);
  return tag;
}

static void add_field(Front *f, Record *record, const Declarator *declarator) {
  Type *type = declarator->type;
  TypeKind innermost = type_innermost(type)->kind;
  const char *name = declarator->name ? declarator->name->text : "";
  const Field *last = record->fields.count ? &record->fields.items[record->fields.count - 1] : NULL;
  if (last && !type_is_complete(last->type))
    front_error(f, last->location, "flexible array member '%s' is not at the end of the struct", last->name->text);
  if (!type_is_complete(type) && type->kind != TYPE_ARRAY) {
    front_error(f, declarator->location, "field '%s' has incomplete type '%s'", name, type_text(f, type));
    type = type_of(f, TYPE_INT, 1);
  } else if (innermost >= TYPE_SAMPLER && innermost <= TYPE_IMAGE) {
    front_error(f, declarator->location, "the '%s' type cannot be used to declare a structure or union field",
                type_text(f, type));
  } else if (type->qualifiers.has_space) {
    front_error(f, declarator->location, "field may not be qualified with an address space");
  }
  const Attributes *attributes = &declarator->attributes;
  LIST_PUSH(f->c, record->fields,
            (Field){declarator->name, type, declarator->location, 0, attributes->align, attributes->is_packed});
}

static void parse_fields(Front *f, Record *record) {
  if (token_accept(f, ';')) return;
  if (token_keyword(&f->token) == KEYWORD_STATIC_ASSERT) {
    parse_static_assert(f);
    return;
  }
  Location location = f->token.location;
  Specifiers specifiers = parse_specifiers(f);
  if (specifiers.storage) front_error(f, location, "a field cannot have a storage class");
  const Type *type = specifiers.type;
  if (f->token.kind == ';' && specifiers.has_tag && type) {
    if (type->kind == TYPE_RECORD && !type->record->tag)
      add_field(f, record, &(Declarator){NULL, location, specifiers.type, specifiers.attributes});
  } else {
    do {
      Declarator declarator = parse_declarator(f, &specifiers, f->token.kind != ':');
      if (token_accept(f, ':')) {
        front_error(f, declarator.location, "bit-fields are not supported in OpenCL");
        parse_integer_constant(f, "bit-field width");
      }
      if (declarator.name) add_field(f, record, &declarator);
    } while (token_accept(f, ','));
  }
  if (f->token.kind == '}')
    front_warning(f, f->token.location, "expected ';' at end of declaration list");
  else
    token_expect_semicolon(f, "at end of declaration list");
}

static void add_member(Front *f, Record *record, Name *name, Field *field) {
  void **slot = map_slot(f->c, &record->members, (const void *)&name, sizeof(Name *));
  if (*slot) {
    front_clash(f, field->location, "duplicate member", name, ((const Field *)*slot)->location);
    return;
  }
  *slot = field;
  LIST_PUSH(f->c, record->member_names, name);
}

static void index_members(Front *f, Record *record) {
  for (uint32_t i = 0; i < record->fields.count; i++) {
    Field *field = &record->fields.items[i];
    const Type *innermost = type_innermost(field->type);
    uint32_t depth = field->type->depth + (innermost->kind == TYPE_RECORD ? innermost->record->depth : 0) + 1;
    if (depth > record->depth) record->depth = depth;
    if (field->name) add_member(f, record, field->name, field);
    for (uint32_t k = 0; !field->name && k < field->type->record->member_names.count; k++)
      add_member(f, record, field->type->record->member_names.items[k], field);
  }
  front_check_nesting(f, record->depth);
}

static void lay_out(Front *f, Record *record, const Attributes *attributes, uint32_t pack) {
  uint64_t size = 0;
  for (uint32_t i = 0; i < record->fields.count; i++) {
    Field *field = &record->fields.items[i];
    uint32_t align = attributes->is_packed || field->is_packed ? 1 : type_align(field->type);
    if (field->align > align) align = field->align;
    if (pack && pack < align) align = pack;
    if (align > record->align) record->align = align;
    uint64_t offset = record->is_union ? 0 : (size + align - 1) / align * align;
    field->offset = (uint32_t)offset;
    if (offset + type_size(field->type) > size) size = offset + type_size(field->type);
  }
  if (attributes->align > record->align) record->align = attributes->align;
  size = (size + record->align - 1) / record->align * record->align;
  if (size > MAX_OBJECT_SIZE) diagnose(f->sources, SEVERITY_FATAL, f->stream.previous.location, "struct is too large");
  record->size = (uint32_t)size;
  record->is_complete = true;
}

Type *parse_record(Front *f) {
  Attributes attributes = {0};
  Type *type = parse_tag(f, &attributes, NULL)->type;
  uint32_t pack = f->pack;
  if (!token_accept(f, '{')) return type;
  int32_t braces = f->stream.braces;
  bool was_poisoned = f->is_poisoned;
  while (f->token.kind != '}' && f->token.kind != TOKEN_END) {
    parse_fields(f, type->record);
    token_recover(f, braces);
  }
  token_expect(f, '}');
  parse_attributes(f, &attributes);
  index_members(f, type->record);
  lay_out(f, type->record, &attributes, pack);
  f->is_poisoned = was_poisoned;
  return type;
}

/* The first kind from `kind` on that holds the range, unsigned where it can be. */
static TypeKind kind_for(TypeKind kind, int64_t least, int64_t most) {
  for (; kind < TYPE_LONG; kind += 2) {
    int64_t half = 1LL << ((4 << kind / 2) - 1);
    if (least < 0 ? least >= -half && most < half : most < 2 * half) break;
  }
  return least < 0 ? kind : kind + 1;
}

Type *parse_enum(Front *f) {
  Attributes attributes = {0};
  Type *underlying = NULL;
  Type *type = parse_tag(f, &attributes, &underlying)->type;
  if (underlying) type->kind = underlying->kind;
  if (!token_accept(f, '{')) return type;
  int64_t least = 0;
  int64_t most = 0;
  uint64_t next = 0;
  SymbolList wide = {0};
  do {
    if (f->token.kind == '}' && f->stream.previous.kind == ',') break;
    Location location = f->token.location;
    Symbol *enumerator = symbol_new(f, SYMBOL_ENUMERATOR, token_expect_name(f), type_of(f, TYPE_INT, 1), location);
    parse_attributes(f, &(Attributes){0});
    int64_t value = token_accept(f, '=') ? expr_integer(parse_integer_constant(f, "enumerator value")) : (int64_t)next;
    if (value < least) least = value;
    if (value > most) most = value;
    if (underlying) {
      enumerator->type = underlying;
      if (expr_integer(expr_constant(f, underlying, (uint64_t)value)) != value)
        front_error(f, location, "enumerator value is not representable in '%s'", type_text(f, underlying));
    } else if (value < INT32_MIN || value > INT32_MAX) {
      enumerator->type = type_of(f, kind_for(TYPE_INT, value, value), 1);
      LIST_PUSH(f->c, wide, enumerator);
    }
    enumerator->enumerator = (uint64_t)value;
    next = enumerator->enumerator + 1;
    declare_once(f, enumerator);
  } while (token_accept(f, ','));
  token_expect(f, '}');
  parse_attributes(f, &attributes);
  if (!underlying) type->kind = kind_for(attributes.is_packed ? TYPE_CHAR : TYPE_INT, least, most);
  type->align = attributes.align;
  type->variant = NULL;
  for (uint32_t i = 0; i < wide.count; i++) wide.items[i]->type = type;
  return type;
}
