#include "compiler/builtins/ranking.h"

/* Clang's, from best to worst. */
typedef enum Rank {
  RANK_EXACT,
  RANK_QUALIFIED,
  RANK_PROMOTION,
  RANK_CONVERSION,
  RANK_SPLAT,
  RANK_DROPS_QUALIFIER,
  RANK_OTHER_POINTEE,
  RANK_NOT_VIABLE
} Rank;

/* Each outweighs any sum of those after it. */
enum { LOSS_POINTEE = 1 << 24, LOSS_POINTEE_SHAPE = 1 << 20, LOSS_NARROWING = 1 << 16, LOSS_SPLAT = 1 << 12 };

static bool is_number(const LibraryType *type) {
  return !type->is_pointer && type->base >= LIBRARY_BOOL && type->base <= LIBRARY_DOUBLE;
}

static Rank rank_pointer(const LibraryType *from, const LibraryType *to) {
  if (!from->is_pointer) return from->is_null_constant ? RANK_CONVERSION : RANK_NOT_VIABLE;
  bool same_space = from->space == to->space;
  if (!same_space && (to->space != IR_GENERIC || from->space == IR_CONSTANT_SPACE)) return RANK_NOT_VIABLE;
  if (from->base != to->base || from->lanes != to->lanes || from->is_atomic != to->is_atomic) return RANK_OTHER_POINTEE;
  if (from->is_const > to->is_const || from->is_volatile > to->is_volatile) return RANK_DROPS_QUALIFIER;
  return same_space ? RANK_EXACT : RANK_QUALIFIED;
}

static Rank rank_number(const LibraryType *from, const LibraryType *to) {
  if (!is_number(from)) return RANK_NOT_VIABLE;
  if (from->base == to->base && from->lanes == to->lanes) return RANK_EXACT;
  if (from->lanes > 1) return RANK_NOT_VIABLE;
  if (to->lanes > 1) return RANK_SPLAT;
  bool promotes =
      from->base < LIBRARY_INT ? to->base == LIBRARY_INT : from->base >= LIBRARY_HALF && to->base == from->base + 1;
  return promotes ? RANK_PROMOTION : RANK_CONVERSION;
}

static Rank rank_conversion(const LibraryType *from, const LibraryType *to) {
  if (to->is_pointer) return rank_pointer(from, to);
  if (is_number(to)) return rank_number(from, to);
  if (from->is_pointer) return RANK_NOT_VIABLE;
  if (to->base == LIBRARY_IMAGE) {
    WclAccess access = from->access == WCL_ACCESS_NONE ? WCL_READ_ONLY : from->access;
    bool same = from->base == LIBRARY_IMAGE && from->image_kind == to->image_kind && access == to->access;
    return same ? RANK_EXACT : RANK_NOT_VIABLE;
  }
  if (from->base == to->base) return RANK_EXACT;
  bool is_integer = is_number(from) && from->base < LIBRARY_HALF && from->lanes == 1;
  return (to->base == LIBRARY_SAMPLER ? is_integer : from->is_null_constant) ? RANK_CONVERSION : RANK_NOT_VIABLE;
}

static uint32_t loss(const LibraryType *from, const LibraryType *to, Rank rank) {
  if (to->is_pointer) {
    uint32_t pointee = rank == RANK_OTHER_POINTEE ? LOSS_POINTEE + (from->base != to->base) * LOSS_POINTEE_SHAPE : 0;
    return pointee + rank + (from->space != to->space);
  }
  if (!is_number(to)) return 0;
  bool narrows = to->base < from->base || (to->base == LIBRARY_HALF && from->base != LIBRARY_HALF);
  return narrows * LOSS_NARROWING + (rank == RANK_SPLAT) * LOSS_SPLAT + to->base;
}

static void challenge(Leader *leader, bool is_first, uint32_t candidate, uint32_t score) {
  if (is_first || score < leader->score) {
    *leader = (Leader){candidate, score, false};
  } else if (score == leader->score) {
    leader->is_tied = true;
  }
}

void ranking_offer(Ranking *ranking, uint32_t candidate, const LibraryType *parameters) {
  Rank ranks[LIBRARY_MAX_PARAMETERS];
  for (uint32_t i = 0; i < ranking->argument_count; i++) {
    ranks[i] = rank_conversion(&ranking->arguments[i], &parameters[i]);
    if (ranks[i] == RANK_NOT_VIABLE) return;
  }
  bool is_first = !ranking->has_candidate;
  uint32_t total_rank = 0;
  uint32_t total_loss = 0;
  for (uint32_t i = 0; i < ranking->argument_count; i++) {
    if (is_first || ranks[i] < ranking->best_ranks[i]) ranking->best_ranks[i] = (uint8_t)ranks[i];
    total_rank += ranks[i];
    total_loss += loss(&ranking->arguments[i], &parameters[i], ranks[i]);
  }
  challenge(&ranking->by_rank, is_first, candidate, total_rank);
  challenge(&ranking->by_loss, is_first, candidate, total_loss);
  ranking->has_candidate = true;
}

LibraryMatch ranking_winner(const Ranking *ranking, uint32_t *candidate) {
  if (!ranking->has_candidate) return LIBRARY_NO_MATCH;
  uint32_t best_total = 0;
  for (uint32_t i = 0; i < ranking->argument_count; i++) best_total += ranking->best_ranks[i];
  bool beats_all = ranking->by_rank.score == best_total && !ranking->by_rank.is_tied;
  const Leader *winner = beats_all ? &ranking->by_rank : &ranking->by_loss;
  *candidate = winner->candidate;
  return winner->is_tied ? LIBRARY_AMBIGUOUS : LIBRARY_FOUND;
}
