#include "compiler/contain/container.h"

#include "compiler/opt/opt.h"

StoreProof *contain_stores(IrFunction *entry, const LaunchFacts *launch) {
  Compilation *c = entry->module->c;
  Arena mark = scratch_begin(c);
  uint32_t count = entry->module->functions.count;
  Container k = {.c = c,
                 .entry = entry,
                 .unproved = SCRATCH_ARRAY(c, StoreList, count),
                 .pools = SCRATCH_ARRAY(c, IrValue *, count)};
  k.functions = ir_reachable_functions(entry, &k.function_count);
  find_objects(&k);
  StoreProof *proof = prove_stores(&k, launch);
  guard_stores(&k);
  for (uint32_t i = 0; i < k.function_count; i++) {
    IrFunction *function = k.functions[i];
    if (c->validate) ir_validate(function, "containing stores");
    if (k.unproved[function->index].count && entry->module->optimize) opt_clean(function);
  }
  scratch_end(c, mark);
  return proof;
}
