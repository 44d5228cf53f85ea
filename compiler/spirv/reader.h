/* What the parts of the SPIR-V reader share.
 *
 * The reader trusts nothing in a module. It checks each id as it is used, and leaves the rules for operand types to
 * the IR, whose instructions it checks as they are emitted. Pointers in the IR have no pointee, so the many modules
 * whose pointer types disagree are read as they were meant. */
#ifndef WCL_SPIRV_READER_H
#define WCL_SPIRV_READER_H

#include <spirv/unified1/spirv.h>

#include "compiler/builtins/library.h"
#include "compiler/ir/builder.h"
#include "compiler/spirv/spirv.h"

typedef enum TypeKind {
  TYPE_VOID,
  /* A scalar or a vector, of booleans too. */
  TYPE_NUMBER,
  TYPE_POINTER,
  TYPE_ARRAY,
  TYPE_STRUCT,
  TYPE_IMAGE,
  TYPE_SAMPLER,
  TYPE_EVENT,
  TYPE_SAMPLED_IMAGE,
  /* This and the next have no values. */
  TYPE_FUNCTION,
  TYPE_OPAQUE
} TypeKind;

typedef struct Member {
  const struct Type *type;
  uint32_t offset;
} Member;

typedef struct Type {
  TypeKind kind;
  /* The value of an array or a struct is a pointer to bytes that nothing changes. */
  IrType ir;
  uint32_t size, align;
  /* Of a vector or an array; a pointee, which is NULL until it is declared; a function's result. */
  const struct Type *element;
  /* Lanes, elements, members or parameters. */
  uint32_t count;
  Member *members;
  WclImageKind image_kind;
  WclAccess access;
  const char *name;
  /* The types that it is made of, with itself and with repeats, up to a limit. */
  uint32_t weight;
} Type;

typedef struct Constant {
  /* NULL for zeros. */
  uint8_t *bytes;
  LIST(IrRelocation) relocations;
  /* Holds an array or a struct once it is used as a value. */
  IrVariable *variable;
} Constant;

typedef struct Decorations {
  /* Each is 0 for none, or the value plus 1. */
  uint64_t specialization;
  uint32_t built_in, rounding;
  uint32_t align;
  IrLinkage linkage;
  const char *linkage_name;
  bool is_packed, saturates, is_by_value, is_const, is_restrict, is_volatile, is_referenced_indirectly;
} Decorations;

typedef enum EntryKind {
  ENTRY_UNDEFINED,
  ENTRY_STRING,
  ENTRY_OPENCL_STD,
  ENTRY_DEBUG_SET,
  ENTRY_TYPE,
  /* A variable outside functions is a constant pointer. */
  ENTRY_CONSTANT,
  ENTRY_BUILT_IN,
  ENTRY_FUNCTION,
  ENTRY_LABEL,
  ENTRY_VALUE
} EntryKind;

/* The instruction being read, as indices of words. */
typedef struct Cursor {
  SpvOp op;
  uint32_t start, at, end;
} Cursor;

/* What a block hands to a phi of a successor, through the phi's variable. */
typedef struct Handover {
  struct Entry *phi;
  uint32_t value_id;
} Handover;

/* All that is known of an id. */
typedef struct Entry {
  EntryKind kind;
  uint32_t id;
  /* From OpName, or an OpString's text. */
  const char *name;
  Decorations decorations;
  const Type *type;
  Constant constant;
  /* A function itself, or the one that holds a label or a value. */
  IrFunction *function;
  IrValue *value;
  /* The value of a sampled image is the image. */
  IrValue *sampler;
  const Type *image_type;
  IrVariable *phi_variable;
  uint32_t label;
  LIST(Handover) handovers;
  LIST(struct Entry *) parameters;
  /* Of a function whose address is taken. */
  IrVariable *tag;
  /* Of an imported function that the library has: a call that lacks only its values. */
  const struct Call *built_in;
  /* Of an entry point: the operands of its execution modes, which may name constants that come later. */
  Cursor required_size, size_hint, sub_group_size, sub_group_count;
  /* Where an instruction in a function defines it: see read_ahead. */
  uint32_t defined_at;
} Entry;

typedef struct EntryPoint {
  Entry *function;
  const char *name;
} EntryPoint;

typedef struct Reader {
  Compilation *c;
  IrModule *module;
  const WclInput *input;
  const uint32_t *words;
  uint32_t word_count, bound;
  Cursor cursor;
  /* Of a stored pointer. The low 4 bytes hold the address, and any others are 0. */
  uint32_t pointer_size;
  bool declares_kernels, has_read_ahead;
  Map entries;
  LIST(EntryPoint) entry_points;
  /* By name: each WclKernel, and the OpenCL C types of its arguments where the producer left them. */
  Map kernels, argument_types;
  /* The functions that have a tag; and by signature, what an indirect call calls. */
  LIST(Entry *) address_taken;
  Map indirect_calls;
  uint64_t constant_bytes;
  IrBuilder b;
  /* The function being read, its current block, and that block's IR_LABEL. */
  Entry *function, *block;
  IrValue *block_start;
} Reader;

typedef struct Operand {
  const Type *type;
  IrValue *value;
} Operand;

static inline bool is_aggregate(const Type *type) { return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT; }

/* words.c */
/* Checks the header, and leaves the cursor before the first instruction. */
void open_module(Reader *r, const void *bytes, size_t size);
_Noreturn void refuse(const Reader *r, const char *format, ...) PRINTF_LIKE(2);
/* Refuses a malformed instruction. */
void require(const Reader *r, bool holds, const char *problem);
bool next_instruction(Reader *r);
static inline bool has_more(const Reader *r) { return r->cursor.at < r->cursor.end; }
uint32_t next_word(Reader *r);
const char *next_string(Reader *r);
Entry *entry_of(Reader *r, uint32_t id);
Entry *next_entry(Reader *r);
Entry *next_of_kind(Reader *r, EntryKind kind);
/* An id that is not defined yet. The caller sets its kind once the rest of the instruction is read. */
Entry *next_result(Reader *r);

