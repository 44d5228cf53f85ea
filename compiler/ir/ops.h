/* The one table of IR operations: it feeds the enum, the printer, the validator and the library's intrinsics.
 *
 * OP(ENUM, name, operand count or IR_MANY, shape, properties). The shape says how the operands' types relate to the
 * result's (see IrShape). Arithmetic works lane by lane on vectors, integers wrap, and no pure operation traps.
 * There is no include guard: define OP, then include. */

/* Leaves sit in no body and are visible everywhere in their function. Equal leaves are the same object. */
OP(CONSTANT, constant, 0, OTHER, IR_LEAF)   /* a scalar with `bits`, or those bits in every lane */
OP(PARAMETER, parameter, 0, OTHER, IR_LEAF) /* `immediate` is its index */
OP(ADDRESS, address, 0, OTHER, IR_LEAF)     /* of `variable` */

/* The launch. `immediate` is a byte offset in the argument block, or a dimension from 0 to 2. */
OP(ARGUMENT, argument, 0, OTHER, IR_PURE | IR_IMMEDIATE)                 /* the scalar, vector or pointer there */
OP(ARGUMENT_ADDRESS, argument_address, 0, OTHER, IR_PURE | IR_IMMEDIATE) /* a constant-space pointer to there */
OP(WORK_DIM, work_dim, 0, QUERY, IR_PURE)
OP(GLOBAL_ID, global_id, 0, QUERY, IR_PURE | IR_IMMEDIATE | IR_AT_ITEM) /* includes the offset */
OP(LOCAL_ID, local_id, 0, QUERY, IR_PURE | IR_IMMEDIATE | IR_AT_ITEM)
OP(GROUP_ID, group_id, 0, QUERY, IR_PURE | IR_IMMEDIATE | IR_AT_ITEM)
OP(GLOBAL_SIZE, global_size, 0, QUERY, IR_PURE | IR_IMMEDIATE)
OP(GLOBAL_OFFSET, global_offset, 0, QUERY, IR_PURE | IR_IMMEDIATE)
OP(LOCAL_SIZE, local_size, 0, QUERY, IR_PURE | IR_IMMEDIATE | IR_AT_ITEM) /* smaller in a partial group */
OP(ENQUEUED_LOCAL_SIZE, enqueued_local_size, 0, QUERY, IR_PURE | IR_IMMEDIATE)
OP(NUM_GROUPS, num_groups, 0, QUERY, IR_PURE | IR_IMMEDIATE)
OP(SUB_GROUP_SIZE, sub_group_size, 0, QUERY, IR_PURE | IR_AT_ITEM) /* the largest; until extract_kernel */
OP(LANE, lane, 0, QUERY, IR_PURE | IR_AT_STEP)                     /* below IrFunction.width */
OP(MEMORY_END, memory_end, 0, QUERY, IR_PURE | IR_AT_VECTOR) /* no load below this address traps; 0 stands for 2^32 */

/* Integers. Division by zero, and of the lowest value by -1, gives an unspecified value. A shift or rotation count
 * has the type of the shifted value and is taken modulo its width. */
OP(ADD, add, 2, INTEGER, IR_PURE | IR_COMMUTES)
OP(SUB, sub, 2, INTEGER, IR_PURE)
OP(MUL, mul, 2, INTEGER, IR_PURE | IR_COMMUTES)
OP(UMUL_HIGH, umul_high, 2, INTEGER, IR_PURE | IR_COMMUTES)
OP(SMUL_HIGH, smul_high, 2, INTEGER, IR_PURE | IR_COMMUTES)
OP(UDIV, udiv, 2, INTEGER, IR_PURE | IR_SLOW)
OP(SDIV, sdiv, 2, INTEGER, IR_PURE | IR_SLOW)
OP(UREM, urem, 2, INTEGER, IR_PURE | IR_SLOW)
OP(SREM, srem, 2, INTEGER, IR_PURE | IR_SLOW)
OP(UMIN, umin, 2, INTEGER, IR_PURE | IR_COMMUTES)
OP(UMAX, umax, 2, INTEGER, IR_PURE | IR_COMMUTES)
OP(SMIN, smin, 2, INTEGER, IR_PURE | IR_COMMUTES)
OP(SMAX, smax, 2, INTEGER, IR_PURE | IR_COMMUTES)
OP(SHL, shl, 2, INTEGER, IR_PURE)
OP(USHR, ushr, 2, INTEGER, IR_PURE)
OP(SSHR, sshr, 2, INTEGER, IR_PURE)
OP(ROTL, rotl, 2, INTEGER, IR_PURE)
OP(CLZ, clz, 1, INTEGER, IR_PURE) /* the width, for zero */
OP(CTZ, ctz, 1, INTEGER, IR_PURE)
OP(POPCOUNT, popcount, 1, INTEGER, IR_PURE)

