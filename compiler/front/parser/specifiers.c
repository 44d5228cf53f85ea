/* Declaration specifiers (C99 6.7.1 to 6.7.4, OpenCL C 6.7 and 6.8). */
#include "compiler/front/parser/parser.h"

/* The words that make up a type. */
typedef struct TypeWords {
  Type *named;
  Keyword base, sign, size;
  WclAccess access;
  Qualifiers place;
} TypeWords;

static Type *typedef_named(const Token *token) {
  const Symbol *symbol = token_is_identifier(token) ? scope_find(token->name->symbol) : NULL;
  return symbol && symbol->kind == SYMBOL_TYPEDEF ? symbol->type : NULL;
}

bool token_starts_specifiers(const Token *token) {
  Keyword keyword = token_keyword(token);
  return keyword ? keyword <= KEYWORD_ALIGNAS : typedef_named(token) != NULL;
}

bool parse_qualifier(Front *f, Qualifiers *qualifiers) {
  Keyword keyword = token_keyword(&f->token);
  if (keyword < KEYWORD_CONST || keyword > KEYWORD_GENERIC) return false;
  qualifiers->is_const |= keyword == KEYWORD_CONST;
  qualifiers->is_volatile |= keyword == KEYWORD_VOLATILE;
  qualifiers->is_restrict |= keyword == KEYWORD_RESTRICT;
  if (keyword >= KEYWORD_PRIVATE) {
    uint8_t space = (uint8_t)(keyword - KEYWORD_PRIVATE);
    if (qualifiers->has_space && qualifiers->space != space)
      front_error(f, f->token.location, "multiple address spaces specified for type");
    qualifiers->has_space = true;
    qualifiers->space = space & 7;
  }
  token_advance(f);
  return true;
}

static Type *parse_typeof(Front *f, Qualifiers *place) {
  token_advance(f);
  front_nest(f);
  token_expect(f, '(');
  Type *type = NULL;
  if (token_starts_specifiers(&f->token)) {
    type = parse_type_name(f);
  } else {
    Expr *x = parse_expression(f);
    type = x->kind == EXPR_FUNCTION ? expr_value(f, x)->type : x->type;
    if (type_space(type) != IR_PRIVATE || type->qualifiers.has_space) *place = qualifiers_in(type_space(type));
    Qualifiers kept = {.is_const = type->qualifiers.is_const, .is_volatile = type->qualifiers.is_volatile};
    type = type_qualify(f, type_plain(f, type), kept);
  }
  token_expect(f, ')');
  front_unnest(f);
  return type;
}

static bool has_type(const TypeWords *words) { return words->named || words->base || words->sign || words->size; }

static void parse_type_word(Front *f, TypeWords *words) {
  Keyword keyword = token_keyword(&f->token);
  bool is_modifier = keyword >= KEYWORD_SHORT && keyword <= KEYWORD_UNSIGNED;
  Keyword *slot = !is_modifier ? &words->base : keyword <= KEYWORD_LONG ? &words->size : &words->sign;
  if (words->named || (*slot && !(is_modifier && *slot == keyword)))
    front_error(f, f->token.location, "cannot combine '%s' with the type before it", f->token.name->text);
  if (keyword == KEYWORD_STRUCT || keyword == KEYWORD_UNION) {
    words->named = parse_record(f);
  } else if (keyword == KEYWORD_ENUM) {
    words->named = parse_enum(f);
  } else if (keyword == KEYWORD_TYPEOF) {
    words->named = parse_typeof(f, &words->place);
  } else {
    *slot = keyword;
    token_advance(f);
  }
}

/* `long long` and `long double` are no wider than `long` and `double`. */
static Type *combine(Front *f, const TypeWords *words, Location location) {
  static const uint8_t kinds[] = {TYPE_INT, TYPE_VOID, TYPE_BOOL,  TYPE_CHAR,
                                  TYPE_INT, TYPE_HALF, TYPE_FLOAT, TYPE_DOUBLE};
  if (words->base == KEYWORD_AUTO_TYPE) return NULL;
  TypeKind kind = (TypeKind)kinds[words->base];
  bool takes_size = kind == TYPE_INT || (kind == TYPE_DOUBLE && words->size == KEYWORD_LONG);
  if (words->size && (words->named || !takes_size))
    front_error(f, location, "only an int can be short or long");
  else if (words->sign && (words->named || (kind != TYPE_INT && kind != TYPE_CHAR)))
    front_error(f, location, "'%s' cannot be signed or unsigned", type_kind_name(kind));
  else if (!has_type(words))
    front_warning(f, location, "type specifier missing, defaults to 'int'");
  if (words->named) return words->named;
  if (kind == TYPE_INT && words->size) kind = words->size == KEYWORD_SHORT ? TYPE_SHORT : TYPE_LONG;
  Type *type = type_of(f, kind, 1);
  return words->sign == KEYWORD_UNSIGNED && type_is_signed(type) ? type_of(f, kind + 1, 1) : type;
}

