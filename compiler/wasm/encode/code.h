/* The code of one wasm function while it is being written: instructions over as many locals as the writer likes.
 * Encoding gives locals whose lives do not overlap the same number. */
#ifndef WCL_WASM_CODE_H
#define WCL_WASM_CODE_H

#include "compiler/support/buffer.h"
#include "compiler/support/map.h"
#include "compiler/wasm/encode/opcodes.h"

/* A local or a scalar constant; 0 is none. One that a loop carries has to be set before the loop. */
typedef uint32_t Local;
/* An open block, loop or if, by its depth. */
typedef uint32_t Label;

typedef enum Likelihood { UNLIKELY = 1, LIKELY } Likelihood;

typedef struct Instruction {
  uint16_t opcode;
  /* A lane, or a branch's Likelihood. */
  uint8_t detail;
  /* A local, a depth, an offset, a function, or an index in Code.wide. */
  uint32_t immediate;
} Instruction;

typedef union Wide {
  uint8_t bytes[16];
  uint32_t words[4];
  uint64_t halves[2];
} Wide;

typedef struct LocalInfo {
  ValueType type;
  bool is_constant;
  uint64_t bits;
  /* The v128 whose bits it has inverted, if any: its users can mostly take that instead. */
  Local inverse;
  /* The v128 that has it in every lane, if it was taken from one. */
  Local splat;
  uint32_t splat_size;
} LocalInfo;

typedef LIST(Instruction) Instructions;

/* Start one as (Code){.c = c}, and declare the parameters first. It lives in the scratch arena. */
typedef struct Code {
  Compilation *c;
  Instructions prologue, body;
  /* Sends instructions to the start of the function. */
  bool in_prologue;
  /* Makes a v128 constant once, in the prologue: engines take several instructions to build one. */
  bool hoists_constants;
  /* A parameter that points to 16 bytes which the code may overwrite. */
  Local spare_address;
  LIST(LocalInfo) locals;
  LIST(Wide) wide;
  LIST(uint8_t) results;
  Map constants;
  uint32_t parameter_count, depth;
} Code;

Local code_local(Code *code, ValueType type);
Local code_parameter(Code *code, ValueType type);
Local code_constant(Code *code, ValueType type, uint64_t bits);
static inline Local code_i32(Code *code, uint32_t number) { return code_constant(code, I32, number); }
Local code_wide_constant(Code *code, Wide bits);
/* `bits` in each lane of `size` bytes. */
Local code_repeated(Code *code, uint32_t size, uint64_t bits);
static inline const LocalInfo *code_info(const Code *code, Local local) { return &code->locals.items[local]; }

void code_emit(Code *code, Opcode opcode, uint32_t detail, uint32_t immediate);
void code_get(Code *code, Local local);
void code_set(Code *code, Local local);
void code_move(Code *code, Local to, Local from);
/* A new local, which may be set again. */
Local code_copy(Code *code, Local from);
/* Takes the top of the stack into a new local. */
Local code_pop(Code *code, ValueType type);

/* Each gives a new local. Operands that the instruction lacks are 0. */
Local code_apply(Code *code, Opcode opcode, ValueType result, Local x, Local y, Local z);
static inline Local code_int(Code *code, Opcode op, Local x, Local y) { return code_apply(code, op, I32, x, y, 0); }
Local code_simd(Code *code, Opcode opcode, Local x, Local y);
Local code_add(Code *code, Local x, uint32_t number);
/* Either condition may be 0, which holds. */
Local code_both(Code *code, Local x, Local y);
/* These four are for lanes of `size` bytes. */
Local code_splat(Code *code, uint32_t size, Local scalar);
Local code_extract(Code *code, ValueType type, uint32_t size, Local vector, uint32_t lane);
/* The scalar in every lane of `splat`, which stays as it is while that is in use. */
Local code_unsplat(Code *code, ValueType type, uint32_t size, Local splat);
Local code_replace(Code *code, uint32_t size, Local vector, uint32_t lane, Local scalar);
Local code_shuffle_bytes(Code *code, Local x, Local y, Wide picks);
/* Picks four words: 0 to 3 are those of `x`, 4 to 7 those of `y`. */
Local code_shuffle(Code *code, Local x, Local y, uint32_t a, uint32_t b, uint32_t c, uint32_t d);
Local code_load(Code *code, Opcode opcode, ValueType result, Local address, uint32_t offset);
void code_store(Code *code, Opcode opcode, Local address, uint32_t offset, Local value, uint32_t lane);

/* BLOCK or LOOP. */
Label code_open(Code *code, Opcode opcode);
Label code_if(Code *code, Local condition);
void code_else(Code *code);
void code_end(Code *code);
void code_branch(Code *code, Label label);
void code_branch_if(Code *code, Label label, Local condition, Likelihood likelihood);

/* Encoding (encode.c). */
typedef struct EncodedFunction {
  Buffer type, body;
  /* The entries of the branch hint section. */
  Buffer hints;
  uint32_t hint_count;
} EncodedFunction;

void encode_unsigned(Buffer *out, uint32_t number);
/* Returns false if the function is beyond what engines take. */
bool encode_function(Code *code, EncodedFunction *function);

#endif
