/* Initializers, with designators and elided braces (C99 6.7.8), and compound literals. */
#include "compiler/front/parser/parser.h"

/* A private variable with more constant parts than this is copied from constant memory. */
enum { MOST_CONSTANT_STORES = 32 };

typedef struct Part {
  Type *type;
  uint32_t offset;
  /* NULL for zeros. */
  Expr *value;
} Part;

typedef struct Initializer {
  /* Either the parts go straight into `data`, or they are collected. */
  StaticData *data;
  LIST(Part) parts;
  /* Some part may have been given twice. */
  bool has_designator;
} Initializer;

static bool is_exhausted(const Cursor *cursor) {
  const Type *type = cursor->type;
  if (type->kind == TYPE_ARRAY) return type->length != UNKNOWN_LENGTH && cursor->index >= (uint32_t)type->length;
  return cursor->index >= type->record->fields.count;
}

static Cursor *top(const Front *f) { return &f->cursors.items[f->cursors.count - 1]; }

static Part current_part(Front *f) {
  const Cursor *cursor = top(f);
  if (cursor->type->kind == TYPE_RECORD) {
    const Field *field = &cursor->type->record->fields.items[cursor->index];
    return (Part){field->type, cursor->offset + field->offset, NULL};
  }
  Type *element = cursor->type->base;
  if ((cursor->index + 1ULL) * type_size(element) > MAX_OBJECT_SIZE)
    diagnose(f->sources, SEVERITY_FATAL, f->token.location, "array is too large");
  return (Part){element, cursor->offset + cursor->index * type_size(element), NULL};
}

static void enter(Front *f, Part part) {
  bool is_flexible = !type_is_complete(part.type) && f->cursors.count && top(f)->type->kind == TYPE_RECORD;
  if (is_flexible) front_error(f, f->token.location, "initialization of flexible array member is not allowed");
  LIST_PUSH(f->c, f->cursors, (Cursor){part.type, part.offset, 0});
}

/* Moves on to the next part, leaving those aggregates above `base` that are full. */
static void step(Front *f, uint32_t base) {
  for (;; f->cursors.count--) {
    Cursor *cursor = top(f);
    bool is_union = cursor->type->kind == TYPE_RECORD && cursor->type->record->is_union;
    cursor->index = is_union ? UINT32_MAX : cursor->index + 1;
    if (f->cursors.count == base + 1 || !is_exhausted(cursor)) return;
  }
}

static void record_part(Front *f, Initializer *init, Part part) {
  if (!init->data)
    SCRATCH_PUSH(f->c, init->parts, part);
  else if (!data_write(f, init->data, part.offset, type_size(part.type), part.value))
    front_error(f, part.value->location, "initializer element is not a compile-time constant");
}

static bool is_string_for(const Expr *x, const Type *type) {
  return x->is_string && type->kind == TYPE_ARRAY &&
         (type->base->kind == TYPE_CHAR || type->base->kind == TYPE_UCHAR) && !type_is_vector(type->base);
}

/* Gives the number of elements, which a string sets. */
static uint32_t put_value(Front *f, Initializer *init, Part part, Expr *x) {
  f->location = x->location;
  if (is_string_for(x, part.type)) {
    int32_t length = x->type->length;
    int32_t room = part.type->length == UNKNOWN_LENGTH ? length : part.type->length;
    if (room < length - 1) front_warning(f, x->location, "initializer-string for char array is too long");
    if (room > length && init->has_designator) record_part(f, init, part);
    part.type = type_array(f, part.type->base, room < length ? room : length);
    part.value = expr_load(f, x);
    record_part(f, init, part);
    return (uint32_t)length;
  }
  if (part.type->kind == TYPE_ARRAY) {
    expr_error(f, "array initializer must be an initializer list%s", x->is_string ? "" : " or string literal");
    return 1;
  }
  Type *type = part.type->is_atomic ? type_of(f, part.type->kind, 1) : part.type;
  part.value = expr_implicit(f, x, type, FOR_INITIALIZATION);
  record_part(f, init, part);
  return 1;
}

