typedef struct { int x; } Point;
int take(global int *p);
__attribute__((overloadable)) int either(long x);
__attribute__((overloadable)) int either(float x);

kernel void scalars(global int *g, local int *l, constant int *c, global half *h, const int fixed, Point p) {
  g[0] = missing + 1; // error: use of undeclared identifier 'missing'
  g[0] = sqrtf(2.0f); // error: use of undeclared identifier 'sqrtf'
  g[0] = 1.0f % 2; // error: invalid operands to binary expression ('float' and 'int')
  g[0] = p; // error: assigning to 'int' from incompatible type 'Point'
  g[0] = p.y; // error: no member named 'y' in 'Point'
  g[0] = p->x; // error: member reference type 'Point' is not a pointer; did you mean to use '.'?
  g[0] = *fixed; // error: indirection requires pointer operand ('int' invalid)
  g[1.0f] = 0; // error: array subscript is not an integer
  fixed = 1; // error: cannot assign to an object of read-only type 'const int'
  c[0]++; // error: cannot assign to an object of read-only type '__constant int'
  g + 1 = 0; // error: expression is not assignable
  g = l; // error: assigning to '__global int *' from type '__local int *' changes address space of pointer
  g = (global int *)c; // error: casting '__constant int *' to type '__global int *' changes address space of pointer
  g[0] = g == l; // error: comparison between '__global int *' and '__local int *'
  g[0] = h[0] % 2; // error: invalid operands to binary expression ('half' and 'int')
  take(g, 1); // error: too many arguments to function call, expected 1, have 2
  (void)&take; // error: taking address of function is not allowed
  g[0] = either(1); // error: call to 'either' is ambiguous for arguments (int)
  g[0] = dot(p, 1); // error: no matching function for call to 'dot' with arguments (Point, int)
}

kernel void doubtful(global int *g, const global int *c, global float *f) {
  take(c); // warning: passing 'const __global int *' to parameter of type '__global int *' discards qualifiers
  g = f; // warning: incompatible pointer types assigning to '__global int *' from type '__global float *'
  g[0] = g[1] / 0; // warning: division by zero is undefined
  g[0] == 1; // warning: comparison result unused
  if (g[0] = 1) g[1] = 0; // warning: using the result of an assignment as a condition without parentheses
  g[0] = 0 ? g[1] / 0 : 0 && g[1] % 0;
}
