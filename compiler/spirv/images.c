/* Image instructions, as calls of the library's image functions. */
#include <stddef.h>

#include "compiler/spirv/reader.h"

/* The host API's CL_R, CL_SNORM_INT8 and CL_SIGNED_INT8. SPIR-V counts orders and types from the first two. */
enum { FIRST_ORDER = 0x10b0, FIRST_TYPE = 0x10d0, FIRST_SIGNED_TYPE = 0x10d7, SIGNED_TYPES = 3 };

static Operand next_image(Reader *r) {
  Operand image = next_operand(r);
  require(r, image.type->kind == TYPE_IMAGE, "an operand is not an image");
  return image;
}

static const Entry *next_sampled_image(Reader *r) {
  Entry *entry = next_entry(r);
  operand_of(r, entry);
  require(r, entry->sampler, "an operand does not come from OpSampledImage");
  return entry;
}

static IrValue *field(Reader *r, IrValue *image, size_t offset) {
  return ir_load(&r->b, IR_TYPE_I32, ir_offset_bytes(&r->b, image, (uint32_t)offset), 4);
}

/* The first `count` lanes, with zeros for those that `value` lacks. */
static IrValue *with_lanes(Reader *r, IrValue *value, uint32_t count) {
  IrValue *lanes[IR_MAX_LANES];
  for (uint32_t i = 0; i < count; i++)
    lanes[i] = i < value->type.lanes ? ir_extract(&r->b, value, i) : ir_constant(&r->b, ir_lane_type(value->type), 0);
  return ir_vector(&r->b, count, lanes);
}

static void add_coordinate(Reader *r, Call *call) {
  static const uint8_t lanes[] = {[WCL_IMAGE_1D] = 1, [WCL_IMAGE_1D_BUFFER] = 1, [WCL_IMAGE_1D_ARRAY] = 2,
                                  [WCL_IMAGE_2D] = 2, [WCL_IMAGE_2D_ARRAY] = 4,  [WCL_IMAGE_3D] = 4};
  add_number(r, call, with_lanes(r, next_value(r), lanes[call->types[0].image_kind]), true);
}

/* SPIR-V's integers have no sign, so the image's format decides between the two forms. Once code is generated for
 * a format, one of them is left. */
static IrValue *call_by_format(Reader *r, Call *call, const char *verb, IrType texel) {
  bool writes = verb[0] == 'w';
  call->name = arena_format(r->c, "%s_image%c", verb, texel.kind == IR_F16 ? 'h' : 'f');
  if (ir_is_float(texel)) return emit_call(r, call);
  IrBuilder *b = &r->b;
  IrValue *type = field(r, call->values[0], offsetof(WclImage, channel_type));
  IrValue *branch =
      ir_begin_if(b, ir_binary_bits(b, IR_ULT, ir_binary_bits(b, IR_SUB, type, FIRST_SIGNED_TYPE), SIGNED_TYPES));
  IrValue *result = writes ? branch : ir_add_result(b->function, branch, ir_type(IR_I32, 4));
  for (int is_signed = 1; is_signed >= 0; is_signed--) {
    if (!is_signed) ir_begin_else(b, branch);
    call->name = arena_format(r->c, "%s_image%s", verb, is_signed ? "i" : "ui");
    if (writes) call->types[2].base = is_signed ? LIBRARY_INT : LIBRARY_UINT;
    IrValue *value = emit_call(r, call);
    ir_break(b, branch, !writes, &value);
  }
  ir_end(b, branch);
  return result;
}

static IrValue *read_texel(Reader *r, const Type *type, Operand image, IrValue *sampler) {
  require(r, type->kind == TYPE_NUMBER, "a texel is not a number");
  Call call = {0};
  add_operand(r, &call, image, false);
  if (sampler) {
    add_number(r, &call, sampler, false);
    call.types[1].base = LIBRARY_SAMPLER;
  }
  add_coordinate(r, &call);
  return with_lanes(r, call_by_format(r, &call, "read", type->ir), type->ir.lanes);
}

void emit_image_write(Reader *r) {
  Call call = {0};
  add_operand(r, &call, next_image(r), false);
  add_coordinate(r, &call);
  IrValue *texel = with_lanes(r, next_value(r), 4);
  require(r, ir_lane_bits(texel->type) == 32 || texel->type.kind == IR_F16,
          "a texel's components are not halves and do not have 32 bits");
  add_number(r, &call, texel, false);
  call_by_format(r, &call, "write", texel->type);
}

static IrValue *query_size(Reader *r, const Type *type) {
  Operand image = next_image(r);
  WclImageKind kind = image.type->image_kind;
  IrValue *sizes[] = {
      field(r, image.value, offsetof(WclImage, width)),
      field(r, image.value, kind == WCL_IMAGE_1D_ARRAY ? offsetof(WclImage, layers) : offsetof(WclImage, height)),
      field(r, image.value, kind == WCL_IMAGE_2D_ARRAY ? offsetof(WclImage, layers) : offsetof(WclImage, depth))};
  require(r, ir_is_integer(type->ir), "a size is not an integer");
  return ir_resize(&r->b, with_lanes(r, ir_vector(&r->b, 3, sizes), type->ir.lanes), type->ir.kind, false);
}

static IrValue *query_format(Reader *r, size_t offset, uint32_t first) {
  return ir_binary_bits(&r->b, IR_SUB, field(r, next_image(r).value, offset), first);
}

IrValue *emit_image_value(Reader *r, const Type *type, Entry *result) {
  switch (r->cursor.op) {
  case SpvOpSampledImage: {
    require(r, type->kind == TYPE_SAMPLED_IMAGE, "the result has the wrong type");
    Operand image = next_image(r);
    result->sampler = fitted(r, next_value(r), IR_TYPE_I32);
    result->image_type = image.type;
    return image.value;
  }
  case SpvOpImage: return next_sampled_image(r)->value;
  case SpvOpImageSampleExplicitLod: {
    const Entry *sampled = next_sampled_image(r);
    return read_texel(r, type, (Operand){sampled->image_type, sampled->value}, sampled->sampler);
  }
  case SpvOpImageRead:
  case SpvOpImageFetch: return read_texel(r, type, next_image(r), NULL);
  case SpvOpImageQuerySize:
  case SpvOpImageQuerySizeLod: return query_size(r, type);
  case SpvOpImageQueryFormat: return query_format(r, offsetof(WclImage, channel_type), FIRST_TYPE);
  case SpvOpImageQueryOrder: return query_format(r, offsetof(WclImage, channel_order), FIRST_ORDER);
  default: return NULL;
  }
}