/* A name that declares no type, where nothing but a type could stand. */
static bool is_unknown_type(Front *f) {
  if (!token_is_identifier(&f->token)) return false;
  const Token *next = token_peek(f);
  Keyword keyword = token_keyword(next);
  return next->kind == '*' || (next->kind == TOKEN_NAME && keyword != KEYWORD_ATTRIBUTE && keyword != KEYWORD_ASM);
}

static bool parse_other_specifier(Front *f, Specifiers *specifiers, TypeWords *words) {
  Keyword keyword = token_keyword(&f->token);
  if (keyword < KEYWORD_READ_ONLY || keyword > KEYWORD_ALIGNAS) return false;
  if (keyword == KEYWORD_ATTRIBUTE) {
    parse_attributes(f, &specifiers->attributes);
    return true;
  }
  Token token = token_advance(f);
  if (keyword <= KEYWORD_READ_WRITE) {
    words->access = (WclAccess)(WCL_READ_ONLY + keyword - KEYWORD_READ_ONLY);
  } else if (keyword <= KEYWORD_AUTO) {
    if (specifiers->storage && specifiers->storage != keyword)
      front_error(f, token.location, "cannot combine '%s' with the storage class before it", token.name->text);
    specifiers->storage = keyword;
  } else if (keyword == KEYWORD_ALIGNAS) {
    uint32_t align = parse_alignment(f);
    if (align > specifiers->attributes.align) specifiers->attributes.align = align;
  }
  specifiers->is_inline |= keyword == KEYWORD_INLINE;
  specifiers->is_kernel |= keyword == KEYWORD_KERNEL;
  return true;
}

Specifiers parse_specifiers(Front *f) {
  Specifiers specifiers = {0};
  TypeWords words = {0};
  Location location = f->token.location;
  front_nest(f);
  while (!has_type(&words) || !token_release_typeof(f)) {
    Keyword keyword = token_keyword(&f->token);
    if (keyword && keyword <= KEYWORD_AUTO_TYPE) {
      specifiers.has_tag |= keyword >= KEYWORD_STRUCT && keyword <= KEYWORD_ENUM;
      parse_type_word(f, &words);
    } else if (!has_type(&words) && typedef_named(&f->token)) {
      words.named = typedef_named(&f->token);
      f->is_poisoned |= scope_find(token_advance(f).name->symbol)->is_invalid;
    } else if (!has_type(&words) && is_unknown_type(f)) {
      const Token name = token_advance(f);
      const char *hint = name.name->tag ? "; a tag needs 'struct', 'union' or 'enum' before it" : "";
      front_name_error(f, name.location, "unknown type name '%s'%s", name.name->text, hint);
      words.named = type_of(f, TYPE_INT, 1);
    } else if (!parse_qualifier(f, &specifiers.qualifiers) && !parse_other_specifier(f, &specifiers, &words) &&
               !token_accept_keyword(f, KEYWORD_EXTENSION)) {
      break;
    }
  }
  front_unnest(f);
  Type *type = combine(f, &words, location);
  if (!type) return specifiers;
  if (!specifiers.qualifiers.has_space) specifiers.place = words.place;
  if (words.access && type->kind == TYPE_IMAGE)
    type = type_image(f, type->image_kind, words.access);
  else if (words.access)
    front_error(f, location, "access qualifier can only be used for image types");
  if (type->qualifiers.has_space && specifiers.qualifiers.has_space && type_space(type) != specifiers.qualifiers.space)
    front_error(f, location, "multiple address spaces specified for type");
  f->location = location;
  specifiers.type = attributes_apply(f, type_qualify(f, type, specifiers.qualifiers), &specifiers.attributes);
  specifiers.attributes.vector_lanes = specifiers.attributes.vector_bytes = 0;
  return specifiers;
}
