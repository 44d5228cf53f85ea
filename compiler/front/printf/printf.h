/* printf on the device leaves a record, which wcl_format_printf turns into text on the host.
 *
 * A record is 32-bit words: its size in bytes, the address of the format, and then for each argument a word with its
 * IrKind and number of lanes, followed by the lanes, each in one word or two. As a record describes itself, a format
 * that disagrees with the arguments does no harm, and a float needs no promotion to double.
 *
 * The host sees only the program's constants, so other text for %s is copied: PRINTF_TEXT, its length, and a word
 * for each character. */
#ifndef WCL_FRONT_PRINTF_H
#define WCL_FRONT_PRINTF_H

#include "compiler/ir/builder.h"

enum { PRINTF_RECORD_HEADER = 8, PRINTF_LANES_SHIFT = 8, PRINTF_TEXT = 0xff };
/* The length of the text at a null pointer. */
#define PRINTF_NO_TEXT UINT32_MAX

static inline uint32_t printf_lane_size(IrType type) { return ir_lane_bits(type) == 64 ? 8 : 4; }

/* Whether `format` prints its argument number `index` with %s. If so, gives the precision: a number,
 * PRINTF_NO_PRECISION, or PRINTF_PRECISION_BEFORE when that is the argument before. */
enum { PRINTF_NO_PRECISION = -1, PRINTF_PRECISION_BEFORE = -2 };
bool printf_takes_text(const char *format, uint32_t index, int *precision);
bool printf_takes_long(const char *format, uint32_t index);

/* The first argument is the format, and `format` its text, or NULL when that is not known. Gives printf's result: 0, or
 * -1 when the buffer is full. */
IrValue *printf_emit(IrBuilder *b, const char *format, uint32_t count, IrValue *const *arguments);

#endif
