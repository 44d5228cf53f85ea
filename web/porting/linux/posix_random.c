/* They share the state of rand. Apart from it, since in ISO C a program may have a variable called `random`. */
#include "web/porting/linux/random.h"

REPLACEABLE void srandom(unsigned seed);
REPLACEABLE long random(void);

void srandom(unsigned seed) { wcl_random_seed(seed); }
long random(void) { return wcl_random_draw(); }
