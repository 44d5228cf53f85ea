#ifndef WCL_PORTING_RANDOM_H
#define WCL_PORTING_RANDOM_H

/* A program may have its own function of such a name. */
#define REPLACEABLE __attribute__((weak))

void wcl_random_seed(unsigned seed);
int wcl_random_draw(void);

#endif
