/* Ballots and votes, among the work-items of a sub-group that get there together. A mask has a bit for each. */

#define WHOLE __bits_below(get_max_sub_group_size())
#define WORD(number) __ir(SUB_GROUP_BALLOT, uint, number, predicate)

uint4 sub_group_ballot(int predicate) { return (uint4)(WORD(0), WORD(1), WORD(2), WORD(3)); }

always_inline uint4 __bits_below(uint end) {
  uint4 count = as_uint4(max((int)end - (int4)(0, 32, 64, 96), 0));
  return count > 31U ? ~(uint4)0 : ~(~(uint4)0 << count);
}

always_inline uint4 get_sub_group_lt_mask(void) { return __bits_below(get_sub_group_local_id()) & WHOLE; }
always_inline uint4 get_sub_group_le_mask(void) { return __bits_below(get_sub_group_local_id() + 1) & WHOLE; }
always_inline uint4 get_sub_group_eq_mask(void) { return get_sub_group_le_mask() ^ get_sub_group_lt_mask(); }
always_inline uint4 get_sub_group_ge_mask(void) { return get_sub_group_lt_mask() ^ WHOLE; }
always_inline uint4 get_sub_group_gt_mask(void) { return get_sub_group_le_mask() ^ WHOLE; }

always_inline int sub_group_ballot_bit_extract(uint4 mask, uint id) {
  id &= get_max_sub_group_size() - 1;
  return (id < 32 ? mask.x : id < 64 ? mask.y : id < 96 ? mask.z : mask.w) >> id & 1;
}

always_inline int sub_group_inverse_ballot(uint4 mask) { return sub_group_ballot_bit_extract(mask, get_sub_group_local_id()); }

always_inline uint sub_group_ballot_bit_count(uint4 mask) {
  mask = popcount(mask & WHOLE);
  return mask.x + mask.y + mask.z + mask.w;
}

always_inline uint sub_group_ballot_inclusive_scan(uint4 mask) { return sub_group_ballot_bit_count(mask & get_sub_group_le_mask()); }
always_inline uint sub_group_ballot_exclusive_scan(uint4 mask) { return sub_group_ballot_bit_count(mask & get_sub_group_lt_mask()); }

always_inline uint sub_group_ballot_find_lsb(uint4 mask) {
  mask &= WHOLE;
  uint4 first = ctz(mask);
  return first.x + (mask.x ? 0 : first.y + (mask.y ? 0 : first.z + (mask.z ? 0 : first.w)));
}

/* -1 for an empty mask. */
always_inline uint sub_group_ballot_find_msb(uint4 mask) {
  mask &= WHOLE;
  return mask.w ? 127 - clz(mask.w) : mask.z ? 95 - clz(mask.z) : mask.y ? 63 - clz(mask.y) : 31 - clz(mask.x);
}

int sub_group_elect(void) { return !sub_group_ballot_exclusive_scan(sub_group_ballot(1)); }
int sub_group_non_uniform_any(int predicate) { return any(sub_group_ballot(predicate) != 0U); }
int sub_group_non_uniform_all(int predicate) { return !sub_group_non_uniform_any(!predicate); }

@ T: numbers
T sub_group_broadcast_first(T value) { return sub_group_shuffle(value, sub_group_ballot_find_lsb(sub_group_ballot(1))); }
int sub_group_non_uniform_all_equal(T value) { return sub_group_non_uniform_all(value == sub_group_broadcast_first(value)); }

@ T: numbers; N: all
T sub_group_non_uniform_broadcast(T value, uint id) { return sub_group_broadcast(value, id); }
