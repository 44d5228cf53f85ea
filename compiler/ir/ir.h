/* The intermediate representation: SSA values in a tree of structured control flow.
 *
 * A function is a body, a body is a list of instructions that ends in a jump, and a construct (block, if, loop) is
 * an instruction that holds bodies. A value is visible after its definition, in its own body and those nested in
 * it. So a value leaves a construct only as a result, handed over by each `break`, and reaches the next iteration
 * only as a carried value, handed over by each `continue`; these take the place of phi nodes. One forward walk
 * meets every definition before its uses.
 *
 *   %sum = loop L1 (%i = 0, %s = 0) {
 *     %more = slt %i, %n
 *     if L2 %more { break L2 } else { break L1 (%s) }
 *     continue L1 (add %i, 1; add %s, %i)
 *   }
 *
 * Values are scalars, vectors and pointers. Structs, arrays and images live in variables: a caller passes a pointer
 * to a private copy, and gets such a result through a pointer that it passes first. */
#ifndef WCL_IR_IR_H
#define WCL_IR_IR_H

#include "compiler/compiler.h"
#include "compiler/support/compilation.h"
#include "compiler/support/map.h"

enum { IR_MAX_LANES = 16, IR_MANY = 255 };
/* The id of a leaf that nothing uses. */
#define IR_FORGOTTEN UINT32_MAX

/* No back end meets IR_F16: see kernel/lower_half.c. */
typedef enum IrKind { IR_VOID, IR_BOOL, IR_I8, IR_I16, IR_I32, IR_I64, IR_F16, IR_F32, IR_F64, IR_POINTER } IrKind;
/* In the order of WclSpace. */
typedef enum IrSpace { IR_PRIVATE, IR_GLOBAL, IR_CONSTANT_SPACE, IR_LOCAL, IR_GENERIC } IrSpace;
/* The values of CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE and CLK_IMAGE_MEM_FENCE. */
typedef enum IrFence { IR_FENCE_LOCAL = 1, IR_FENCE_GLOBAL = 2, IR_FENCE_IMAGE = 4 } IrFence;

/* Void is all zeros. Pointers have one lane, and only they have a space. */
typedef union __attribute__((transparent_union)) IrType {
  /* Calls pass this instead of copying the fields through memory, which saves 12 KB of the download. */
  struct {
    uint32_t bits;
  } whole;
  struct {
    uint8_t kind, lanes;
    uint16_t space;
  };
} IrType;

#define IR_TYPE_VOID ((IrType){.kind = IR_VOID})
#define IR_TYPE_BOOL ((IrType){.kind = IR_BOOL, .lanes = 1})
#define IR_TYPE_I32 ((IrType){.kind = IR_I32, .lanes = 1})
#define IR_TYPE_I64 ((IrType){.kind = IR_I64, .lanes = 1})
#define IR_TYPE_F32 ((IrType){.kind = IR_F32, .lanes = 1})
#define IR_TYPE_F64 ((IrType){.kind = IR_F64, .lanes = 1})
/* What IR_UNPACK gives. */
#define IR_TYPE_PARTS ((IrType){.kind = IR_I32, .lanes = 3})

static inline IrType ir_type(IrKind kind, uint32_t lanes) {
  return (IrType){.kind = (uint8_t)kind, .lanes = (uint8_t)lanes};
}
static inline IrType ir_pointer_type(IrSpace space) {
  return (IrType){.kind = IR_POINTER, .lanes = 1, .space = (uint8_t)space};
}
static inline IrType ir_lane_type(IrType type) { return (IrType){.kind = type.kind, .lanes = 1, .space = type.space}; }
static inline bool ir_same_type(IrType a, IrType b) { return a.whole.bits == b.whole.bits; }
static inline bool ir_is_integer(IrType type) { return type.kind >= IR_I8 && type.kind <= IR_I64; }
static inline bool ir_is_float(IrType type) { return type.kind >= IR_F16 && type.kind <= IR_F64; }
static inline uint32_t ir_lane_bits(IrType type) {
  static const uint8_t bits[] = {0, 1, 8, 16, 32, 64, 16, 32, 64, 32};
  return bits[type.kind];
}
/* The bytes that a load or store touches. */
static inline uint32_t ir_size(IrType type) { return ir_lane_bits(type) / 8 * type.lanes; }

typedef enum IrOp {
#define OP(ENUM, name, operands, shape, properties) IR_##ENUM,
#include "compiler/ir/ops.h"
#undef OP
  IR_OP_COUNT
} IrOp;