static uint32_t parse_braces(Front *f, Initializer *init, Part part);

static bool parse_member_designator(Front *f) {
  Location location = f->token.location;
  Name *name = token_expect_name(f);
  const Type *type = top(f)->type;
  if (type->kind != TYPE_RECORD || !record_member(type->record, name)) {
    front_error(f, location, "field designator '%s' does not refer to any field in type '%s'", name->text,
                type_text(f, type));
    return false;
  }
  for (;;) {
    const Record *record = top(f)->type->record;
    const Field *field = record_member(record, name);
    top(f)->index = (uint32_t)(field - record->fields.items);
    if (field->name) return true;
    enter(f, current_part(f));
  }
}

/* `[first ... last]` leaves the cursor at the first, and the number of the others in `repeats`. */
static bool parse_index_designator(Front *f, uint32_t *repeats) {
  Location location = f->token.location;
  int64_t first = expr_integer(parse_integer_constant(f, "array designator"));
  int64_t last = token_accept(f, TOKEN_ELLIPSIS) ? expr_integer(parse_integer_constant(f, "array designator")) : first;
  token_expect(f, ']');
  const Type *type = top(f)->type;
  if (type->kind != TYPE_ARRAY) {
    front_error(f, location, "array designator cannot initialize non-array type '%s'", type_text(f, type));
  } else if (first < 0 || last < first || last >= (type->length == UNKNOWN_LENGTH ? INT32_MAX : type->length)) {
    front_error(f, location, "array designator index (%lld) exceeds array bounds",
                (long long)(first < 0 ? first : last));
  } else {
    top(f)->index = (uint32_t)first;
    *repeats = (uint32_t)(last - first);
    return true;
  }
  return false;
}

static bool starts_designator(Front *f) {
  return f->token.kind == '.' || f->token.kind == '[' || (token_is_identifier(&f->token) && token_peek(f)->kind == ':');
}

/* After an error the parser is unwinding, or the cursor is at some part that the value can be checked against. */
static void parse_designation(Front *f, uint32_t base, uint32_t *repeats) {
  f->cursors.count = base + 1;
  for (bool is_valid = true, is_first = true; starts_designator(f); is_first = false) {
    if (!is_first && is_valid) {
      Part part = current_part(f);
      is_valid = type_is_aggregate(part.type) && !*repeats;
      if (is_valid)
        enter(f, part);
      else
        front_error(f, f->token.location, "designator cannot go into type '%s' here", type_text(f, part.type));
    }
    if (token_accept(f, '[')) {
      is_valid &= parse_index_designator(f, repeats);
    } else {
      token_accept(f, '.');
      is_valid &= parse_member_designator(f);
    }
    if (token_accept(f, ':')) return;
  }
  token_accept(f, '=');
}

/* Gives the elements after the first the same parts, of which those from `first_part` on have just been collected. */
static void repeat(Front *f, Initializer *init, Part element, uint32_t first_part, uint32_t repeats) {
  uint32_t size = type_size(element.type);
  uint32_t count = init->parts.count - first_part;
  if ((uint64_t)repeats * (count ? count : 1) > 1 << 24 || element.offset + (repeats + 1ULL) * size > MAX_OBJECT_SIZE)
    diagnose(f->sources, SEVERITY_FATAL, f->token.location, "array designator range is too large");
  for (uint32_t i = 1; i <= repeats; i++) {
    if (init->data) data_copy(f, init->data, element.offset + i * size, init->data, element.offset, size);
    for (uint32_t k = 0; k < count; k++) {
      Part copy = init->parts.items[first_part + k];
      copy.offset += i * size;
      record_part(f, init, copy);
    }
  }
}

static void parse_element(Front *f, Initializer *init, Expr *x) {
  Part part = current_part(f);
  if (!x && f->token.kind == '{') {
    if (init->has_designator) record_part(f, init, part);
    parse_braces(f, init, part);
    return;
  }
  if (!x) x = parse_assignment(f);
  while (type_is_aggregate(part.type) && !is_string_for(x, part.type) &&
         !(part.type->kind == TYPE_RECORD && type_same(x->type, part.type))) {
    enter(f, part);
    if (is_exhausted(top(f))) {
      front_error(f, x->location, "initializer for aggregate with no elements requires explicit braces");
      return;
    }
    part = current_part(f);
  }
  put_value(f, init, part, x);
}

