/* The types and enumerators that every program starts with. A program may hide them with its own. */
#include <stdlib.h>
#include <string.h>

#include "compiler/front/state.h"

static const struct {
  const char *name;
  bool is_signed;
} address_sized[] = {{"size_t", false}, {"ptrdiff_t", true}, {"intptr_t", true}, {"uintptr_t", false}};

static Symbol *predefine(Front *f, SymbolKind kind, const char *name, Type *type) {
  Symbol *symbol = symbol_new(f, kind, sources_name(f->sources, name, strlen(name)), type, 0);
  scope_bind(f, symbol);
  return symbol;
}

static Type *predefine_alias(Front *f, const char *name, TypeKind kind) {
  Type *type = type_copy(f, type_of(f, kind, 1));
  type->alias = name;
  return predefine(f, SYMBOL_TYPEDEF, name, type)->type;
}

static void predefine_atomic(Front *f, const char *value_name, TypeKind kind) {
  predefine_alias(f, arena_format(f->c, "atomic_%s", value_name), kind)->is_atomic = true;
}

static void predefine_numbers(Front *f) {
  for (TypeKind kind = TYPE_CHAR; kind <= TYPE_DOUBLE; kind++) {
    const char *name = type_kind_name(kind);
    if (*name == 'u') predefine(f, SYMBOL_TYPEDEF, name, type_of(f, kind, 1));
    if (kind >= TYPE_INT && kind != TYPE_HALF) predefine_atomic(f, name, kind);
    for (uint32_t lanes = 2; lanes <= IR_MAX_LANES; lanes++)
      if (is_vector_length(lanes))
        predefine(f, SYMBOL_TYPEDEF, arena_format(f->c, "%s%u", name, lanes), type_of(f, kind, lanes));
  }
  for (size_t i = 0; i < COUNT_OF(address_sized); i++) {
    TypeKind kind = type_address_sized(f, address_sized[i].is_signed)->kind;
    predefine_alias(f, address_sized[i].name, kind)->is_address_sized = true;
    predefine_atomic(f, address_sized[i].name, kind);
  }
}

typedef struct Enumerator {
  const char *name;
  uint16_t value;
} Enumerator;

static void predefine_enumerators(Front *f, const Enumerator *enumerators, size_t count) {
  for (size_t i = 0; i < count; i++)
    predefine(f, SYMBOL_ENUMERATOR, enumerators[i].name, type_of(f, TYPE_INT, 1))->enumerator = enumerators[i].value;
}

/* Macros from OpenCL C 2.0 on. An earlier program may use them too, or have its own. */
static void predefine_later_constants(Front *f) {
  static const Enumerator constants[] = {{"CLK_IMAGE_MEM_FENCE", IR_FENCE_IMAGE},
                                         {"ATOMIC_FLAG_INIT", 0},
                                         {"CLK_sRGB", 0x10BF},
                                         {"CLK_sRGBx", 0x10C0},
                                         {"CLK_sRGBA", 0x10C1},
                                         {"CLK_sBGRA", 0x10C2},
                                         {"CLK_ABGR", 0x10C3},
                                         {"CLK_UNORM_INT_101010_2", 0x10E0}};
  predefine_enumerators(f, constants, COUNT_OF(constants));
}

static void predefine_memory_model(Front *f) {
  static const Enumerator enumerators[] = {
      {"memory_order_relaxed", 0},         {"memory_order_acquire", 2},  {"memory_order_release", 3},
      {"memory_order_acq_rel", 4},         {"memory_order_seq_cst", 5},  {"memory_scope_work_item", 0},
      {"memory_scope_work_group", 1},      {"memory_scope_device", 2},   {"memory_scope_all_devices", 3},
      {"memory_scope_all_svm_devices", 3}, {"memory_scope_sub_group", 4}};
  predefine_enumerators(f, enumerators, COUNT_OF(enumerators));
  predefine_alias(f, "memory_order", TYPE_INT);
  predefine_alias(f, "memory_scope", TYPE_INT);
  predefine_alias(f, "cl_mem_fence_flags", TYPE_UINT);
  predefine_atomic(f, "flag", TYPE_INT);
}

void predefine_names(Front *f) {
  predefine_numbers(f);
  predefine_memory_model(f);
  predefine_later_constants(f);
  for (TypeKind kind = TYPE_SAMPLER; kind <= TYPE_EVENT; kind++)
    predefine(f, SYMBOL_TYPEDEF, type_kind_name(kind), type_of(f, kind, 1));
  for (WclImageKind kind = WCL_IMAGE_1D; kind <= WCL_IMAGE_3D; kind++)
    predefine(f, SYMBOL_TYPEDEF, type_image_name(kind), type_image(f, kind, WCL_READ_ONLY));
}

Type *predefined_number_type(Front *f, const char *name) {
  for (size_t i = 0; i < COUNT_OF(address_sized); i++)
    if (!strcmp(name, address_sized[i].name)) return type_address_sized(f, address_sized[i].is_signed);
  for (TypeKind kind = TYPE_CHAR; kind <= TYPE_DOUBLE; kind++) {
    size_t length = strlen(type_kind_name(kind));
    if (strncmp(name, type_kind_name(kind), length) != 0) continue;
    if (!name[length]) return type_of(f, kind, 1);
    char *end = NULL;
    unsigned long lanes = strtoul(name + length, &end, 10);
    if (!*end && name[length] != '0' && is_vector_length(lanes)) return type_of(f, kind, (uint32_t)lanes);
  }
  return NULL;
}