typedef enum IrShape {
  IR_SHAPE_INTEGER, /* this and the next two: operands and result have one type */
  IR_SHAPE_BITS,
  IR_SHAPE_FLOAT,
  IR_SHAPE_COMPARE, /* this and the next: operands have one type, and the result a boolean for each lane */
  IR_SHAPE_FLOAT_COMPARE,
  IR_SHAPE_CONVERT,
  IR_SHAPE_QUERY, /* an i32 */
  IR_SHAPE_ATOMIC,
  IR_SHAPE_OTHER
} IrShape;

/* How far a function has been lowered, which says what operations it may hold. */
typedef enum IrStage {
  /* The code of one work-item. */
  IR_STAGE_ITEM,
  /* The code of each of IrFunction.width lanes that run in lockstep. It has no barriers and no ids but IR_LANE. */
  IR_STAGE_STEP,
  /* The code of all lanes at once, on vectors and masks. Every branch is on a scalar. */
  IR_STAGE_VECTOR
} IrStage;

typedef enum IrProperty {
  IR_LEAF = 1,
  IR_PURE = 2, /* may be moved, repeated, or run where it was not asked for */
  IR_COMMUTES = 4,
  IR_SLOW = 8,
  IR_IMMEDIATE = 16,
  IR_READS = 32,
  IR_WRITES = 64,
  IR_SYNCHRONIZES = 128 | IR_READS | IR_WRITES,
  IR_CONSTRUCT = 256,
  IR_JUMP = 512,
  IR_EXITS = 1024,      /* may end the function */
  IR_CONVERGENT = 2048, /* its meaning depends on which work-items reach it together */
  /* An operation that names stages exists only at those. */
  IR_AT_ITEM = 4096,
  IR_AT_STEP = IR_AT_ITEM << IR_STAGE_STEP,
  IR_AT_VECTOR = IR_AT_ITEM << IR_STAGE_VECTOR,
  IR_AT_STAGES = IR_AT_ITEM | IR_AT_STEP | IR_AT_VECTOR
} IrProperty;

typedef struct IrOpInfo {
  const char *name;
  uint8_t operand_count, shape;
  uint16_t properties;
} IrOpInfo;

extern const IrOpInfo ir_ops[IR_OP_COUNT];
static inline bool ir_op_is(IrOp op, IrProperty property) { return (ir_ops[op].properties & property) == property; }
static inline bool ir_op_exists_at(IrOp op, IrStage stage) {
  return !(ir_ops[op].properties & IR_AT_STAGES) || ir_op_is(op, IR_AT_ITEM << stage);
}
/* Whether each lane of the result comes from the same lane of the operands. */
static inline bool ir_op_is_lanewise(IrOp op) { return ir_ops[op].shape <= IR_SHAPE_CONVERT || op == IR_SELECT; }

/* `file` indexes IrModule.files. Line 0 means none: library code has none, and takes its caller's when inlined. */
typedef struct IrPosition {
  uint32_t line;
  uint16_t column, file;
} IrPosition;

typedef struct IrValue IrValue;
typedef struct IrVariable IrVariable;
typedef struct IrFunction IrFunction;
typedef struct IrModule IrModule;
typedef LIST(IrValue *) IrValueList;

typedef struct IrBody {
  IrValue *first, *last;
  /* The construct that holds it, or NULL for a function's body. */
  IrValue *owner;
} IrBody;

typedef struct IrConstruct {
  /* An if has two: then and else. */
  IrBody bodies[2];
  /* IR_RESULT values, visible after the construct, and a loop's IR_CARRIED values, visible inside it. They sit in no
   * list of instructions. */
  IrValueList results, carried;
  /* A loop's hint: 0 for none, 1 for never, IR_UNROLL_FULLY, or a factor. */
  uint32_t unroll;
} IrConstruct;

enum { IR_UNROLL_FULLY = 0x7fffffff };

typedef enum IrFlag {
  IR_VOLATILE = 1,       /* on a load or store */
  IR_DOUBLE_LITERAL = 2, /* on an FCONVERT to f64 that only an unsuffixed literal caused */
  IR_MOSTLY_UNIFORM = 4, /* on a load that tends to give every lane the same */
  IR_IDEMPOTENT = 8,     /* on a store that changes nothing when a later step repeats it */
  IR_BOUNDED = 16,       /* on a loop that ends soon enough to need no IR_POLL */
  IR_LIKELY = 32,        /* on an if whose else is rare */
  IR_WHOLE = 64          /* on an operation on vectors that is not to be split into scalars */
} IrFlag;

