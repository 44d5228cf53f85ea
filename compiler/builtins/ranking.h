/* Chooses among the overloads of a built-in. Where Clang finds a best one, that wins. Where it would call them
 * ambiguous, as in sqrt(2) or max(1, 2u), other drivers often accept the call, so the narrowest overload that loses
 * nothing wins, much as in C's arithmetic. */
#ifndef WCL_BUILTINS_RANKING_H
#define WCL_BUILTINS_RANKING_H

#include "compiler/builtins/library.h"

typedef struct Leader {
  uint32_t candidate, score;
  bool is_tied;
} Leader;

/* Starts as zeros but for the arguments. */
typedef struct Ranking {
  const LibraryType *arguments;
  uint32_t argument_count;
  bool has_candidate;
  /* For each argument, its best conversion to any candidate. */
  uint8_t best_ranks[LIBRARY_MAX_PARAMETERS];
  Leader by_rank, by_loss;
} Ranking;

void ranking_offer(Ranking *ranking, uint32_t candidate, const LibraryType *parameters);
LibraryMatch ranking_winner(const Ranking *ranking, uint32_t *candidate);

#endif
