/* Copies between global and local memory. The work-items share a copy out and do it at once, so waiting for it is a
 * barrier. */

/* The stride applies on the global side. */
@ T: numbers; N: all; P,Q,Y,Z: local,global,1,stride global,local,stride,1
event_t async_work_group_strided_copy(P T *to, const Q T *from, uint count, uint stride, event_t event) {
  for (uint i = get_local_linear_id(); i < count; i += __group_size()) {
#if LANES == 3
    ((P S4 *)to)[i * Y] = ((const Q S4 *)from)[i * Z];
#else
    to[i * Y] = from[i * Z];
#endif
  }
  return (event_t)1U;
}

event_t async_work_group_copy(P T *to, const Q T *from, uint count, event_t event) {
  return async_work_group_strided_copy(to, from, count, 1U, event);
}

/* Neither target can prefetch, and the hint has no other effect. */
void prefetch(const global T *p, uint count) {}

@ P: private generic
void wait_group_events(int count, P event_t *events) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
