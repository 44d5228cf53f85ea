int unplaced; // error: program scope variable must reside in constant address space
constant int unset; // error: variable in constant address space must be initialized
constant int twice = 1;
constant int twice = 2; // error: redefinition of 'twice'
constant int called = min(1, 2); // error: initializer element is not a compile-time constant
typedef int number;
typedef float number; // error: typedef redefinition with a different type for 'number'
flaot4 misspelled(void); // error: unknown type name 'flaot4'
int clash(int);
int clash(float); // error: conflicting types for 'clash'
int variadic(int, ...); // error: invalid prototype, variadic arguments are not allowed in OpenCL
void callback(int (*f)(int)); // error: pointers to functions are not allowed
void spaced(global int x); // error: parameter may not be qualified with an address space
void same_names(int a, int a); // error: redefinition of 'a'
_Static_assert(sizeof(int3) == 12, "packed"); // error: static assertion failed: packed

struct bits {
  int narrow : 3; // error: bit-fields are not supported in OpenCL
  struct missing inner; // error: field 'inner' has incomplete type 'struct missing'
  image2d_t image; // error: the '__read_only image2d_t' type cannot be used to declare a structure or union field
  global int placed; // error: field may not be qualified with an address space
  int odd __attribute__((aligned(3))); // error: requested alignment is not a power of 2
};
struct repeated {
  int a;
  char a; // error: duplicate member 'a'
};
union repeated *other(void); // error: tag type does not match the previous declaration of 'repeated'

kernel int result(void); // error: kernel must have void return type
kernel void unplaced_pointer(int *p) {} // error: pointer arguments to kernel functions must reside in '__global'
kernel void sized(size_t n) {} // error: 'size_t' cannot be used as the type of a kernel parameter
kernel void truth(bool b) {} // error: 'bool' cannot be used as the type of a kernel parameter
kernel void indirect(global int *global *p) {} // error: kernel parameter cannot be declared as a pointer to a pointer
static kernel void hidden(void) {} // error: kernel functions cannot be declared static
