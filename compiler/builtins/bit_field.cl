/* cl_khr_extended_bit_ops. A shift's count wraps, so a field of no bits is a case of its own. */

@ T: integers; N: all
T bitfield_insert(T base, T insert, uint offset, uint count) {
  U field = bitfield_extract_unsigned((U)-1, 0U, count) << offset, moved = as_U(insert) << offset;
  return as_T((U)(as_U(base) & ~field | moved & field));
}

U bitfield_extract_unsigned(T base, uint offset, uint count) {
  U top = as_U(base) << (T_BITS - offset - count);
  return count ? (U)(top >> (T_BITS - count)) : (U)0;
}

I bitfield_extract_signed(T base, uint offset, uint count) {
  I top = as_I(base) << (T_BITS - offset - count);
  return count ? (I)(top >> (T_BITS - count)) : (I)0;
}

/* Swaps the halves, then the halves of those, and so on. */
T bit_reverse(T base) {
  U x = as_U(base), low = (U)-1;
  __attribute__((opencl_unroll_hint)) for (uint width = T_BITS / 2; width; width /= 2) {
    low ^= low << width;
    x = (x & low) << width | x >> width & low;
  }
  return as_T(x);
}
