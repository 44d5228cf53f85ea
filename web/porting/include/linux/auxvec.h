/* The AT_ constants. */
#include <elf.h>