/* What vector units do in one instruction. The first four clamp to the type's range. */
OP(UADD_SAT, uadd_sat, 2, INTEGER, IR_PURE | IR_COMMUTES | IR_AT_STEP | IR_AT_VECTOR)
OP(SADD_SAT, sadd_sat, 2, INTEGER, IR_PURE | IR_COMMUTES | IR_AT_STEP | IR_AT_VECTOR)
OP(USUB_SAT, usub_sat, 2, INTEGER, IR_PURE | IR_AT_STEP | IR_AT_VECTOR)
OP(SSUB_SAT, ssub_sat, 2, INTEGER, IR_PURE | IR_AT_STEP | IR_AT_VECTOR)
OP(UAVERAGE, uaverage, 2, INTEGER, IR_PURE | IR_COMMUTES | IR_AT_STEP | IR_AT_VECTOR) /* rounded up */
OP(ABS, abs, 1, INTEGER, IR_PURE | IR_AT_STEP | IR_AT_VECTOR)                         /* the lowest value stays */
/* From a signed integer to a smaller one that is unsigned or signed, clamping. */
OP(NARROW_USAT, narrow_usat, 1, CONVERT, IR_PURE | IR_AT_STEP | IR_AT_VECTOR)
OP(NARROW_SSAT, narrow_ssat, 1, CONVERT, IR_PURE | IR_AT_STEP | IR_AT_VECTOR)

/* Across all lanes, which have to be active. The first gives each the result of the associative IrOp `immediate`. The
 * second is (i32 sum, i16 x, i16 y), and adds x * y to the sum of whichever lane: only the total means anything. */
OP(REDUCE, reduce, 1, OTHER, IR_PURE | IR_IMMEDIATE | IR_CONVERGENT | IR_AT_STEP)
OP(DOT, dot, 3, OTHER, IR_PURE | IR_CONVERGENT | IR_AT_STEP | IR_AT_VECTOR)

/* Integers or booleans. */
OP(AND, and, 2, BITS, IR_PURE | IR_COMMUTES)
OP(OR, or, 2, BITS, IR_PURE | IR_COMMUTES)
OP(XOR, xor, 2, BITS, IR_PURE | IR_COMMUTES)
OP(NOT, not, 1, BITS, IR_PURE)

/* IEEE 754, rounding to nearest even. */
OP(FADD, fadd, 2, FLOAT, IR_PURE | IR_COMMUTES)
OP(FSUB, fsub, 2, FLOAT, IR_PURE)
OP(FMUL, fmul, 2, FLOAT, IR_PURE | IR_COMMUTES)
OP(FDIV, fdiv, 2, FLOAT, IR_PURE | IR_SLOW)
OP(FNEG, fneg, 1, FLOAT, IR_PURE)
OP(FABS, fabs, 1, FLOAT, IR_PURE)
OP(SQRT, sqrt, 1, FLOAT, IR_PURE | IR_SLOW)
OP(FLOOR, floor, 1, FLOAT, IR_PURE)
OP(CEIL, ceil, 1, FLOAT, IR_PURE)
OP(TRUNC, trunc, 1, FLOAT, IR_PURE)
OP(RINT, rint, 1, FLOAT, IR_PURE)
OP(FMIN, fmin, 2, FLOAT, IR_PURE) /* the other operand when one is NaN */
OP(FMAX, fmax, 2, FLOAT, IR_PURE)
OP(MAD, mad, 3, FLOAT, IR_PURE) /* a * b + c, fused or not */
OP(FMA, fma, 3, FLOAT, IR_PURE) /* fused; only where the target has it (WclTarget.has_fma) */

