/* Uses of the API that stop at their first error code, release all that they made, and return that code. Whatever
 * succeeds in them has to be right. */
#ifndef TESTS_API_SCENARIOS_H
#define TESTS_API_SCENARIOS_H

#include "../suite/check.h"

/* `program` has the kernel of build_and_run. With both devices, `crosses` makes the data travel between them. */
cl_int run_in(cl_context own, cl_program program, bool crosses);
extern const char round_source[];

/* These make a context too. */
cl_int build_and_run(void);
cl_int share_local_memory(void);
cl_int link_and_reload(void);
cl_int sample_and_print(void);
cl_int check_and_profile(void);
cl_int record_and_update(void);
/* For the CPU device. */
cl_int share_addresses(void);

#endif
