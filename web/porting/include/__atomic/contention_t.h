/* The C++ library was compiled without __linux__, on which this header makes a type depend. */
#pragma push_macro("__linux__")
#undef __linux__
#include_next <__atomic/contention_t.h>
#pragma pop_macro("__linux__")
