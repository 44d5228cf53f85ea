/* cl_ext_float_atomics. Neither wasm nor WGSL has such an operation, so each is a loop of compare-exchanges. */

@ T: floats
T __sum(T x, T y) { return x + y; }
T __difference(T x, T y) { return x - y; }

/* A result with the same bits needs no store, which is the usual case for a minimum or a maximum. */
@ T: floats; P: shared; F,O: add,__sum sub,__difference min,fmin max,fmax
T __float_atomic_F(volatile P T *p, T value) {
  U found = __ir(ATOMIC_LOAD, U, p), wanted;
  do {
    wanted = found;
    U result = as_U(O(as_T(wanted), value));
    if (result != wanted) found = __ir(ATOMIC_COMPARE_EXCHANGE, U, p, wanted, result);
  } while (found != wanted);
  return as_T(found);
}

@ T: floats; P: shared; F: add sub min max
always_inline T atomic_fetch_F_explicit(volatile P atomic_T *p, T value, int order) {
  __order(p, order);
  T old = __float_atomic_F((volatile P T *)p, value);
  __order(p, order);
  return old;
}

T atomic_fetch_F(volatile P atomic_T *p, T value) { return atomic_fetch_F_explicit(p, value, memory_order_seq_cst); }
T atomic_fetch_F_explicit(volatile P atomic_T *p, T value, int order, int scope) {
  return atomic_fetch_F_explicit(p, value, order);
}
