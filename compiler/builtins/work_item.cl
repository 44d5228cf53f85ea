/* Work-item functions, barriers and fences. */

uint get_work_dim(void) { return __ir(WORK_DIM, uint); }

/* Z is the answer for a dimension that does not exist. */
@ F,O,Z: global_id,GLOBAL_ID,0 local_id,LOCAL_ID,0 group_id,GROUP_ID,0 global_offset,GLOBAL_OFFSET,0
         global_size,GLOBAL_SIZE,1 local_size,LOCAL_SIZE,1 enqueued_local_size,ENQUEUED_LOCAL_SIZE,1
         num_groups,NUM_GROUPS,1
always_inline uint get_F(uint dimension) {
  uint x = __ir(O, uint, 0), y = __ir(O, uint, 1), z = __ir(O, uint, 2);
  return dimension == 0 ? x : dimension == 1 ? y : dimension == 2 ? z : Z;
}

uint get_global_linear_id(void) {
  uint z = get_global_id(2) - get_global_offset(2);
  uint y = z * get_global_size(1) + (get_global_id(1) - get_global_offset(1));
  return y * get_global_size(0) + (get_global_id(0) - get_global_offset(0));
}

uint get_local_linear_id(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

uint __group_size(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

@ F,O: barrier,BARRIER work_group_barrier,BARRIER mem_fence,FENCE read_mem_fence,FENCE write_mem_fence,FENCE
void F(uint flags) { __ir(O, void, flags); }

void work_group_barrier(uint flags, int scope) { barrier(flags); }

void atomic_work_item_fence(uint flags, int order, int scope) {
  if (order != memory_order_relaxed) mem_fence(flags);
}
