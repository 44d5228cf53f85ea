/* Work-group collectives, through local memory. The order of the additions depends only on the group's size. */

#define SIDE 16

@ T: int uint long ulong half floats
T work_group_broadcast(T value, uint id) {
  static local T shared;
  if (get_local_linear_id() == id) shared = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = shared;
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

T work_group_broadcast(T value, uint x, uint y) { return work_group_broadcast(value, y * get_local_size(0) + x); }

T work_group_broadcast(T value, uint x, uint y, uint z) {
  return work_group_broadcast(value, x, z * get_local_size(1) + y);
}

/* A square of values with a column for the rows' totals, and then the total so far. */
always_inline local T *__scan_space(T type) {
  static local T space[SIDE * (SIDE + 1) + 1];
  return space;
}

T __combine_add(T a, T b) { return a + b; }
T __combine_min(T a, T b) { return min(a, b); }
T __combine_max(T a, T b) { return max(a, b); }

/* Y is the operation's identity on floats, and Z on integers. */
@ T: int uint long ulong half floats; F,Y,Z: add,0,0 min,INFINITY,1 max,-INFINITY,-1
/* The exclusive scan, and the reduction. A square of work-items at a time: each row is scanned by one work-item, and
 * then the rows' totals are. */
S2 __scan_F(T value) {
#if T_FLOAT
  const T identity = Y;
#else
  const T identity = Z > 0 ? T_MAX : Z < 0 ? T_MIN : 0;
#endif
  local T *space = __scan_space(value);
  uint id = get_local_linear_id(), size = __group_size();
  S2 result = identity;
  for (uint first = 0; first < size; first += SIDE * SIDE) {
    uint place = id - first, count = min(size - first, (uint)(SIDE * SIDE));
    if (place < count) space[place + place / SIDE] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id * SIDE < count) {
      local T *row = space + id * (SIDE + 1);
      row[SIDE] = __scan_run_F(row, 1U, min(count - id * SIDE, (uint)SIDE), identity);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) space[SIDE * (SIDE + 1)] = __scan_run_F(space + SIDE, SIDE + 1U, (count + SIDE - 1) / SIDE, result.y);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (place < count) result.x = __combine_F(space[place / SIDE * (SIDE + 1) + SIDE], space[place + place / SIDE]);
    result.y = space[SIDE * (SIDE + 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return result;
}

T __scan_run_F(local T *values, uint stride, uint count, T total) {
  for (uint i = 0; i < count; i++) {
    T value = values[i * stride];
    values[i * stride] = total;
    total = __combine_F(total, value);
  }
  return total;
}

T work_group_reduce_F(T value) { return __scan_F(value).y; }
T work_group_scan_exclusive_F(T value) { return __scan_F(value).x; }
T work_group_scan_inclusive_F(T value) { return __combine_F(__scan_F(value).x, value); }

int work_group_any(int predicate) { return work_group_reduce_max((int)(predicate != 0)); }
int work_group_all(int predicate) { return work_group_reduce_min((int)(predicate != 0)); }