static void skip_excess(Front *f, bool *has_warned) {
  if (!*has_warned) front_warning(f, f->token.location, "excess elements in initializer");
  *has_warned = true;
  if (f->token.kind == '{')
    parse_braces(f, &(Initializer){0}, (Part){type_array(f, type_of(f, TYPE_INT, 1), UNKNOWN_LENGTH), 0, NULL});
  else
    parse_assignment(f);
}

static bool goes_on(Front *f) { return token_accept(f, ',') && f->token.kind != '}'; }

/* Gives the number of elements. */
static uint32_t parse_aggregate(Front *f, Initializer *init, Part whole) {
  bool has_warned = false;
  Expr *pending = f->token.kind == TOKEN_STRING ? parse_assignment(f) : NULL;
  if (pending && is_string_for(pending, whole.type)) {
    uint32_t length = put_value(f, init, whole, pending);
    while (goes_on(f)) skip_excess(f, &has_warned);
    return length;
  }
  uint32_t base = f->cursors.count;
  uint32_t length = 0;
  enter(f, whole);
  do {
    /* A long table's expressions would otherwise take far more memory than its bytes. */
    Arena mark = scratch_begin(f->c);
    uint32_t repeats = 0;
    if (!pending && starts_designator(f)) {
      init->has_designator = true;
      parse_designation(f, base, &repeats);
    }
    if (!is_exhausted(top(f))) {
      uint32_t level = f->cursors.count - 1;
      uint32_t first_part = init->parts.count;
      Part element = current_part(f);
      parse_element(f, init, pending);
      repeat(f, init, element, first_part, repeats);
      f->cursors.items[level].index += repeats;
      if (f->cursors.items[base].index >= length) length = f->cursors.items[base].index + 1;
      step(f, base);
    } else if (!pending) {
      skip_excess(f, &has_warned);
    }
    pending = NULL;
    if (init->data) scratch_end(f->c, mark);
  } while (goes_on(f));
  f->cursors.count = base;
  return length;
}

static void parse_vector(Front *f, Initializer *init, Part part) {
  ExprList lanes = {0};
  Location location = f->token.location;
  do {
    bool is_braced = token_accept(f, '{');
    Expr *lane = expr_value(f, parse_assignment(f));
    SCRATCH_PUSH(f->c, lanes, lane);
    if (is_braced) token_expect(f, '}');
  } while (goes_on(f));
  f->location = location;
  put_value(f, init, part, expr_vector_literal(f, part.type, &lanes, true));
}

static uint32_t parse_braces(Front *f, Initializer *init, Part part) {
  front_nest(f);
  token_expect(f, '{');
  uint32_t length = 0;
  if (f->token.kind == '}') {
    if (!type_is_aggregate(part.type)) put_value(f, init, part, expr_int(f, 0));
  } else if (type_is_aggregate(part.type)) {
    length = parse_aggregate(f, init, part);
  } else if (type_is_vector(part.type)) {
    parse_vector(f, init, part);
  } else {
    length = f->token.kind == '{' ? parse_braces(f, init, part) : put_value(f, init, part, parse_assignment(f));
    for (bool has_warned = false; goes_on(f);) skip_excess(f, &has_warned);
  }
  token_expect(f, '}');
  front_unnest(f);
  return length;
}

