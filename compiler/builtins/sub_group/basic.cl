/* Sub-groups: consecutive work-items, in the order of get_local_linear_id. Their size is a power of two. */

uint get_max_sub_group_size(void) { return __ir(SUB_GROUP_SIZE, uint); }
uint get_sub_group_id(void) { return get_local_linear_id() / get_max_sub_group_size(); }
uint get_sub_group_local_id(void) { return get_local_linear_id() & (get_max_sub_group_size() - 1); }
uint get_num_sub_groups(void) { return (__group_size() - 1) / get_max_sub_group_size() + 1; }

uint get_enqueued_num_sub_groups(void) {
  uint items = get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2);
  return (items - 1) / get_max_sub_group_size() + 1;
}

/* The test makes it a constant where all sub-groups are whole. */
uint get_sub_group_size(void) {
  uint most = get_max_sub_group_size();
  return __group_size() % most ? min(most, __group_size() - get_sub_group_id() * most) : most;
}

void sub_group_barrier(uint flags) { __ir(SUB_GROUP_BARRIER, void, flags); }
void sub_group_barrier(uint flags, int scope) { sub_group_barrier(flags); }

int sub_group_any(int predicate) { return sub_group_reduce_max((int)(predicate != 0)); }
int sub_group_all(int predicate) { return sub_group_reduce_min((int)(predicate != 0)); }

@ T: numbers
T sub_group_shuffle(T value, uint id) {
#if T_BITS == 64
  ulong bits = as_ulong(value);
  return as_T(upsample(sub_group_shuffle((uint)(bits >> 32), id), sub_group_shuffle((uint)bits, id)));
#else
  return as_T((U)__ir(SUB_GROUP_SHUFFLE, uint, (uint)as_U(value), id));
#endif
}

T sub_group_broadcast(T value, uint id) { return sub_group_shuffle(value, id); }
T sub_group_shuffle_xor(T value, uint mask) { return sub_group_shuffle(value, get_sub_group_local_id() ^ mask); }
T sub_group_shuffle_up(T value, uint delta) { return sub_group_shuffle(value, get_sub_group_local_id() - delta); }
T sub_group_shuffle_down(T value, uint delta) { return sub_group_shuffle(value, get_sub_group_local_id() + delta); }
T sub_group_rotate(T value, int delta) { return sub_group_shuffle_down(value, (uint)delta); }

T sub_group_clustered_rotate(T value, int delta, uint size) {
  uint id = get_sub_group_local_id();
  return sub_group_shuffle(value, (id & -size) | ((id + delta) & (size - 1)));
}

@ T: numbers; N: vectors
T sub_group_broadcast(T value, uint id) { return (T)(EACH(sub_group_shuffle(value.sL, id))); }
