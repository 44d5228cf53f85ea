/* The state of one shader's generation, and the passes that generate.c runs on it. */
#ifndef WCL_WGSL_SHADER_H
#define WCL_WGSL_SHADER_H

#include "compiler/ir/builder.h"
#include "compiler/wgsl/launch.h"

typedef enum ArrayKind { ARRAY_STORAGE, ARRAY_UNIFORM, ARRAY_WORKGROUP, ARRAY_PRIVATE, ARRAY_TABLE } ArrayKind;

/* A WGSL variable that stands for some of the kernel's memory. */
typedef struct Array {
  ArrayKind kind;
  const char *name;
  /* Among the shader's arrays, and for storage among its bindings. */
  uint32_t index, binding;
  /* In bytes; 0 for storage, and where an override gives it. */
  uint32_t size;
  const char *size_override;
  /* Of a private array that is a variable of one function. */
  const IrFunction *owner;
  /* Of a table. */
  const uint32_t *words;
  /* The name of its function for INTRINSIC_COMPARE_EXCHANGE; NULL while it needs none. */
  const char *exchanger;
  /* The bytes of an element: what the widest load would like, and the most that all accesses allow. */
  uint32_t wanted_width, allowed_width;
  bool is_written, is_atomic, has_integers, has_signed_order, has_unsigned_order;
  /* What the accesses ask for: true atomics or volatile ones, stores of less than a word, and the widest lane read. */
  bool needs_atomics;
  uint32_t narrow_stores, widest_lane;
  /* How many more of its small loads have a known place in a vec4 than not. */
  int32_t placed_loads;
  /* A bit for the largest power of two that divides each access's address and size. */
  uint32_t fits;
  /* An access lies in another function than the entry, or in the scratch buffer. */
  bool has_distant_access;
  /* See memory/combine_stores.c. */
  bool combines_stores;
  /* When not 0, each element holds only this many of the memory's bytes, so that a narrow store is a plain one. */
  uint32_t cell;
  /* A fence orders its accesses: see memory/fences.c. */
  bool is_ordered;
} Array;

/* From BUILTIN_LOCAL_INDEX on they are scalars. */
typedef enum Builtin {
  BUILTIN_GLOBAL_ID,
  BUILTIN_LOCAL_ID,
  BUILTIN_GROUP_ID,
  BUILTIN_LOCAL_INDEX,
  BUILTIN_LANE,
  BUILTIN_SUBGROUP_ID,
  BUILTIN_SUBGROUP_SIZE,
  BUILTINS
} Builtin;

typedef struct Shader {
  Compilation *c;
  IrModule *module;
  IrFunction *entry;
  const WgslLaunch *launch;
  /* The local size and the sizes of local slots are overrides. The latter have these names, by slot. */
  bool is_generic;
  const char **size_overrides;
  /* See sub_groups.c. */
  bool uses_subgroups;
  /* See items/coarsen.c, which may also give `launch` larger groups. */
  uint32_t items_per_invocation, item_dimension;
  /* Workgroup storage that the layout has to leave free, and what it took. */
  uint32_t reserved_storage, used_storage;
  LIST(Array *) arrays;
  Map names, intrinsics, intrinsics_by_index;
  /* Bits by Builtin: those that any function reads, and those that functions other than the entry do. */
  uint32_t builtins, shared_builtins;
  /* It has the workgroup variable through which work-items agree on a branch. */
  bool votes;
  /* One of the arrays that fences order, in storage if any is; NULL when there is none. */
  const Array *ordered;
  /* See numbers/double_tables.c; NULL while there is none. */
  Array *doubles;
  WgslShader result;
} Shader;

/* names.c: a WGSL identifier like `wanted`, which `scope` then holds, and neither it nor the module held before. */
void reserve_names(Shader *s);
const char *claim_name(Shader *s, Map *scope, const char *wanted);

/* shader.c. The functions with bodies that the entry reaches, callees first. */
IrFunction **defined_functions(const Shader *s, uint32_t *count);
Array *new_array(Shader *s, ArrayKind kind, const char *name);
IrType element_type(const Array *array);
bool has_signed_atomics(const Array *array);
uint32_t loops_around(const IrValue *value);
/* What a copy of the instruction adds to the work of a driver, which inlines every call. Large costs are cut short. */
uint32_t cost_to_compile(const IrModule *module, const IrValue *value);
/* For an operation that a pass does not know. */
_Noreturn void refuse_operation(const IrFunction *function, IrOp op);

/* intrinsics.c */
typedef enum IntrinsicKind {
#define INTRINSIC(ENUM, name, operand_count, flags, text, signed_text) INTRINSIC_##ENUM,
#include "compiler/wgsl/intrinsics.h"
#undef INTRINSIC
} IntrinsicKind;

typedef enum IntrinsicFlag {
  INTRINSIC_READS = 1,
  INTRINSIC_WRITES = 2,
  /* WGSL takes its value to differ between work-items. */
  INTRINSIC_VARIES = 4,
  /* It is a barrier. */
  INTRINSIC_WAITS = 8,
  /* Its subject is an array's index. */
  INTRINSIC_ON_ARRAY = 16
} IntrinsicFlag;

typedef struct IntrinsicInfo {
  const char *name, *text, *signed_text;
  uint8_t operand_count, flags;
} IntrinsicInfo;

typedef struct Intrinsic {
  IntrinsicKind kind;
  uint32_t subject;
  const IntrinsicInfo *info;
  const Array *array;
  IrFunction *function;
} Intrinsic;

IrValue *call_intrinsic(Shader *s, IrBuilder *b, IntrinsicKind kind, uint32_t subject, IrType result,
                        IrValue *const *operands);
/* NULL unless the value is a call of one. */
const Intrinsic *intrinsic_of(const Shader *s, const IrValue *value);

/* lower_launch.c. `dimension` is 0 for a scalar. */
IrValue *read_builtin(Shader *s, IrBuilder *b, Builtin builtin, uint32_t dimension);
/* The word at that byte offset in the uniform block. */
IrValue *read_launch(Shader *s, IrBuilder *b, size_t offset);
#define READ_RANGE(s, b, member, dimension) \
  read_launch(s, b, offsetof(UniformRange, member) + sizeof(uint32_t) * (dimension))
/* WebGPU runs whole groups, so the items that a partial group lacks return at once, as do those that only fill a
 * subgroup. */
void dismiss_surplus_items(Shader *s, IrFunction *item, const WgslLaunch *launch);

/* sub_groups.c. The width of the one row that a shader with subgroups has. */
uint32_t padded_group_size(const Shader *s);
/* False if the finished entry holds a state machine, after whose branches invocations need not meet again. */
bool keeps_subgroups_together(const Shader *s);

/* The passes, which generate.c lists and describes. Those with a function run on each, callees first. */
void lower_sub_groups(Shader *s);
void coarsen(Shader *s);
void unroll_counted_loops(Shader *s);
void split_doubles(Shader *s);
void merge_accesses(Shader *s, IrFunction *function);
void lower_memory(Shader *s);
void combine_stores(Shader *s);
void lower_fences(Shader *s, IrFunction *function);
void lower_launch(Shader *s, IrFunction *function);
void lower_soft(Shader *s);
void lower_widths(Shader *s, IrFunction *function);
void pin_roundings(Shader *s, IrFunction *function);
void move_end_tests(Shader *s, IrFunction *function);
void repeat_tight_loops(Shader *s, IrFunction *function);
void lower_barriers(Shader *s);

const char *emit_module(Shader *s);
/* Of the functions that it may add, each with its opening parenthesis. NULL past the last. */
const char *helper_name(uint32_t index);

#endif
