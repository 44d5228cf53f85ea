/* Labels and the cases of a switch. */
#include <stdlib.h>

#include "compiler/front/parser/parser.h"

bool starts_label(Front *f) {
  Keyword keyword = token_keyword(&f->token);
  return keyword == KEYWORD_CASE || keyword == KEYWORD_DEFAULT ||
         (token_is_identifier(&f->token) && token_peek(f)->kind == ':');
}

/* A label outlives the scratch memory of an initializer that names it. */
Stmt *label_named(Front *f, Name *name, Location location) {
  void **slot = map_slot(f->c, &f->current.labels, (const void *)&name, sizeof(Name *));
  if (*slot) return *slot;
  Stmt *label = NEW(f->c, Stmt);
  *label = (Stmt){.kind = STMT_LABEL, .location = location, .name = name};
  if (*name->text) LIST_PUSH(f->c, f->current.label_list, label);
  return *slot = label;
}

static uint64_t parse_bound(Front *f, const Stmt *owner) {
  Expr *bound = parse_integer_constant(f, "case value");
  return owner ? expr_convert(f, bound, owner->expr->type)->bits[0] ^ owner->cases->bias : 0;
}

static Stmt *parse_case(Front *f) {
  Stmt *owner = f->current.innermost_switch;
  Stmt *label = stmt_new(f, STMT_CASE, NULL);
  const Token word = token_advance(f);
  if (!owner) front_error(f, word.location, "'%s' statement not in switch statement", word.name->text);
  if (token_keyword(&word) == KEYWORD_CASE) {
    label->location = f->token.location;
    uint64_t low = parse_bound(f, owner);
    uint64_t high = token_accept(f, TOKEN_ELLIPSIS) ? parse_bound(f, owner) : low;
    if (owner && low <= high && !f->is_poisoned) LIST_PUSH(f->c, owner->cases->ranges, (Case){low, high, label});
  } else if (owner) {
    if (owner->cases->default_label) front_error(f, word.location, "multiple default labels in one switch");
    owner->cases->default_label = label;
  }
  token_expect(f, ':');
  return label;
}

Stmt *parse_label(Front *f) {
  f->current.entry_count++;
  if (token_keyword(&f->token)) return parse_case(f);
  Token token = token_advance(f);
  token_advance(f);
  Stmt *label = label_named(f, token.name, token.location);
  if (label->is_defined) {
    front_clash(f, token.location, "redefinition of label", token.name, label->location);
    return stmt_new(f, STMT_LABEL, NULL);
  }
  label->is_defined = true;
  label->location = token.location;
  return label;
}

static int compare_cases(const void *left, const void *right) {
  const Case *a = left;
  const Case *b = right;
  if (a->low != b->low) return a->low < b->low ? -1 : 1;
  return (a->label->location > b->label->location) - (a->label->location < b->label->location);
}

void check_cases(Front *f, Cases *cases) {
  Case *ranges = cases->ranges.items;
  if (cases->ranges.count) qsort(ranges, cases->ranges.count, sizeof *ranges, compare_cases);
  for (uint32_t i = 1; i < cases->ranges.count; i++)
    if (ranges[i].low <= ranges[i - 1].high)
      front_name_error(f, ranges[i].label->location, "duplicate case value '%lld'",
                       (long long)(ranges[i].low - cases->bias));
}