/* The GPU's own approximations, on f32. Only the WGSL target has them. */
OP(NATIVE_DIVIDE, native_divide, 2, FLOAT, IR_PURE)
OP(NATIVE_SQRT, native_sqrt, 1, FLOAT, IR_PURE)
OP(NATIVE_RSQRT, native_rsqrt, 1, FLOAT, IR_PURE)
OP(NATIVE_EXP2, native_exp2, 1, FLOAT, IR_PURE)
OP(NATIVE_LOG2, native_log2, 1, FLOAT, IR_PURE)
OP(NATIVE_SIN, native_sin, 1, FLOAT, IR_PURE)
OP(NATIVE_COS, native_cos, 1, FLOAT, IR_PURE)
/* The dot product of the four bytes of each i32, likewise only for WGSL. */
OP(UDOT_BYTES, udot_bytes, 2, INTEGER, IR_PURE | IR_COMMUTES)
OP(SDOT_BYTES, sdot_bytes, 2, INTEGER, IR_PURE | IR_COMMUTES)

/* From an f64 to the three i32 that the GPU computes it in, and back: see builtins/soft/parts.cl. Only for WGSL. */
OP(UNPACK, unpack, 1, OTHER, IR_PURE)
OP(PACK, pack, 1, OTHER, IR_PURE)

/* Comparisons give booleans. EQ, NE, ULT and ULE also take pointers; EQ and NE also booleans. */
OP(EQ, eq, 2, COMPARE, IR_PURE | IR_COMMUTES)
OP(NE, ne, 2, COMPARE, IR_PURE | IR_COMMUTES)
OP(ULT, ult, 2, COMPARE, IR_PURE)
OP(ULE, ule, 2, COMPARE, IR_PURE)
OP(SLT, slt, 2, COMPARE, IR_PURE)
OP(SLE, sle, 2, COMPARE, IR_PURE)
OP(FEQ, feq, 2, FLOAT_COMPARE, IR_PURE | IR_COMMUTES)
OP(FNE, fne, 2, FLOAT_COMPARE, IR_PURE | IR_COMMUTES) /* the only one that is true of NaN */
OP(FLT, flt, 2, FLOAT_COMPARE, IR_PURE)
OP(FLE, fle, 2, FLOAT_COMPARE, IR_PURE)

/* (condition, if true, if false). The condition is one boolean, or one for each lane. */
OP(SELECT, select, 3, OTHER, IR_PURE)

/* Conversions keep the number of lanes. */
OP(NARROW, narrow, 1, CONVERT, IR_PURE) /* to a smaller integer */
OP(ZEXT, zext, 1, CONVERT, IR_PURE)     /* from a smaller integer or a boolean */
OP(SEXT, sext, 1, CONVERT, IR_PURE)
OP(FTOU, ftou, 1, CONVERT, IR_PURE) /* toward zero; unspecified out of range */
OP(FTOS, ftos, 1, CONVERT, IR_PURE)
OP(UTOF, utof, 1, CONVERT, IR_PURE)
OP(STOF, stof, 1, CONVERT, IR_PURE)
OP(FCONVERT, fconvert, 1, CONVERT, IR_PURE)
/* Between integer and float types of one total size, little-endian; the number of lanes may change. */
OP(BITCAST, bitcast, 1, OTHER, IR_PURE)

/* Vectors. A swizzle is a VECTOR of EXTRACTs. */
OP(VECTOR, vector, IR_MANY, OTHER, IR_PURE)            /* one scalar for each lane */
OP(EXTRACT, extract, 1, OTHER, IR_PURE | IR_IMMEDIATE) /* `immediate` is the lane */