/* A variable in constant memory with the collected parts, or NULL unless they are all constant. */
static Symbol *make_table(Front *f, const Initializer *init, const Symbol *variable) {
  uint32_t size = type_size(variable->type);
  /* Mostly zeros are cheaper to write than to keep. */
  if (size > (init->parts.count + 8ULL) * 128) return NULL;
  StaticData data = {0};
  for (uint32_t i = 0; i < init->parts.count; i++) {
    const Part *part = &init->parts.items[i];
    if (!data_write(f, &data, part->offset, type_size(part->type), part->value)) return NULL;
  }
  data_reserve(f, &data, size);
  Type *type = type_qualify(f, variable->type, qualifiers_in(IR_CONSTANT_SPACE));
  Symbol *table = symbol_new(f, SYMBOL_VARIABLE, variable->name, type, variable->location);
  table->is_defined = true;
  table->align = variable->align;
  table->data = arena_copy(f->c, &data, sizeof data);
  return table;
}

static Expr *store_parts(Front *f, const Initializer *init, Symbol *variable) {
  const Qualifiers *qualifiers = &variable->type->qualifiers;
  bool is_fixed = qualifiers->is_const && !qualifiers->is_volatile;
  bool is_long = init->parts.count > MOST_CONSTANT_STORES;
  Expr *object = expr_variable(f, variable);
  variable->use_count--;
  Symbol *table = is_fixed || is_long ? make_table(f, init, variable) : NULL;
  if (is_fixed) variable->table = table;
  if (table && is_long) return expr_store(f, object, expr_load(f, expr_variable(f, table)));

  ExprList steps = {0};
  uint64_t covered = 0;
  for (uint32_t i = 0; i < init->parts.count; i++) covered += type_size(init->parts.items[i].type);
  if (init->has_designator || covered != type_size(variable->type)) SCRATCH_PUSH(f->c, steps, expr_clear(f, object));
  for (uint32_t i = 0; i < init->parts.count; i++) {
    const Part *part = &init->parts.items[i];
    Expr *place = expr_part(f, object, part->type, part->offset);
    SCRATCH_PUSH(f->c, steps, part->value ? expr_store(f, place, part->value) : expr_clear(f, place));
  }
  return expr_new(f, EXPR_SEQUENCE, type_of(f, TYPE_VOID, 1), steps.count, steps.items);
}

Expr *parse_initializer(Front *f, Symbol *variable, Expr *value) {
  bool is_static = type_space(variable->type) != IR_PRIVATE;
  bool was_static = f->is_in_static_initializer;
  Initializer init = {.data = is_static ? NEW(f->c, StaticData) : NULL};
  Part whole = {variable->type, 0, NULL};
  /* The cursors of an enclosing initializer are not this one's. */
  CursorList outer = f->cursors;
  f->cursors = (CursorList){0};
  f->is_in_static_initializer = is_static;
  uint32_t length = !value && f->token.kind == '{' ? parse_braces(f, &init, whole)
                                                   : put_value(f, &init, whole, value ? value : parse_assignment(f));
  f->is_in_static_initializer = was_static;
  f->cursors = outer;
  f->location = variable->location;
  if (!type_is_complete(variable->type)) variable->type = type_array(f, variable->type->base, length);
  if (!is_static) return store_parts(f, &init, variable);
  data_reserve(f, init.data, type_size(variable->type));
  variable->data = init.data;
  return NULL;
}

Expr *parse_compound_literal(Front *f, Type *type) {
  if (!type_is_complete(type) && type->kind != TYPE_ARRAY)
    type = expr_error(f, "compound literal has incomplete type '%s'", type_text(f, type))->type;
  bool is_static = f->is_in_static_initializer || !f->current.symbol;
  bool is_global = type_space(type) == IR_GLOBAL || (f->version >= 200 && !type->qualifiers.has_space);
  IrSpace space = is_static && is_global                               ? IR_GLOBAL
                  : is_static || type_space(type) == IR_CONSTANT_SPACE ? IR_CONSTANT_SPACE
                                                                       : IR_PRIVATE;
  Symbol *variable = symbol_new(f, SYMBOL_VARIABLE, NULL, type_qualify(f, type, qualifiers_in(space)), f->location);
  variable->is_defined = true;
  Expr *initialization = parse_initializer(f, variable, NULL);
  Expr *object = expr_variable(f, variable);
  if (initialization) object->operands[0] = expr_then(f, initialization, object->operands[0]);
  return object;
}
