/* Specializes a kernel on whether the pitches of its arrays are multiples of 4 or 16. */
#ifndef WCL_KERNEL_PITCHES_H
#define WCL_KERNEL_PITCHES_H

#include "compiler/ir/builder.h"

/* For WclKernel.pitches. */
uint32_t find_pitches(IrFunction *entry);
/* An equal value whose bits show what Specialization.pitch_zeros says of an instruction; NULL if that is nothing. */
IrValue *align_pitch(IrBuilder *b, const IrValue *value, uint32_t pitch_zeros);

#endif