/* Vectors across lanes. A mask is a vector of booleans. Interleaved vectors may have up to 4 * IR_MAX_LANES lanes. */
OP(SPLAT, splat, 1, OTHER, IR_PURE | IR_AT_VECTOR)
OP(INTERLEAVE, interleave, IR_MANY, OTHER, IR_PURE | IR_AT_VECTOR) /* lane 0 of each operand, then lane 1 of each... */
/* The inverse: operand number `immediate` of an interleave that gives this one's operand. */
OP(DEINTERLEAVE, deinterleave, 1, OTHER, IR_PURE | IR_IMMEDIATE | IR_AT_VECTOR)
OP(ANY, any, 1, OTHER, IR_PURE | IR_AT_VECTOR)
OP(ALL, all, 1, OTHER, IR_PURE | IR_AT_VECTOR)
OP(MASK_BITS, mask_bits, 1, OTHER, IR_PURE | IR_AT_VECTOR) /* an i32 with a bit for each lane */

/* Pointers are 32-bit byte addresses in one address space, with 0 as null. For wasm they wrap around. For WGSL, which
 * indexes arrays, only an OFFSET's index may have wrapped: as in C, its product with the scale is exact. */
OP(OFFSET, offset, 2, OTHER, IR_PURE | IR_IMMEDIATE) /* pointer + i32 index * `immediate` */
OP(POINTER_TO_INT, pointer_to_int, 1, OTHER, IR_PURE)
OP(INT_TO_POINTER, int_to_pointer, 1, OTHER, IR_PURE)
OP(POINTER_CAST, pointer_cast, 1, OTHER, IR_PURE)        /* the same address, in another space */
OP(IN_SPACE, in_space, 1, OTHER, IR_PURE | IR_IMMEDIATE) /* whether a generic pointer points into that IrSpace */

/* Memory is untyped bytes. `align` is what the address is known to be a multiple of. An access to three lanes
 * touches three. Booleans are never loaded or stored. */
OP(LOAD, load, 1, OTHER, IR_READS)
OP(STORE, store, 2, OTHER, IR_WRITES)                         /* (pointer, value) */
OP(COPY, copy, 2, OTHER, IR_READS | IR_WRITES | IR_IMMEDIATE) /* (to, from): `immediate` bytes, disjoint or the same */
OP(ZERO, zero, 1, OTHER, IR_WRITES | IR_IMMEDIATE)            /* `immediate` bytes */

/* An element for each of the function's lanes, which may itself be several lanes of the value. Where a mask is false,
 * nothing is stored, and what is loaded is unspecified. Where stores overlap, the highest lane wins. */
OP(STRIDED_LOAD, strided_load, 2, OTHER, IR_READS | IR_AT_VECTOR)    /* (pointer, i32 bytes between elements) */
OP(STRIDED_STORE, strided_store, 4, OTHER, IR_WRITES | IR_AT_VECTOR) /* (pointer, value, bytes between, mask) */
/* The addresses are a vector of i32, to which `immediate` is added. */
OP(GATHER, gather, 2, OTHER, IR_READS | IR_IMMEDIATE | IR_AT_VECTOR)    /* (addresses, mask) */
OP(SCATTER, scatter, 3, OTHER, IR_WRITES | IR_IMMEDIATE | IR_AT_VECTOR) /* (addresses, value, mask) */

/* Atomics on i32 and i64: (pointer, value), giving the old value. Sequentially consistent for wasm. For WGSL they are
 * relaxed, and only a FENCE orders them. */
OP(ATOMIC_LOAD, atomic_load, 1, ATOMIC, IR_SYNCHRONIZES)
OP(ATOMIC_STORE, atomic_store, 2, ATOMIC, IR_SYNCHRONIZES) /* has no result */
OP(ATOMIC_EXCHANGE, atomic_exchange, 2, ATOMIC, IR_SYNCHRONIZES)
OP(ATOMIC_COMPARE_EXCHANGE, atomic_compare_exchange, 3, ATOMIC, IR_SYNCHRONIZES) /* (pointer, expected, new); strong */
OP(ATOMIC_ADD, atomic_add, 2, ATOMIC, IR_SYNCHRONIZES)
OP(ATOMIC_SUB, atomic_sub, 2, ATOMIC, IR_SYNCHRONIZES)
OP(ATOMIC_AND, atomic_and, 2, ATOMIC, IR_SYNCHRONIZES)
OP(ATOMIC_OR, atomic_or, 2, ATOMIC, IR_SYNCHRONIZES)
OP(ATOMIC_XOR, atomic_xor, 2, ATOMIC, IR_SYNCHRONIZES)
OP(ATOMIC_UMIN, atomic_umin, 2, ATOMIC, IR_SYNCHRONIZES)
OP(ATOMIC_UMAX, atomic_umax, 2, ATOMIC, IR_SYNCHRONIZES)
OP(ATOMIC_SMIN, atomic_smin, 2, ATOMIC, IR_SYNCHRONIZES)
OP(ATOMIC_SMAX, atomic_smax, 2, ATOMIC, IR_SYNCHRONIZES)

