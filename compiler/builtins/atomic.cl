/* Atomic functions, old and new. The IR's atomics reach the whole device, so scopes change nothing. On the CPU they
 * are sequentially consistent. On the GPU they are relaxed, and any other order puts a fence on either side. */

@ P: shared
always_inline void __order(volatile P void *p, int order) {
#if ON_GPU
  if (order != memory_order_relaxed) mem_fence(get_fence((void *)p));
#endif
}

@ T: int uint long ulong; P: shared; A: "" ic
T atomA_inc(volatile P T *p) { return __ir(ATOMIC_ADD, T, p, (T)1); }
T atomA_dec(volatile P T *p) { return __ir(ATOMIC_SUB, T, p, (T)1); }
T atomA_cmpxchg(volatile P T *p, T expected, T value) { return __ir(ATOMIC_COMPARE_EXCHANGE, T, p, expected, value); }

/* O is the operation on signed integers, and Q on unsigned ones. */
@ T: int uint long ulong; P: shared; A: "" ic
@ F,O,Q: add,ATOMIC_ADD,ATOMIC_ADD sub,ATOMIC_SUB,ATOMIC_SUB and,ATOMIC_AND,ATOMIC_AND or,ATOMIC_OR,ATOMIC_OR
         xor,ATOMIC_XOR,ATOMIC_XOR min,ATOMIC_SMIN,ATOMIC_UMIN max,ATOMIC_SMAX,ATOMIC_UMAX
T atomA_F(volatile P T *p, T value) {
#if T_SIGNED
  return __ir(O, T, p, value);
#else
  return __ir(Q, T, p, value);
#endif
}

@ T: int uint long ulong float; P: shared; A: "" ic
T atomA_xchg(volatile P T *p, T value) { return as_T(__ir(ATOMIC_EXCHANGE, U, p, as_U(value))); }

@ T: int uint long ulong; P: shared; F: add sub and or xor min max
always_inline T atomic_fetch_F_explicit(volatile P atomic_T *p, T value, int order) {
  __order(p, order);
  T old = atom_F((volatile P T *)p, value);
  __order(p, order);
  return old;
}

T atomic_fetch_F(volatile P atomic_T *p, T value) { return atomic_fetch_F_explicit(p, value, memory_order_seq_cst); }
T atomic_fetch_F_explicit(volatile P atomic_T *p, T value, int order, int scope) {
  return atomic_fetch_F_explicit(p, value, order);
}

@ T: int uint long ulong floats; P: shared
void atomic_init(volatile P atomic_T *p, T value) { __ir(ATOMIC_STORE, void, p, as_U(value)); }

always_inline T atomic_load_explicit(volatile P atomic_T *p, int order) {
  __order(p, order);
  U bits = __ir(ATOMIC_LOAD, U, p);
  __order(p, order);
  return as_T(bits);
}

T atomic_load(volatile P atomic_T *p) { return atomic_load_explicit(p, memory_order_seq_cst); }
T atomic_load_explicit(volatile P atomic_T *p, int order, int scope) { return atomic_load_explicit(p, order); }

always_inline void atomic_store_explicit(volatile P atomic_T *p, T value, int order) {
  __order(p, order);
  atomic_init(p, value);
  __order(p, order);
}

void atomic_store(volatile P atomic_T *p, T value) { atomic_store_explicit(p, value, memory_order_seq_cst); }
void atomic_store_explicit(volatile P atomic_T *p, T value, int order, int scope) {
  atomic_store_explicit(p, value, order);
}

always_inline T atomic_exchange_explicit(volatile P atomic_T *p, T value, int order) {
  __order(p, order);
  U old = __ir(ATOMIC_EXCHANGE, U, p, as_U(value));
  __order(p, order);
  return as_T(old);
}

T atomic_exchange(volatile P atomic_T *p, T value) { return atomic_exchange_explicit(p, value, memory_order_seq_cst); }
T atomic_exchange_explicit(volatile P atomic_T *p, T value, int order, int scope) {
  return atomic_exchange_explicit(p, value, order);
}

@ T: int uint long ulong floats; P: shared; Q: writable; F: strong weak
always_inline bool atomic_compare_exchange_F_explicit(volatile P atomic_T *p, Q T *expected, T value, int success,
                                                      int failure) {
  U wanted = as_U(*expected);
  __order(p, success | failure);
  U found = __ir(ATOMIC_COMPARE_EXCHANGE, U, p, wanted, as_U(value));
  __order(p, success | failure);
  if (found != wanted) *expected = as_T(found);
  return found == wanted;
}

bool atomic_compare_exchange_F(volatile P atomic_T *p, Q T *expected, T value) {
  return atomic_compare_exchange_F_explicit(p, expected, value, memory_order_seq_cst, memory_order_seq_cst);
}

always_inline bool atomic_compare_exchange_F_explicit(volatile P atomic_T *p, Q T *expected, T value, int success,
                                                      int failure, int scope) {
  return atomic_compare_exchange_F_explicit(p, expected, value, success, failure);
}

@ P: shared
bool atomic_flag_test_and_set(volatile P atomic_int *p) { return atomic_exchange(p, 1); }
bool atomic_flag_test_and_set_explicit(volatile P atomic_int *p, int order) {
  return atomic_exchange_explicit(p, 1, order);
}

bool atomic_flag_test_and_set_explicit(volatile P atomic_int *p, int order, int scope) {
  return atomic_exchange_explicit(p, 1, order);
}

void atomic_flag_clear(volatile P atomic_int *p) { atomic_store(p, 0); }
void atomic_flag_clear_explicit(volatile P atomic_int *p, int order) { atomic_store_explicit(p, 0, order); }
void atomic_flag_clear_explicit(volatile P atomic_int *p, int order, int scope) { atomic_store_explicit(p, 0, order); }
