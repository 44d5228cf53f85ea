/* What WGSL can say and the IR cannot. Each is a call of a function without a body, which the optimizer takes for pure
 * or for having any effect, as the row's flags say.
 *
 * INTRINSIC(ENUM, name, operand count, flags, text, text on an array of atomic<i32>). In a text, % is the variable that
 * the intrinsic is about, and the operands are as for write_text. The first operand of one on an array is an index.
 * There is no include guard: define INTRINSIC, then include. */

/* The launch. The subject is a Builtin and a dimension, a byte offset in the uniform block, or a dimension. */
INTRINSIC(GROUP_INPUT, group_input, 0, 0, "%", NULL)
INTRINSIC(ITEM_INPUT, item_input, 0, VARIES, "%", NULL)
/* A function other than the entry reads a private copy. */
INTRINSIC(COPIED_INPUT, copied_input, 0, VARIES, "item_%", NULL)
INTRINSIC(LAUNCH_WORD, launch_word, 0, 0, "launch.%", NULL)
/* The driver gets an override as a constant. WGSL must not: it would refuse a division by zero in dead code. */
INTRINSIC(LOCAL_SIZE, local_size, 0, 0, "opaque_u32(%)", NULL)

/* Arrays. The first two are for those that never change, and the second takes one lane of an element. */
INTRINSIC(ELEMENT, element, 1, ON_ARRAY, "%[$0]", NULL)
INTRINSIC(COMPONENT, component, 2, ON_ARRAY, "%[$0][$1]", NULL)
INTRINSIC(LOAD, load, 1, ON_ARRAY | VARIES | READS, "%[$0]", NULL)
INTRINSIC(STORE, store, 2, ON_ARRAY | WRITES, "%[$0] = $1", NULL)
INTRINSIC(ATOMIC_LOAD, atomic_load, 1, ON_ARRAY | VARIES | READS, "atomicLoad(&%[$0])", "u32(atomicLoad(&%[$0]))")
INTRINSIC(ATOMIC_STORE, atomic_store, 2, ON_ARRAY | WRITES, "atomicStore(&%[$0], $1)", "atomicStore(&%[$0], @1)")
#define MODIFICATION(ENUM, name, function) \
  INTRINSIC(ENUM, name, 2, ON_ARRAY | VARIES | WRITES, function "(&%[$0], $1)", "u32(" function "(&%[$0], @1))")
MODIFICATION(ATOMIC_EXCHANGE, atomic_exchange, "atomicExchange")
MODIFICATION(ATOMIC_ADD, atomic_add, "atomicAdd")
MODIFICATION(ATOMIC_SUB, atomic_sub, "atomicSub")
MODIFICATION(ATOMIC_AND, atomic_and, "atomicAnd")
MODIFICATION(ATOMIC_OR, atomic_or, "atomicOr")
MODIFICATION(ATOMIC_XOR, atomic_xor, "atomicXor")
MODIFICATION(ATOMIC_MIN, atomic_min, "atomicMin")
MODIFICATION(ATOMIC_MAX, atomic_max, "atomicMax")
#undef MODIFICATION
/* (index, mask, bits): a store to a part of a word. memory/combine_stores.c leaves none. */
INTRINSIC(STORE_BYTES, store_bytes, 3, ON_ARRAY | WRITES, NULL, NULL)
/* Strong, unlike WGSL's own: the variable is the array's `exchanger`. */
INTRINSIC(COMPARE_EXCHANGE, compare_exchange, 3, ON_ARRAY | VARIES | WRITES, "%($0, $1, $2)", NULL)

/* See memory/fences.c. */
INTRINSIC(NOTE_OUTCOME, note_outcome, 1, WRITES, "order_seen |= $0", NULL)
INTRINSIC(FENCE, fence, 0, WRITES, "fence()", NULL)
INTRINSIC(ORDER_GATE, order_gate, 0, VARIES | READS, "order_gate", NULL)

/* See barriers/lower_barriers.c. */
INTRINSIC(CAST_VOTE, cast_vote, 1, WRITES, "vote = $0", NULL)
INTRINSIC(READ_VOTE, read_vote, 0, WRITES | WAITS, "workgroupUniformLoad(&vote)", NULL)
INTRINSIC(STORAGE_BARRIER, storage_barrier, 0, WRITES | WAITS, "storageBarrier()", NULL)

/* See sub_groups.c. They count as effects, so that they stay among the work-items that reach them. The subject of a
 * reduction is its operation, plus REDUCE_SIGNED for floats. */
INTRINSIC(SUBGROUP_SHUFFLE, subgroup_shuffle, 2, VARIES | WRITES, "subgroupShuffle($0, $1)", NULL)
INTRINSIC(SUBGROUP_BALLOT, subgroup_ballot, 2, VARIES | WRITES, "subgroupBallot($0)[$1]", NULL)
INTRINSIC(SUBGROUP_REDUCE, subgroup_reduce, 1, VARIES | WRITES, "subgroup%($0)", NULL)
INTRINSIC(SUBGROUP_SIGNED, subgroup_signed, 1, VARIES | WRITES, "u32(subgroup%(@0))", NULL)

/* See numbers/roundings.c. */
INTRINSIC(ROUNDED, rounded, 1, 0, "rounded($0)", NULL)
