/* Entry points, names, decorations and source positions. */
#include <string.h>

#include "compiler/spirv/reader.h"

enum { MAX_ALIGN = 1 << 16 };

static void read_linkage(Reader *r, Decorations *decorations) {
  decorations->linkage_name = without_hiding_prefix(next_string(r));
  uint32_t type = next_word(r);
  decorations->linkage = type == SpvLinkageTypeExport   ? IR_EXPORTED
                         : type == SpvLinkageTypeImport ? IR_IMPORTED
                                                        : IR_WEAK;
}

/* Those that only promise something, or that nothing here uses, are passed over. */
static void read_decoration(Reader *r, Decorations *decorations) {
  switch (next_word(r)) {
  case SpvDecorationBuiltIn: decorations->built_in = next_word(r) + 1; break;
  case SpvDecorationSpecId: decorations->specialization = next_word(r) + 1ULL; break;
  case SpvDecorationFPRoundingMode: decorations->rounding = next_word(r) + 1; break;
  case SpvDecorationCPacked: decorations->is_packed = true; break;
  case SpvDecorationSaturatedConversion: decorations->saturates = true; break;
  case SpvDecorationVolatile: decorations->is_volatile = true; break;
  case SpvDecorationReferencedIndirectlyINTEL: decorations->is_referenced_indirectly = true; break;
  case SpvDecorationRestrict: decorations->is_restrict = true; break;
  case SpvDecorationLinkageAttributes: read_linkage(r, decorations); break;
  case SpvDecorationAlignment:
    /* The lowest bit, because Clang extends the sign of 128. */
    decorations->align = next_word(r) | MAX_ALIGN;
    decorations->align &= -decorations->align;
    break;
  case SpvDecorationFuncParamAttr: {
    uint32_t attribute = next_word(r);
    decorations->is_by_value |= attribute == SpvFunctionParameterAttributeByVal;
    decorations->is_const |= attribute == SpvFunctionParameterAttributeNoWrite;
    decorations->is_restrict |= attribute == SpvFunctionParameterAttributeNoAlias;
    break;
  }
  default: break;
  }
}

static void add_group(Decorations *to, const Decorations *group) {
  if (group->built_in) to->built_in = group->built_in;
  if (group->specialization) to->specialization = group->specialization;
  if (group->rounding) to->rounding = group->rounding;
  if (group->align) to->align = group->align;
  if (group->linkage_name) to->linkage_name = group->linkage_name, to->linkage = group->linkage;
  to->is_packed |= group->is_packed;
  to->saturates |= group->saturates;
  to->is_by_value |= group->is_by_value;
  to->is_const |= group->is_const;
  to->is_restrict |= group->is_restrict;
  to->is_volatile |= group->is_volatile;
}

static void read_execution_mode(Reader *r) {
  Entry *function = next_entry(r);
  uint32_t mode = next_word(r);
  if (mode == SpvExecutionModeInitializer || mode == SpvExecutionModeFinalizer)
    refuse(r, "program initializers and finalizers are not supported");
  if (mode == SpvExecutionModeSubgroupsPerWorkgroup || mode == SpvExecutionModeSubgroupsPerWorkgroupId)
    function->sub_group_count = r->cursor;
  if (mode == SpvExecutionModeSubgroupSize) function->sub_group_size = r->cursor;
  r->module->forbids_contraction |= mode == SpvExecutionModeContractionOff;
  if (mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId) function->required_size = r->cursor;
  if (mode == SpvExecutionModeLocalSizeHint || mode == SpvExecutionModeLocalSizeHintId) function->size_hint = r->cursor;
}

static void read_entry_point(Reader *r) {
  if (next_word(r) != SpvExecutionModelKernel) refuse(r, "an entry point is a shader; only kernels are supported");
  EntryPoint entry_point = {.function = next_entry(r)};
  entry_point.name = next_string(r);
  LIST_PUSH(r->c, r->entry_points, entry_point);
}

/* llvm-spirv keeps the types of a kernel's arguments as "kernel_arg_type.KERNEL.TYPE,TYPE,". */
static void read_string(Reader *r) {
  static const char prefix[] = "kernel_arg_type.";
  Entry *string = next_result(r);
  string->name = next_string(r);
  string->kind = ENTRY_STRING;
  if (strncmp(string->name, prefix, strlen(prefix)) != 0) return;
  const char *kernel = string->name + strlen(prefix), *dot = strchr(kernel, '.');
  if (dot) *map_slot(r->c, &r->argument_types, kernel, (size_t)(dot - kernel)) = (void *)(dot + 1);
}

static void read_position(Reader *r) {
  uint16_t file = ir_add_file(r->module, next_of_kind(r, ENTRY_STRING)->name);
  uint32_t line = next_word(r);
  r->b.position = (IrPosition){line, (uint16_t)next_word(r), file};
}

static bool is_debug_instruction(Reader *r) {
  uint32_t set_at = r->cursor.at + 2;
  return set_at < r->cursor.end && entry_of(r, r->words[set_at])->kind == ENTRY_DEBUG_SET;
}

bool read_annotation(Reader *r) {
  Entry *target = NULL;
  switch (r->cursor.op) {
  case SpvOpEntryPoint: read_entry_point(r); return true;
  case SpvOpExecutionMode:
  case SpvOpExecutionModeId: read_execution_mode(r); return true;
  case SpvOpString: read_string(r); return true;
  case SpvOpName:
    target = next_entry(r);
    if (target->kind == ENTRY_UNDEFINED) target->name = next_string(r);
    return true;
  case SpvOpDecorate: read_decoration(r, &next_result(r)->decorations); return true;
  case SpvOpGroupDecorate:
    for (target = next_entry(r); has_more(r);) add_group(&next_result(r)->decorations, &target->decorations);
    return true;
  case SpvOpLine: read_position(r); return true;
  case SpvOpNoLine: r->b.position = (IrPosition){0}; return true;
  case SpvOpExtInst: return is_debug_instruction(r);
  case SpvOpNop:
  case SpvOpSource:
  case SpvOpSourceContinued:
  case SpvOpSourceExtension:
  case SpvOpMemberName:
  case SpvOpModuleProcessed:
  case SpvOpDecorationGroup:
  case SpvOpMemberDecorate:
  case SpvOpGroupMemberDecorate:
  case SpvOpDecorateId:
  case SpvOpDecorateString:
  case SpvOpMemberDecorateString: return true;
  default: return false;
  }
}