/* An instruction, and the value that it gives. */
struct IrValue {
  IrOp op;
  IrType type;
  uint8_t flags;
  /* Below IrFunction.value_count, for side tables. Unique in the function; ir_renumber makes ids dense and ordered. */
  uint32_t id;
  uint32_t operand_count, operand_capacity;
  IrValue **operands;
  union {
    uint64_t bits; /* CONSTANT: zero-extended */
    IrVariable *variable;
    IrFunction *callee;
    IrConstruct *construct;
    struct {
      uint32_t immediate;
      uint32_t align;
      IrValue *target;
    };
  };
  IrBody *parent;
  IrValue *previous, *next;
  /* Set by ir_replace. Uses still name the old value until ir_resolve_operands meets them. */
  IrValue *replacement;
  IrPosition position;
  /* The source variable that held it, if any. */
  const char *name;
};

/* The four bytes at `offset` hold the address of `target`, plus the number that the initial bytes have there. */
typedef struct IrRelocation {
  uint32_t offset;
  IrVariable *target;
} IrRelocation;

typedef enum IrLinkage { IR_INTERNAL, IR_EXPORTED, IR_WEAK, IR_IMPORTED } IrLinkage;

/* A private variable belongs to a function and lives for one call. Others belong to the module. */
struct IrVariable {
  const char *name;
  IrSpace space;
  IrLinkage linkage;
  uint32_t size, align;
  /* Its index among its owner's variables. */
  uint32_t index;
  /* Global and constant variables: `size` bytes, or NULL for zeros. */
  uint8_t *initial;
  LIST(IrRelocation) relocations;
  /* Global and constant variables, once linked: where it lies in its segment. */
  uint32_t segment_offset;
};
typedef LIST(IrVariable *) IrVariableList;

typedef enum IrInlining { IR_INLINE_DEFAULT, IR_INLINE_ALWAYS, IR_INLINE_NEVER } IrInlining;

struct IrFunction {
  IrModule *module;
  const char *name;
  IrLinkage linkage;
  IrInlining inlining;
  /* It is one of the built-ins. */
  bool is_library;
  IrPosition position;
  IrStage stage;
  /* The number of lanes, past IR_STAGE_ITEM. */
  uint32_t width;
  /* Its index in the module. */
  uint32_t index;
  IrType result;
  IrValueList parameters;
  /* Empty while the function is only declared. */
  IrBody body;
  IrVariableList variables;
  /* Constants and addresses. */
  IrValueList leaves;
  Map leaf_map;
  uint32_t value_count, label_count;
  /* Set on a kernel's entry: a function without parameters that reads the argument block. See ir/kernel.h. */
  WclKernel *kernel;
  /* Set by opt_function. Sub-group operations count as barriers. A pure function ends, and touches no memory but its
   * own and the constants. */
  bool has_barrier, is_pure;
};

struct LibraryType;
struct LibraryOverload;

struct IrModule {
  Compilation *c;
  WclTarget target;
  LIST(IrFunction *) functions;
  IrVariableList variables;
  LIST(const char *) files;
  /* From each unit, its part of the JSON of wcl_types. */
  LIST(const char *) types;
  /* From the build options. */
  bool optimize, fast_math, uniform_work_groups, checked, profiled;
  /* Division and square roots of floats have to be correctly rounded, as a GPU's own are not. */
  bool rounds_divide_sqrt;
  /* Some of the source is under `#pragma OPENCL FP_CONTRACT OFF`. */
  bool forbids_contraction;
  /* The place of each of a profiling build's counters. */
  LIST(IrPosition) counted;
  /* From extract_kernel, which also narrows `uniform_work_groups` to its kernel: see Specialization. */
  uint32_t local_size[3], id_limit;
  bool distinct_buffers;
  /* Belongs to the front end, which keeps the built-ins that it has compiled here. */
  void *library;
  /* Set by the driver: front_load_builtin, for a lowering that calls the library. */
  IrFunction *(*load_builtin)(IrModule *module, const char *name, const struct LibraryType *arguments, uint32_t count,
                              struct LibraryOverload *overload);
};

#define IR_EACH(value, body) for (IrValue * (value) = (body)->first; (value); (value) = (value)->next)