/* The operand is an i32 of IrFence bits. A back end takes one that is not constant as all of them. */
OP(BARRIER, barrier, 1, OTHER, IR_SYNCHRONIZES | IR_CONVERGENT | IR_AT_ITEM)
OP(FENCE, fence, 1, OTHER, IR_SYNCHRONIZES)

/* Among the work-items of a sub-group that get there together; at IR_STAGE_STEP, among the active lanes. A shuffle is
 * (i32 value, i32 id modulo the sub-group size). A reduction takes a scalar of 32 or 64 bits, and its `immediate` is a
 * Reduction of kernel/sub_groups.h. A ballot takes an i32, and gives word number `immediate` of a mask of the
 * work-items in which that is not 0. */
OP(SUB_GROUP_BARRIER, sub_group_barrier, 1, OTHER, IR_SYNCHRONIZES | IR_CONVERGENT)
OP(SUB_GROUP_SHUFFLE, sub_group_shuffle, 2, OTHER, IR_SYNCHRONIZES | IR_CONVERGENT)
OP(SUB_GROUP_REDUCE, sub_group_reduce, 1, OTHER, IR_SYNCHRONIZES | IR_CONVERGENT | IR_IMMEDIATE)
OP(SUB_GROUP_BALLOT, sub_group_ballot, 1, OTHER, IR_SYNCHRONIZES | IR_CONVERGENT | IR_IMMEDIATE)

/* Only in a profiling build for wasm: the work-item adds itself to the WclCounter with that constant number. */
OP(COUNT, count, 1, OTHER, IR_WRITES)

/* Only in a checked build for wasm: if the first operand holds, traps after recording a WclFault, whose words are
 * `immediate` and the other operands. */
OP(PROBE, probe, 7, OTHER, IR_WRITES | IR_IMMEDIATE)

/* Ends the function, with any result, if the launch has been cancelled. */
OP(POLL, poll, 0, OTHER, IR_EXITS | IR_AT_STEP | IR_AT_VECTOR)

OP(CALL, call, IR_MANY, OTHER, IR_SYNCHRONIZES) /* of `callee`; there is no recursion */

/* Constructs have no value of their own: see IrConstruct. */
OP(BLOCK, block, 0, OTHER, IR_CONSTRUCT)
OP(IF, if, 1, OTHER, IR_CONSTRUCT)
OP(LOOP, loop, IR_MANY, OTHER, IR_CONSTRUCT) /* the operands are the first values of what it carries */
OP(RESULT, result, 0, OTHER, 0)              /* `target`'s result number `immediate` */
OP(CARRIED, carried, 0, OTHER, 0)            /* this iteration's value number `immediate` of the loop `target` */

/* Every body ends in one jump. */
OP(BREAK, break, IR_MANY, OTHER, IR_JUMP)       /* leaves `target`, any enclosing construct, with its results */
OP(CONTINUE, continue, IR_MANY, OTHER, IR_JUMP) /* restarts `target`, any enclosing loop, with what it carries */
OP(RETURN, return, IR_MANY, OTHER, IR_JUMP | IR_EXITS)
OP(TRAP, trap, 0, OTHER, IR_JUMP | IR_EXITS | IR_AT_VECTOR) /* fails the launch */

/* Only from a front end, until ir_structurize. `immediate` names the label, from ir_new_label. A label's `align`
 * is the unroll hint of the loop that it heads, if it does. */
OP(LABEL, label, 0, OTHER, IR_IMMEDIATE)
OP(GOTO, goto, 0, OTHER, IR_JUMP | IR_IMMEDIATE)
