/* C's memory on WGSL's arrays. pointers.c finds the objects that each pointer may point into, accesses.c takes each
 * access apart, layout.c gives the objects arrays and addresses, and lower_memory.c rewrites the code. */
#ifndef WCL_WGSL_MEMORY_H
#define WCL_WGSL_MEMORY_H

#include "compiler/analysis/addresses.h"
#include "compiler/analysis/origins.h"
#include "compiler/wgsl/shader.h"

/* A group is the memory that a pointer can range over with no choice of array at run time. They are in the order of
 * their addresses, and the buffers of binding i are GROUP_BUFFERS + i. */
enum { GROUP_ARGUMENTS, GROUP_PRIVATE, GROUP_LOCAL, GROUP_CONSTANTS, GROUP_GLOBALS, GROUP_BUFFERS };
enum { GROUP_COUNT = GROUP_BUFFERS + WGSL_MAX_BINDINGS };
#define GROUP_BIT(group) (1ULL << (group))

/* A range of addresses that maps linearly to an array. */
typedef struct Region {
  Array *array;
  uint32_t group;
  /* From GROUP_CONSTANTS on: a slot in it, whose place in the uniform block gives the addresses. */
  uint32_t slot;
  /* Below GROUP_CONSTANTS. */
  uint32_t address, size;
  /* A region in the scratch buffer starts at `scratch_offset` in its group's share, or in its item's if private. */
  bool in_scratch;
  uint32_t scratch_offset;
} Region;

/* A variable, what a slot points to, or the argument block. */
typedef struct Object {
  const char *name;
  uint32_t group, size, align;
  /* Its slot, or -1. */
  int32_t slot;
  /* Some pointer may point into it or into another object, so it lies in its group's one shared region. */
  bool is_pooled;
  Region *region;
  /* Below GROUP_CONSTANTS: where it lies in the region. */
  uint32_t offset;
} Object;

/* A load, a store or an atomic, at root + constant + the sum of the terms. */
typedef struct Access {
  IrFunction *function;
  IrValue *instruction, *root;
  /* The groups that it may touch, and the object if that can be only one. */
  uint64_t groups;
  const Object *object;
  /* The root is the address of the object itself. */
  bool is_direct;
  /* The root is a multiple of 4. */
  bool has_aligned_root;
  AddressTerm *terms;
  uint32_t term_count, constant;
  /* The terms come from inside the indices, so only their sum in bytes is right: it may wrap around. */
  bool may_wrap;
  /* The address is `remainder` more than a multiple of `modulus`, a power of two up to WIDEST_ELEMENT. */
  uint32_t modulus, remainder;
  IrType type;
  /* The same with whole indices, where their parts are of use only in an array of vectors. */
  const struct Access *unsplit;
} Access;

typedef struct Memory {
  Shader *s;
  IrFunction **functions;
  uint32_t function_count;
  LIST(Object *) objects;
  Map object_map;
  /* By the function's index, then by id. */
  Origin **origins;
  LIST(Access) accesses;
  /* The IrFence bits of all fences, other than those of barriers. */
  uint32_t fences;
  Region *groups[GROUP_COUNT];
  /* The parts of a group's share of the scratch buffer. */
  uint32_t local_scratch, item_scratch;
  /* The bytes that the kernel's private arrays may still take. */
  uint32_t private_room;
} Memory;

static inline bool is_access(const IrValue *value) {
  return value->op == IR_LOAD || value->op == IR_STORE || ir_ops[value->op].shape == IR_SHAPE_ATOMIC;
}

/* pointers.c */
void trace_pointers(Memory *m);
/* The object whose address `value` is; NULL for any other value, and for a null argument. */
Object *object_at(Memory *m, const IrValue *value);
Object *argument_block(Memory *m);
/* The groups that a pointer into the space can point into. */
uint64_t groups_in(IrSpace space);

/* accesses.c */
void collect_accesses(Memory *m);
/* The regions that an access may touch, highest address first. `regions` has room for GROUP_COUNT. */
uint32_t candidate_regions(const Memory *m, const Access *access, Region **regions);
void choose_elements(Memory *m);

/* layout.c */
void lay_out_memory(Memory *m);

/* A byte offset in an array. */
typedef struct Location {
  Array *array;
  /* Other work-items may write next to it. */
  bool is_shared;
  AddressTerm terms[MAX_ADDRESS_TERMS + 4];
  uint32_t term_count, constant;
} Location;

/* lower_access.c: performs the access at a location, and returns its value, or NULL if it has none. */
IrValue *lower_access(Shader *s, IrBuilder *b, const Access *access, const Location *location);
/* Stores `bits` to the part of a word that `mask` covers, where other items may store to the rest. */
void store_bytes_atomically(Shader *s, IrBuilder *b, const Array *array, IrValue *index, IrValue *mask, IrValue *bits);
/* fences.c: calls an intrinsic on an array, in order if fences ask for that. */
IrValue *access_array(Shader *s, IrBuilder *b, IntrinsicKind kind, const Array *array, IrType result,
                      IrValue **operands);

#endif
