void helper(int n) {
  local int shared; // error: non-kernel function variable cannot be declared in local address space
  global int everywhere; // error: function scope variable cannot be declared in global address space
  int variable[n]; // error: variable length arrays are not supported in OpenCL
  int negative[-1]; // error: array size is negative
  int huge[1L << 40]; // error: array is too large
  image2d_t image; // error: type '__read_only image2d_t' can only be used as a function parameter
  void nothing; // error: variable has incomplete type 'void'
  unsigned float both; // error: 'float' cannot be signed or unsigned
  int n; // error: redefinition of 'n'
}

kernel void initializers(int n) {
  local int set = 1; // error: '__local' variable cannot have an initializer
  if (n) {
    local int nested; // error: variables in the local address space can only be declared in the outermost scope
  }
  int pair[2] = {1, 2, 3}; // warning: excess elements in initializer
  int beyond[2] = {[2] = 1}; // error: array designator index (2) exceeds array bounds
  int bare[2] = 1; // error: array initializer must be an initializer list
  struct { int x; } point = {.y = 1}; // error: field designator 'y' does not refer to any field
  char text[2] = "long"; // warning: initializer-string for char array is too long
  uchar byte = 1000; // warning: implicit conversion from 'int' to 'uchar' changes value from 1000 to 232
  int marked __attribute__((shiny)); // warning: unknown attribute 'shiny' ignored
}
