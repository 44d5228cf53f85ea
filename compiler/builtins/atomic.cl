/* Atomic functions, old and new. The IR's atomics are as strongly ordered as the target allows, so orders and scopes
 * change nothing. */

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
T atomic_fetch_F(volatile P atomic_T *p, T value) { return atom_F((volatile P T *)p, value); }
T atomic_fetch_F_explicit(volatile P atomic_T *p, T value, int order) { return atomic_fetch_F(p, value); }
T atomic_fetch_F_explicit(volatile P atomic_T *p, T value, int order, int scope) { return atomic_fetch_F(p, value); }

@ T: int uint long ulong floats; P: shared
void atomic_init(volatile P atomic_T *p, T value) { atomic_store(p, value); }

T atomic_load(volatile P atomic_T *p) { return as_T(__ir(ATOMIC_LOAD, U, p)); }
T atomic_load_explicit(volatile P atomic_T *p, int order) { return atomic_load(p); }
T atomic_load_explicit(volatile P atomic_T *p, int order, int scope) { return atomic_load(p); }

void atomic_store(volatile P atomic_T *p, T value) { __ir(ATOMIC_STORE, void, p, as_U(value)); }
void atomic_store_explicit(volatile P atomic_T *p, T value, int order) { atomic_store(p, value); }
void atomic_store_explicit(volatile P atomic_T *p, T value, int order, int scope) { atomic_store(p, value); }

T atomic_exchange(volatile P atomic_T *p, T value) { return as_T(__ir(ATOMIC_EXCHANGE, U, p, as_U(value))); }
T atomic_exchange_explicit(volatile P atomic_T *p, T value, int order) { return atomic_exchange(p, value); }
T atomic_exchange_explicit(volatile P atomic_T *p, T value, int order, int scope) { return atomic_exchange(p, value); }

@ T: int uint long ulong floats; P: shared; Q: writable; F: strong weak
bool atomic_compare_exchange_F(volatile P atomic_T *p, Q T *expected, T value) {
  U wanted = as_U(*expected), found = __ir(ATOMIC_COMPARE_EXCHANGE, U, p, wanted, as_U(value));
  if (found != wanted) *expected = as_T(found);
  return found == wanted;
}

bool atomic_compare_exchange_F_explicit(volatile P atomic_T *p, Q T *expected, T value, int success, int failure) {
  return atomic_compare_exchange_F(p, expected, value);
}

bool atomic_compare_exchange_F_explicit(volatile P atomic_T *p, Q T *expected, T value, int success, int failure,
                                        int scope) {
  return atomic_compare_exchange_F(p, expected, value);
}

@ P: shared
bool atomic_flag_test_and_set(volatile P atomic_int *p) { return atomic_exchange(p, 1); }
bool atomic_flag_test_and_set_explicit(volatile P atomic_int *p, int order) { return atomic_exchange(p, 1); }
bool atomic_flag_test_and_set_explicit(volatile P atomic_int *p, int order, int scope) { return atomic_exchange(p, 1); }

void atomic_flag_clear(volatile P atomic_int *p) { atomic_store(p, 0); }
void atomic_flag_clear_explicit(volatile P atomic_int *p, int order) { atomic_store(p, 0); }
void atomic_flag_clear_explicit(volatile P atomic_int *p, int order, int scope) { atomic_store(p, 0); }
