/* Reductions and scans of a sub-group. `op` and Z are as IR_SUB_GROUP_REDUCE numbers the operations. */

#define LAST_BELOW(end) sub_group_ballot_find_msb(active & __bits_below(end))

@ T: numbers
always_inline T __apply(T a, T b, int op) {
#if T_FLOAT
  return op == 0 ? a + b : op == 1 ? fmin(a, b) : op == 2 ? fmax(a, b) : a * b;
#else
  return op == 0 ? a + b : op == 1 ? min(a, b) : op == 2 ? max(a, b) : op == 3 ? a * b : op == 4 ? a & b : op == 5 ? a | b : a ^ b;
#endif
}

always_inline T __identity(T type, int op) {
#if T_FLOAT
  return op == 1 ? INFINITY : op == 2 ? -INFINITY : op == 3;
#else
  return op == 1 ? T_MAX : op == 2 ? T_MIN : op == 4 ? (T)-1 : op == 3;
#endif
}

/* The inclusive scan of the active work-items in each cluster. The upper half of ever larger blocks takes in the total
 * of the lower half, which is with its last active work-item. */
T __scan_active(T value, int op, uint4 active, uint cluster) {
  uint id = get_sub_group_local_id();
  for (uint span = 1; span < min(cluster, get_max_sub_group_size()); span *= 2) {
    uint last = LAST_BELOW(id & -span);
    T before = sub_group_shuffle(value, last);
    if ((int)last >= (int)(id & -2 * span)) value = __apply(before, value, op);
  }
  return value;
}

T __scan_before(T value, int op) {
  uint4 active = sub_group_ballot(1);
  uint last = LAST_BELOW(get_sub_group_local_id());
  value = sub_group_shuffle(__scan_active(value, op, active, ~0U), last);
  return (int)last < 0 ? __identity(value, op) : value;
}

T __reduce_clusters(T value, int op, uint cluster) {
  uint4 active = sub_group_ballot(1);
  return sub_group_shuffle(__scan_active(value, op, active, cluster), LAST_BELOW((get_sub_group_local_id() & -cluster) + cluster));
}

/* Y is 16 where only some of the sub-group may call it. */
@ T: numbers; F,Y,Z: reduce_add,0,0 reduce_min,0,1 reduce_max,0,2
                     non_uniform_reduce_add,16,0 non_uniform_reduce_min,16,1 non_uniform_reduce_max,16,2 non_uniform_reduce_mul,16,3
T sub_group_F(T value) {
#if T_FLOAT && T_BITS < 32
  return (T)sub_group_F((float)value);
#elif T_BITS < 32
  return (T)sub_group_F((int)value);
#else
  return __ir(SUB_GROUP_REDUCE, T, Z + 8 * T_SIGNED + Y, value);
#endif
}

@ T: numbers; F,Z: add,0 min,1 max,2
T sub_group_scan_inclusive_F(T value) {
  for (uint distance = 1; distance < get_max_sub_group_size(); distance *= 2) {
    T both = __apply(sub_group_shuffle_up(value, distance), value, Z);
    value = get_sub_group_local_id() < distance ? value : both;
  }
  return value;
}

T sub_group_scan_exclusive_F(T value) {
  T before = sub_group_shuffle_up(sub_group_scan_inclusive_F(value), 1U);
  return get_sub_group_local_id() ? before : __identity(value, Z);
}

@ T: numbers; F,Z: add,0 min,1 max,2 mul,3
T sub_group_non_uniform_scan_inclusive_F(T value) { return __scan_active(value, Z, sub_group_ballot(1), ~0U); }
T sub_group_non_uniform_scan_exclusive_F(T value) { return __scan_before(value, Z); }
T sub_group_clustered_reduce_F(T value, uint cluster) { return __reduce_clusters(value, Z, cluster); }

@ T: integers; F,Z: and,4 or,5 xor,6
T sub_group_non_uniform_scan_inclusive_F(T value) { return __scan_active(value, Z, sub_group_ballot(1), ~0U); }
T sub_group_non_uniform_scan_exclusive_F(T value) { return __scan_before(value, Z); }
T sub_group_clustered_reduce_F(T value, uint cluster) { return __reduce_clusters(value, Z, cluster); }

T sub_group_non_uniform_reduce_F(T value) {
#if T_BITS < 32
  return (T)sub_group_non_uniform_reduce_F((int)value);
#else
  return __ir(SUB_GROUP_REDUCE, T, Z + 16, value);
#endif
}

@ F: and or xor; K: reduce scan_inclusive scan_exclusive
int sub_group_non_uniform_K_logical_F(int predicate) { return sub_group_non_uniform_K_F((int)(predicate != 0)) & 1; }
int sub_group_clustered_reduce_logical_F(int predicate, uint cluster) { return sub_group_clustered_reduce_F((int)(predicate != 0), cluster); }
