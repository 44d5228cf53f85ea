/* Programs include this for PATH_MAX, which <limits.h> leaves out under -std=c99 and the like. */
#include <limits.h>

#ifndef PATH_MAX
#define PATH_MAX 4096
#define NAME_MAX 255
#endif
