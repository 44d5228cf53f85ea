/* __attribute__((...)) */
#include <string.h>

#include "compiler/front/parser/parser.h"

/* Of `aligned` without a number: the alignment of the largest type. */
enum { DEFAULT_ALIGNMENT = 16, MAX_ALIGNMENT = 1 << 16 };

/* These change nothing that a kernel computes. */
static const char harmless[] = " unused maybe_unused used const pure convergent noduplicate nothrow noreturn hot cold "
                               "deprecated fallthrough flatten gnu_inline may_alias nonnull nosvm endian visibility "
                               "warn_unused_result format optnone nodebug annotate ";

static uint32_t parse_bounded(Front *f, const char *attribute, uint32_t least) {
  Expr *x = parse_integer_constant(f, "attribute argument");
  int64_t number = expr_integer(x);
  if (number >= least && number <= INT32_MAX) return (uint32_t)number;
  front_error(f, x->location, "'%s' attribute requires a positive integer", attribute);
  return 1;
}

static uint32_t parse_one_number(Front *f, const char *attribute, uint32_t least) {
  token_expect(f, '(');
  uint32_t number = parse_bounded(f, attribute, least);
  token_expect(f, ')');
  return number;
}

uint32_t parse_alignment(Front *f) {
  token_expect(f, '(');
  Location location = f->token.location;
  uint32_t align = token_starts_specifiers(&f->token) ? type_align(parse_type_name(f)) : parse_bounded(f, "aligned", 0);
  token_expect(f, ')');
  if (align & (align - 1))
    front_error(f, location, "requested alignment is not a power of 2");
  else if (align > MAX_ALIGNMENT)
    front_error(f, location, "requested alignment must be %d bytes or smaller", MAX_ALIGNMENT);
  else
    return align;
  return 0;
}

static void add_text(Front *f, Attributes *attributes, const char *name, const char *arguments) {
  const char *before = attributes->text ? attributes->text : "";
  if (!strstr(before, name))
    attributes->text = arena_format(f->c, "%s%s%s(%s)", before, *before ? " " : "", name, arguments);
}

static void parse_group_size(Front *f, const char *name, Attributes *attributes) {
  uint32_t size[3];
  for (uint32_t i = 0; i < 3; i++) {
    token_expect(f, i ? ',' : '(');
    size[i] = parse_bounded(f, name, 1);
  }
  token_expect(f, ')');
  if (*name == 'r') memcpy(attributes->required_size, size, sizeof size);
  add_text(f, attributes, name, arena_format(f->c, "%u,%u,%u", size[0], size[1], size[2]));
}

static void parse_attribute(Front *f, Attributes *attributes) {
  Token token = token_advance(f);
  const char *name = token.name->text;
  uint32_t length = token.name->length;
  if (length > 4 && !strncmp(name, "__", 2) && !strcmp(name + length - 2, "__"))
    name = arena_string(f->c, name + 2, length - 4);
  if (!strcmp(name, "aligned")) {
    uint32_t align = f->token.kind == '(' ? parse_alignment(f) : DEFAULT_ALIGNMENT;
    if (align > attributes->align) attributes->align = align;
  } else if (!strcmp(name, "reqd_work_group_size") || !strcmp(name, "work_group_size_hint")) {
    parse_group_size(f, name, attributes);
  } else if (!strcmp(name, "intel_reqd_sub_group_size")) {
    attributes->sub_group_size = parse_one_number(f, name, 1);
    add_text(f, attributes, name, arena_format(f->c, "%u", attributes->sub_group_size));
  } else if (!strcmp(name, "vec_type_hint")) {
    token_expect(f, '(');
    add_text(f, attributes, name, type_canonical_text(f, parse_type_name(f)));
    token_expect(f, ')');
  } else if (!strcmp(name, "opencl_unroll_hint")) {
    attributes->unroll = f->token.kind == '(' ? parse_one_number(f, name, 1) : IR_UNROLL_FULLY;
  } else if (!strcmp(name, "ext_vector_type")) {
    attributes->vector_lanes = parse_one_number(f, name, 1);
  } else if (!strcmp(name, "vector_size")) {
    attributes->vector_bytes = parse_one_number(f, name, 1);
  } else if (!strcmp(name, "packed")) {
    attributes->is_packed = true;
  } else if (!strcmp(name, "overloadable")) {
    attributes->is_overloadable = true;
  } else if (!strcmp(name, "weak")) {
    attributes->is_weak = true;
  } else if (!strcmp(name, "always_inline") || !strcmp(name, "noinline")) {
    attributes->inlining = *name == 'a' ? IR_INLINE_ALWAYS : IR_INLINE_NEVER;
  } else if (!strcmp(name, "mode") || !strcmp(name, "cleanup") || !strcmp(name, "alias")) {
    front_error(f, token.location, "attribute '%s' is not supported", name);
  } else if (!strstr(harmless, arena_format(f->c, " %s ", name))) {
    front_warning(f, token.location, "unknown attribute '%s' ignored", name);
  }
  if (f->token.kind == '(') token_skip_parentheses(f);
}

void parse_attributes(Front *f, Attributes *attributes) {
  while (token_accept_keyword(f, KEYWORD_ATTRIBUTE)) {
    front_nest(f);
    token_expect(f, '(');
    token_expect(f, '(');
    do {
      if (f->token.kind == TOKEN_NAME) parse_attribute(f, attributes);
    } while (token_accept(f, ','));
    token_expect(f, ')');
    token_expect(f, ')');
    front_unnest(f);
  }
}

Type *attributes_apply(Front *f, Type *type, const Attributes *attributes) {
  if (!attributes->vector_lanes && !attributes->vector_bytes) return type;
  if (!type_is_arithmetic(type) || type->kind == TYPE_BOOL) {
    expr_error(f, "invalid vector element type '%s'", type_text(f, type));
    return type;
  }
  uint32_t lanes = attributes->vector_lanes ? attributes->vector_lanes : attributes->vector_bytes / type_size(type);
  if (is_vector_length(lanes)) return type_qualify(f, type_of(f, type->kind, lanes), type->qualifiers);
  expr_error(f, "a vector must have 2, 3, 4, 8 or 16 elements");
  return type;
}
