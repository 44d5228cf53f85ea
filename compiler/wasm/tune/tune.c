/* The order of the last rewrites before the vectorizer. They wait until a function's parameters are known. */
#include "compiler/wasm/tune/tune.h"

#include "compiler/opt/opt.h"

typedef struct Tuner {
  const Unit *unit;
  IrFunction *function;
  const Variation *parameters;
  /* Its `function` is NULL after a change. */
  Divergence divergence;
} Tuner;

static bool run_pass(Tuner *t, TuningPass *pass, const char *name) {
  if (!t->divergence.function) t->divergence = analyze_lanes(t->unit, t->function, t->parameters);
  if (!pass(&t->divergence)) return false;
  t->divergence.function = NULL;
  ir_resolve_all(t->function);
  if (t->unit->c->validate) ir_validate(t->function, name);
  return true;
}
#define TUNE(t, pass) run_pass((t), (pass), #pass)

Divergence analyze_lanes(const Unit *unit, IrFunction *function, const Variation *parameters) {
  return analyze_divergence(function, unit->width > 1 ? SCOPE_STEP : SCOPE_LOOP, function->width, parameters);
}

void tune_function(Unit *unit, IrFunction *function, const Variation *parameters) {
  Tuner t = {unit, function, parameters, {0}};
  if (unit->has_lanes_in_loops && OPT_RUN(function, run_loops_in_lanes)) {
    unit->needs.prefers_tiles = true;
    OPT_RUN(function, opt_fold);
    OPT_RUN(function, opt_remove_dead_code);
  }
  OPT_RUN(function, mark_bounded_loops);
  if (unit->module->optimize) {
    if (function->width > 1) TUNE(&t, join_accesses);
    TUNE(&t, divide_small_numbers);
    if (TUNE(&t, narrow_lanes)) {
      OPT_RUN(function, opt_fold);
      OPT_RUN(function, opt_number_values);
      OPT_RUN(function, opt_remove_dead_code);
    }
    TUNE(&t, use_vector_idioms);
    if (OPT_RUN(function, rotate_loops)) t.divergence.function = NULL;
    TUNE(&t, poll_between_strips);
    if (function->width > 1) TUNE(&t, split_loop_exits);
    OPT_RUN(function, opt_remove_dead_code);
  }
  OPT_RUN(function, insert_polls);
}
