/* Calls into the built-in library, and the built-in variables. */
#include "compiler/front/front.h"
#include "compiler/spirv/reader.h"

static LibraryType number_type(const Reader *r, IrType type, bool is_signed) {
  require(r, type.kind != IR_VOID && type.kind != IR_POINTER, "an operand is not a number");
  LibraryBase base = type.kind == IR_BOOL ? LIBRARY_BOOL : (LibraryBase)(LIBRARY_HALF + type.kind - IR_F16);
  if (ir_is_integer(type)) base = (LibraryBase)(LIBRARY_CHAR + 2 * (type.kind - IR_I8) + !is_signed);
  return (LibraryType){.base = base, .lanes = type.lanes};
}

LibraryType library_type(const Reader *r, const Type *type, bool is_signed) {
  if (type->kind == TYPE_IMAGE)
    return (LibraryType){.base = LIBRARY_IMAGE, .lanes = 1, .image_kind = type->image_kind, .access = type->access};
  const Type *number = type->kind == TYPE_POINTER ? pointee_of(r, type) : type;
  LibraryType result = number_type(r, number->ir, is_signed);
  result.is_pointer = number != type;
  result.space = type->ir.space;
  return result;
}

const char *number_type_name(const Reader *r, const Type *type, bool is_signed) {
  static const char *const names[] = {"void", "bool", "char",  "uchar", "short", "ushort", "int",
                                      "uint", "long", "ulong", "half",  "float", "double"};
  LibraryType number = number_type(r, type->ir, is_signed);
  return arena_format(r->c, "%s%.0u", names[number.base], number.lanes > 1 ? number.lanes : 0);
}

const char *rounding_suffix(const Reader *r, uint32_t mode) {
  static const char *const suffixes[] = {[SpvFPRoundingModeRTE] = "_rte",
                                         [SpvFPRoundingModeRTZ] = "_rtz",
                                         [SpvFPRoundingModeRTP] = "_rtp",
                                         [SpvFPRoundingModeRTN] = "_rtn"};
  require(r, mode < COUNT_OF(suffixes), "a rounding mode is invalid");
  return suffixes[mode];
}

static void add_argument(const Reader *r, Call *call, LibraryType type, IrValue *value) {
  require(r, call->count < LIBRARY_MAX_PARAMETERS, "there are too many operands");
  call->types[call->count] = type;
  call->values[call->count++] = value;
}

void add_operand(const Reader *r, Call *call, Operand operand, bool is_signed) {
  add_argument(r, call, library_type(r, operand.type, is_signed), operand.value);
}

void add_number(const Reader *r, Call *call, IrValue *value, bool is_signed) {
  add_argument(r, call, number_type(r, value->type, is_signed), value);
}

IrValue *emit_call(Reader *r, const Call *call) {
  IrFunction *callee = front_load_builtin(r->module, call->name, call->types, call->count, NULL);
  if (!callee) refuse(r, "the module is malformed: %s does not take these operands", call->name);
  IrValue *arguments[LIBRARY_MAX_PARAMETERS];
  for (uint32_t i = 0; i < call->count; i++) {
    IrType wanted = callee->parameters.items[i]->type;
    IrValue *value = call->values[i];
    /* Producers pass a scalar where OpenCL C widens one. */
    if (value->type.lanes == 1) value = ir_splat(&r->b, value, wanted.lanes);
    arguments[i] = (value->type.kind == IR_I64 ? fitted_size : fitted)(r, value, wanted);
  }
  return ir_call(&r->b, callee, call->count, arguments);
}

static IrValue *built_in_lane(Reader *r, uint32_t built_in, uint32_t lane) {
  static const char relations[][3] = {"eq", "ge", "gt", "le", "lt"};
  uint32_t relation = built_in - SpvBuiltInSubgroupEqMask;
  if (relation < COUNT_OF(relations)) {
    Call call = {.name = arena_format(r->c, "get_sub_group_%s_mask", relations[relation])};
    return ir_extract(&r->b, emit_call(r, &call), lane);
  }
  require(r, lane < 3, "a built-in variable has the wrong type");
  IrOp op = IR_WORK_DIM;
  switch (built_in) {
  case SpvBuiltInGlobalLinearId: return emit_call(r, &(Call){.name = "get_global_linear_id"});
  case SpvBuiltInLocalInvocationIndex: return emit_call(r, &(Call){.name = "get_local_linear_id"});
  case SpvBuiltInSubgroupSize: return emit_call(r, &(Call){.name = "get_sub_group_size"});
  case SpvBuiltInSubgroupMaxSize: return emit_call(r, &(Call){.name = "get_max_sub_group_size"});
  case SpvBuiltInNumSubgroups: return emit_call(r, &(Call){.name = "get_num_sub_groups"});
  case SpvBuiltInNumEnqueuedSubgroups: return emit_call(r, &(Call){.name = "get_enqueued_num_sub_groups"});
  case SpvBuiltInSubgroupId: return emit_call(r, &(Call){.name = "get_sub_group_id"});
  case SpvBuiltInSubgroupLocalInvocationId: return emit_call(r, &(Call){.name = "get_sub_group_local_id"});
  case SpvBuiltInWorkDim: break;
  case SpvBuiltInGlobalInvocationId: op = IR_GLOBAL_ID; break;
  case SpvBuiltInLocalInvocationId: op = IR_LOCAL_ID; break;
  case SpvBuiltInWorkgroupId: op = IR_GROUP_ID; break;
  case SpvBuiltInGlobalSize: op = IR_GLOBAL_SIZE; break;
  case SpvBuiltInGlobalOffset: op = IR_GLOBAL_OFFSET; break;
  case SpvBuiltInWorkgroupSize: op = IR_LOCAL_SIZE; break;
  case SpvBuiltInEnqueuedWorkgroupSize: op = IR_ENQUEUED_LOCAL_SIZE; break;
  case SpvBuiltInNumWorkgroups: op = IR_NUM_GROUPS; break;
  default: refuse(r, "built-in variable %u is not supported", built_in);
  }
  return ir_query(&r->b, op, lane);
}

/* Each use gets a private copy, which the optimizer takes away again. */
IrValue *built_in_variable(Reader *r, const Entry *entry) {
  const Type *type = entry->type->element;
  require(r, ir_is_integer(type->ir) && type->ir.lanes <= 4, "a built-in variable has the wrong type");
  IrValue *lanes[4], *copy = new_temporary(r, type);
  for (uint32_t i = 0; i < type->ir.lanes; i++)
    lanes[i] = ir_resize(&r->b, built_in_lane(r, entry->decorations.built_in - 1, i), type->ir.kind, false);
  ir_store(&r->b, copy, ir_vector(&r->b, type->ir.lanes, lanes), type->align);
  return copy;
}
