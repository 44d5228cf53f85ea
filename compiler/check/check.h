/* Instrumentation. A checked build's probes stop a work-item before it does harm, and record why in the header of the
 * printf buffer. A profiling build counts what each source line does. */
#ifndef WCL_CHECK_CHECK_H
#define WCL_CHECK_CHECK_H

#include "compiler/ir/ir.h"

/* Adds the probes to every kernel of a linked module that is not optimized yet. */
void check_instrument(IrModule *module);

/* The same for the counters of a profiling build. */
void check_add_counters(IrModule *module);

#endif