static inline uint32_t ir_body_count(const IrValue *value) {
  return value->op == IR_IF ? 2 : ir_op_is(value->op, IR_CONSTRUCT);
}
static inline IrBody *ir_body(const IrValue *construct, uint32_t index) { return &construct->construct->bodies[index]; }

/* Making and editing (ir.c). */
IrModule *ir_new_module(Compilation *c, const WclTarget *target);
uint16_t ir_add_file(IrModule *module, const char *name);
IrFunction *ir_new_function(IrModule *module, const char *name, IrType result);
IrValue *ir_add_parameter(IrFunction *function, IrType type, const char *name);
IrVariable *ir_new_private(IrFunction *function, const char *name, uint32_t size, uint32_t align);
IrVariable *ir_new_module_variable(IrModule *module, IrSpace space, const char *name, uint32_t size, uint32_t align);
uint32_t ir_new_label(IrFunction *function);
IrValue *ir_add_result(IrFunction *function, IrValue *construct, IrType type);
/* Also adds `first` to the loop's operands. */
IrValue *ir_add_carried(IrFunction *function, IrValue *loop, IrValue *first);
void ir_add_operand(IrFunction *function, IrValue *value, IrValue *operand);
/* A value in no body, with room for its operands. */
IrValue *ir_new_value(IrFunction *function, IrOp op, IrType type, uint32_t operand_count);
/* Inserts before `before`, or at the end when that is NULL. */
void ir_insert(IrBody *body, IrValue *before, IrValue *value);
/* Leaves `value->next` as it was, so a walk can go on from there. */
void ir_remove(IrValue *value);
/* Moves `first` and all that follows it in its body. */
void ir_move_rest(IrValue *first, IrBody *body, IrValue *before);
/* Removes `old` if it is in a body, and leaves a note that redirects its uses. */
void ir_replace(IrValue *old, IrValue *replacement);
IrValue *ir_resolve(IrValue *value);
void ir_resolve_operands(IrValue *value);

/* Walking (walk.c). */
/* The instruction after `value` in program order, entering constructs; NULL at the function's end. */
IrValue *ir_walk_next(const IrValue *value);
#define IR_WALK(value, function) \
  for (IrValue * (value) = (function)->body.first; (value); (value) = ir_walk_next(value))
/* The construct or instruction in `body` that is or holds `value`; NULL when `value` lies outside. */
IrValue *ir_ancestor_in(const IrValue *value, const IrBody *body);
/* Whether an instruction, a result or a carried value is defined inside `construct`. */
bool ir_is_inside(const IrValue *value, const IrValue *construct);
void ir_resolve_all(IrFunction *function);
/* Numbers parameters, leaves in use, then instructions in program order: a construct, what it carries, its bodies,
 * its results. Forgets leaves that are not in use. */
void ir_renumber(IrFunction *function);
/* By id, in the scratch arena. */
uint32_t *ir_count_uses(const IrFunction *function);
/* The functions that `root` reaches, callees before their callers and `root` last, in the scratch arena. */
IrFunction **ir_reachable_functions(IrFunction *root, uint32_t *count);
IrFunction **ir_reachable_from(IrModule *module, IrFunction *const *roots, uint32_t root_count, uint32_t *count);
IrFunction **ir_reachable_from_kernels(IrModule *module, uint32_t *count);
/* Whether the function, or one that it calls, holds `op`. */
bool ir_reaches_op(IrFunction *function, IrOp op);

/* Stops the compilation with the faulty instruction if an invariant is broken; `stage` says what ran last. */
void ir_validate(IrFunction *function, const char *stage);
/* Whether the types of one instruction are right, for a reader of untrusted code. */
bool ir_types_fit(IrFunction *function, const IrValue *value);
const char *ir_print_function(Compilation *c, const IrFunction *function);
const char *ir_print_module(Compilation *c, const IrModule *module);

/* For code that meets an operation which it has no way to handle. */
_Noreturn void fail_at_operation(Compilation *c, const IrValue *value);

/* Passes recurse on the nesting of constructs, so whatever deepens it refuses to go past this. */
enum { IR_MAX_DEPTH = 1024 };
void ir_check_depth(const IrFunction *function, uint32_t depth);

/* Turns labels and gotos into constructs. A front end may jump anywhere, into constructs too, and may leave code
 * after a jump if a label precedes it. Values only have to be defined earlier in the function than their uses. */
void ir_structurize(IrFunction *function);

#endif
