/* Ranges as a formula: steps that each derive one range from earlier ones. The steps follow from the code alone, so
 * they can be kept when the code is gone, and evaluated again for each launch, whose sizes and arguments are known. */
#ifndef WCL_ANALYSIS_FORMULA_H
#define WCL_ANALYSIS_FORMULA_H

#include "compiler/analysis/range.h"

typedef enum RangeRule {
  RULE_ANY,
  RULE_CONSTANT,  /* `bits` */
  RULE_INPUT,     /* what `op`, a query or IR_ARGUMENT, gives with `bits` as its immediate */
  RULE_OPERATION, /* this and the next four: the functions of range.h */
  RULE_JOIN,
  RULE_MEET,
  RULE_ASSUME, /* bit 0 of `bits` is `is_second`, and bit 1 `truth` */
  RULE_INDUCT,
  RULE_UP_TO,     /* (x): from 0 to its greatest */
  RULE_IF_WITHIN, /* (guess, x): the guess, a RULE_UP_TO, if it covers x */
  RULE_SPANNED,   /* (low, high): from the one to the other, if no member of `low` is above one of `high` */
  RULE_TRIPS      /* (counter, step): from 0 to how often the step can be added without leaving the counter's range */
} RangeRule;

enum { RANGE_STEP_OPERANDS = 4 };

typedef struct RangeStep {
  uint8_t rule, op, width;
  /* Indices of earlier steps. Step 0 is a RULE_ANY, and stands for the operands that a rule does not have. */
  uint32_t operands[RANGE_STEP_OPERANDS];
  uint64_t bits;
} RangeStep;

/* What is known of a launch. Any pointer but `local_size` may be NULL, and a local size may be 0, for unknown. */
typedef struct LaunchFacts {
  const uint32_t *local_size, *global_size, *global_offset;
  /* The argument block. */
  const uint8_t *arguments;
  /* No global size with its offset is larger, unless this is 0. */
  uint32_t id_limit;
} LaunchFacts;

/* `earlier` holds the ranges of the steps before it. */
Range evaluate_range_step(const RangeStep *step, const Range *earlier, const LaunchFacts *facts);

#endif
