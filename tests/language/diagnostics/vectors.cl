kernel void vectors(int4 i, uint4 u, float4 f, char2 c) {
  i = u; // error: assigning to 'int4' from incompatible type 'uint4'
  i + u; // error: implicit conversions between vector types ('int4' and 'uint4') are not permitted
  f = (float4)i; // error: invalid conversion between vector types 'int4' and 'float4'; use convert_float4 or as_float4
  i * 0.5f; // error: scalar operand type has greater rank than the type of the vector element
  c + 1; // error: scalar operand type has greater rank than the type of the vector element
  c.z; // error: vector component access exceeds type 'char2'
  f.xq; // error: illegal vector component name 'xq'
  f.xyzxy; // error: vector component access has invalid length 5
  f.xx = 0; // error: vector is not assignable (contains duplicate components)
  &f.x; // error: address of vector element requested
  f = (float4)(1, 2); // error: too few elements in vector initialization (expected 4 elements, have 2)
  f = (float4)(f, 1); // error: too many elements in vector initialization (expected 4 elements, have 5)
  f++; // error: cannot increment value of type 'float4'
  f = f ? f : f; // error: used type 'float4' where floating point type is not allowed
  c = i ? c : c; // error: vector condition type 'int4' and result type 'char2' do not have the same number and size
  1 << i; // error: invalid operands to binary expression ('int' and 'int4')
  as_float(c); // error: invalid reinterpretation: sizes of 'float' and 'char2' must match
  if (i) return; // error: statement requires expression of scalar type ('int4' invalid)
}
