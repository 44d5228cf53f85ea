/* cl_khr_integer_dot_product. Four products of bytes cannot overflow, so only the accumulation saturates. */

@ F,X,Y,Z: uu_uint,uchar4,uchar4,uint ss_int,char4,char4,int us_int,uchar4,char4,int su_int,char4,uchar4,int
Z dot(X a, Y b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
Z dot_acc_sat(X a, Y b, Z sum) { return add_sat(dot(a, b), sum); }
Z dot_4x8packed_F(uint a, uint b) { return dot(as_X(a), as_Y(b)); }
Z dot_acc_sat_4x8packed_F(uint a, uint b, Z sum) { return dot_acc_sat(as_X(a), as_Y(b), sum); }
