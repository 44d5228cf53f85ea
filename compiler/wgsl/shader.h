/* The state of one shader's generation, and the passes that generate.c runs on it. */
#ifndef WCL_WGSL_SHADER_H
#define WCL_WGSL_SHADER_H

#include "compiler/ir/builder.h"
#include "compiler/wgsl/launch.h"

typedef enum ArrayKind { ARRAY_STORAGE, ARRAY_UNIFORM, ARRAY_WORKGROUP, ARRAY_PRIVATE } ArrayKind;

/* A WGSL variable that stands for some of the kernel's memory. */
typedef struct Array {
  ArrayKind kind;
  const char *name;
  uint32_t binding;
  /* In bytes; 0 for storage, and where an override gives it. */
  uint32_t size;
  const char *size_override;
  /* The bytes of an element: what the widest load would like, and the most that all accesses allow. */
  uint32_t wanted_width, allowed_width;
  bool is_written, is_atomic, has_integers, has_signed_order, has_unsigned_order;
  /* A fence orders its accesses: see lower_fences. */
  bool is_ordered;
} Array;

typedef enum Builtin { BUILTIN_GLOBAL_ID, BUILTIN_LOCAL_ID, BUILTIN_GROUP_ID, BUILTIN_LOCAL_INDEX, BUILTINS } Builtin;

typedef struct Shader {
  Compilation *c;
  IrModule *module;
  IrFunction *entry;
  const WgslLaunch *launch;
  /* The local size and the sizes of local slots are overrides. The latter have these names, by slot. */
  bool is_generic;
  const char **size_overrides;
  /* Workgroup storage that the layout has to leave free, and what it took. */
  uint32_t reserved_storage, used_storage;
  LIST(Array *) arrays;
  Map names, intrinsics, intrinsics_by_index;
  /* Bits by Builtin: those that any function reads, and those that functions other than the entry do. */
  uint32_t builtins, shared_builtins;
  /* The workgroup variable through which work-items agree on a branch; NULL when there is none. */
  const char *vote;
  /* One of the arrays that fences order, in storage if any is; NULL when there is none. */
  const Array *ordered;
  WgslShader result;
} Shader;

/* names.c: a WGSL identifier like `wanted`, which `scope` then holds, and neither it nor the module held before. */
void reserve_names(Shader *s);
const char *claim_name(Shader *s, Map *scope, const char *wanted);

/* intrinsics.c. What WGSL can say and the IR cannot is a call of a function without a body, whose name is the text to
 * write, with placeholders for the operands as in expressions.c. */
typedef enum IntrinsicFlag {
  INTRINSIC_READS = 1,
  INTRINSIC_WRITES = 2,
  /* WGSL takes its value to differ between work-items. */
  INTRINSIC_VARIES = 4,
  INTRINSIC_BARRIER = 8,
  /* Its value has a type that cannot be named, so only the next few instructions may use it. */
  INTRINSIC_UNTYPED = 16
} IntrinsicFlag;

typedef struct Intrinsic {
  IrFunction *function;
  uint32_t flags;
  /* When not 0, a constant first operand that is not below this would not compile. */
  uint32_t bound;
} Intrinsic;

IrValue *call_intrinsic(Shader *s, IrBuilder *b, const char *text, IrType result, uint32_t flags, uint32_t count,
                        IrValue *const *operands);
/* NULL unless the value is a call of one. */
Intrinsic *intrinsic_of(const Shader *s, const IrValue *value);
/* The functions with bodies that the entry reaches, callees first. */
IrFunction **defined_functions(const Shader *s, uint32_t *count);

/* lower_launch.c */
extern const char *const builtin_names[BUILTINS];
/* `dimension` is ignored for BUILTIN_LOCAL_INDEX. */
IrValue *read_builtin(Shader *s, IrBuilder *b, Builtin builtin, uint32_t dimension);
/* A word of the uniform block: `format` names a member of `launch`. */
IrValue *read_launch(Shader *s, IrBuilder *b, const char *format, ...) PRINTF_LIKE(3);
void lower_launch(Shader *s);

/* Bounds the copies of builtins/soft that a shader compiler will make. */
void batch_soft_doubles(Shader *s);
/* Leaves no load, store, atomic, argument or variable: pointers are only numbers afterwards. */
void lower_memory(Shader *s);
/* Turns what is long-winded on 64-bit numbers into calls of builtins/soft. */
void lower_soft(Shader *s);
/* Leaves booleans, i32 and f32. */
void lower_widths(Shader *s);
/* roundings.c: keeps drivers from regrouping compensated sums. */
void pin_roundings(Shader *s);
/* end_tests.c and tight_loops.c: what makes loops fast that do not start with a counter's test. */
bool move_end_tests(IrFunction *function);
void repeat_tight_loops(Shader *s);
/* Makes WGSL's analysis find every barrier in uniform control flow. */
void lower_barriers(Shader *s);

const char *emit_module(Shader *s);

#endif
