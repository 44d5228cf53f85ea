/* cl_khr_integer_dot_product. Four products of bytes cannot overflow, so only the accumulation saturates. */

/* The GPU has no product of mixed signs. An unsigned byte is 128 more than the signed one with the other top bit. */
@ F,X,Y,Z,K: uu_uint,uchar4,uchar4,uint,0 ss_int,char4,char4,int,1 us_int,uchar4,char4,int,2 su_int,char4,uchar4,int,3
Z dot(X a, Y b) {
#if !ON_GPU
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
#elif K == 0
  return __ir(UDOT_BYTES, Z, as_uint(a), as_uint(b));
#elif K == 1
  return __ir(SDOT_BYTES, Z, as_uint(a), as_uint(b));
#elif K == 2
  return dot(as_char4(as_uint(a) ^ 0x80808080), b) - dot((char4)-128, b);
#else
  return dot(b, a);
#endif
}

Z dot_acc_sat(X a, Y b, Z sum) { return add_sat(dot(a, b), sum); }
Z dot_4x8packed_F(uint a, uint b) { return dot(as_X(a), as_Y(b)); }
Z dot_acc_sat_4x8packed_F(uint a, uint b, Z sum) { return dot_acc_sat(as_X(a), as_Y(b), sum); }