/* support.c: refuses a capability, an extension or a model that is not ours. Returns false for other instructions. */
bool check_requirement(Reader *r);

/* llvm_faults.c: what LLVM's producers make of a pointer in an initializer. */
/* Whether the access chain at the cursor counts bytes where it should count elements. */
bool is_byte_offset(Reader *r, const Type *result);
/* Calls `read` on the constant cast at the cursor, with an operand that only a function computes defined meanwhile. */
void read_ahead(Reader *r, Entry *result, void (*read)(Reader *, Entry *));

/* annotations.c */
bool read_annotation(Reader *r);

/* types.c */
bool read_type(Reader *r);
const Type *next_type(Reader *r);
/* Of something that has a size. */
const Type *next_value_type(Reader *r);
const Type *pointee_of(const Reader *r, const Type *pointer);
/* Steps into a vector, an array or a struct, and adds the part's place to `offset`. */
const Type *part_of(const Reader *r, const Type *type, uint32_t index, uint32_t *offset);

/* constants.c */
bool read_constant(Reader *r);
void read_module_variable(Reader *r);
IrValue *constant_value(Reader *r, Entry *entry);
/* The low 32 bits of a scalar constant. */
uint32_t next_constant_word(Reader *r);

/* values.c */
Operand operand_of(Reader *r, Entry *entry);
Operand next_operand(Reader *r);
IrValue *next_value(Reader *r);
IrValue *next_pointer(Reader *r);
/* An integer of any width, as an i32. */
IrValue *next_index(Reader *r);
/* Casts a pointer to the space of `type`. Any other value has to have that type. */
IrValue *fitted(Reader *r, IrValue *value, IrType type);
/* The same, but for a size_t, which the library and the IR have in 32 bits. */
IrValue *fitted_size(Reader *r, IrValue *value, IrType type);
IrValue *new_temporary(Reader *r, const Type *type);
IrValue *load_value(Reader *r, const Type *type, IrValue *pointer, uint32_t align);
void store_value(Reader *r, IrValue *pointer, Operand operand, uint32_t align);
/* Emits the instruction at the cursor, whose type and result have been read. */
IrValue *emit_value(Reader *r, const Type *type, Entry *result);
/* Checks the instructions after `last`, or all of them when that is NULL. */
void check_emitted(const Reader *r, const IrValue *last);

/* Each of these gives NULL or false for an instruction that is not its own. */
IrValue *emit_arithmetic(Reader *r, const Type *type);
IrValue *emit_conversion(Reader *r, const Type *type, const Decorations *decorations);
IrValue *emit_composite(Reader *r, const Type *type);
IrValue *emit_memory_value(Reader *r, const Type *type, const Entry *result);
bool emit_memory_statement(Reader *r);
IrValue *emit_synchronizing_value(Reader *r, const Type *type);
bool emit_synchronizing_statement(Reader *r);

/* groups.c */
bool next_scope_is_sub_group(Reader *r);
IrValue *emit_group_value(Reader *r, const Type *type);
IrValue *emit_image_value(Reader *r, const Type *type, Entry *result);

/* conversions.c: OpenCL C's to_global, to_local and to_private, and get_fence. */
IrValue *to_space(Reader *r, IrValue *pointer, IrType type);
IrValue *choose_by_space(Reader *r, IrValue *pointer, uint32_t if_local, uint32_t otherwise);

/* images.c */
void emit_image_write(Reader *r);

/* library_calls.c */
typedef struct Call {
  const char *name;
  uint32_t count;
  LibraryType types[LIBRARY_MAX_PARAMETERS];
  IrValue *values[LIBRARY_MAX_PARAMETERS];
} Call;
LibraryType library_type(const Reader *r, const Type *type, bool is_signed);
/* Such as "uint4". */
const char *number_type_name(const Reader *r, const Type *type, bool is_signed);
void add_operand(const Reader *r, Call *call, Operand operand, bool is_signed);
/* A scalar or a vector that has no SPIR-V type. */
void add_number(const Reader *r, Call *call, IrValue *value, bool is_signed);
IrValue *emit_call(Reader *r, const Call *call);
IrValue *built_in_variable(Reader *r, const Entry *entry);
/* "_rte" and so on. */
const char *rounding_suffix(const Reader *r, uint32_t mode);

/* mangling.c */
const char *without_hiding_prefix(const char *name);
/* NULL unless the library has a function of that name. */
const Call *demangle_built_in(Compilation *c, const char *symbol);

/* opencl_std.c */
IrValue *emit_extended(Reader *r, const Type *type);

/* functions.c: reads from the first OpFunction to the end of the module. */
void read_functions(Reader *r);
IrValue *emit_function_call(Reader *r, const Type *type);
IrValue *pass_argument(Reader *r, const Entry *parameter, IrValue *value);

/* function_pointers.c. The function need not be declared yet. */
IrVariable *function_tag(Reader *r, Entry *function);
IrValue *emit_indirect_call(Reader *r, const Type *type);
void define_indirect_targets(Reader *r);

/* control.c */
/* Looks through the function at the cursor for its labels and phis. */
void find_blocks(Reader *r);
bool emit_control(Reader *r);
IrValue *emit_phi(Reader *r, const Type *type, const Entry *result);

/* kernels.c */
void add_kernel(Reader *r, const EntryPoint *entry_point, const Options *options);

#endif
