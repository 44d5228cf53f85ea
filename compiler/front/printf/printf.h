/* printf on the device leaves a record, which wcl_format_printf turns into text on the host.
 *
 * A record is 32-bit words: its size in bytes, the address of the format, and then for each argument a word with its
 * IrKind and number of lanes, followed by the lanes, each in one word or two. As a record describes itself, a format
 * that disagrees with the arguments does no harm, and a float needs no promotion to double. */
#ifndef WCL_FRONT_PRINTF_H
#define WCL_FRONT_PRINTF_H

#include "compiler/ir/builder.h"

enum { PRINTF_RECORD_HEADER = 8, PRINTF_LANES_SHIFT = 8 };

static inline uint32_t printf_lane_size(IrType type) { return ir_lane_bits(type) == 64 ? 8 : 4; }

/* The first argument is the format. Gives printf's result: 0, or -1 when the buffer is full. */
IrValue *printf_emit(IrBuilder *b, uint32_t count, IrValue *const *arguments);

#endif
