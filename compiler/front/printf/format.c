/* The host's half of printf: turns records into text (OpenCL C 6.15.14). A kernel can write anything into the
 * buffer, so nothing in it is trusted. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/front/printf/printf.h"
#include "compiler/ir/evaluate.h"
#include "compiler/support/buffer.h"

/* Bounds a width and a precision. */
enum { WIDEST_FIELD = 4096 };

typedef struct Printer {
  const WclSegment *constants;
  uint32_t constants_address;
  /* What is left of the buffer, and the end of the present record. */
  const uint8_t *next, *buffer_end, *record_end;
  Buffer text;
} Printer;

typedef struct Argument {
  IrType type;
  uint64_t lanes[IR_MAX_LANES];
  /* Of a pointer whose text was copied into the record. */
  const char *text;
} Argument;

typedef struct Conversion {
  char flags[8];
  /* A negative precision is none. */
  int width, precision;
  bool is_vector;
  /* The width that the length modifier gives an integer. */
  IrKind kind;
  char letter;
} Conversion;

static uint32_t take_word(Printer *p) {
  uint32_t word = 0;
  if (p->record_end - p->next < 4) return 0;
  memcpy(&word, p->next, 4);
  p->next += 4;
  return word;
}

static const char *take_text(Printer *p) {
  uint32_t length = take_word(p);
  if (length > (size_t)(p->record_end - p->next) / 4) return "(null)";
  char *text = NEW_ARRAY(p->text.c, char, length + 1);
  for (uint32_t i = 0; i < length; i++) text[i] = (char)take_word(p);
  return text;
}

static bool take_argument(Printer *p, Argument *argument) {
  uint32_t description = take_word(p);
  *argument = (Argument){.type = ir_pointer_type(IR_GENERIC), .text = description == PRINTF_TEXT ? take_text(p) : NULL};
  if (argument->text) return true;
  uint32_t kind = description % (1U << PRINTF_LANES_SHIFT);
  uint32_t lanes = description >> PRINTF_LANES_SHIFT;
  if (kind == IR_VOID || kind > IR_POINTER || !lanes || lanes > IR_MAX_LANES) return false;
  argument->type = ir_type((IrKind)kind, lanes);
  for (uint32_t i = 0; i < lanes; i++) {
    argument->lanes[i] = take_word(p);
    if (printf_lane_size(argument->type) == 8) argument->lanes[i] |= (uint64_t)take_word(p) << 32;
  }
  return true;
}

/* NULL unless a whole string lies there, in the constant segment. */
static const char *string_at(const Printer *p, uint32_t address) {
  uint32_t offset = address - p->constants_address;
  if (!p->constants->bytes || offset >= p->constants->size) return NULL;
  const char *text = (const char *)p->constants->bytes + offset;
  return memchr(text, 0, p->constants->size - offset) ? text : NULL;
}

static int take_number(Printer *p, const char **format) {
  long number = 0;
  Argument argument;
  if (**format == '*') {
    ++*format;
    if (take_argument(p, &argument)) number = (int32_t)argument.lanes[0];
  } else if (**format >= '0' && **format <= '9') {
    char *end = NULL;
    number = strtol(*format, &end, 10);
    *format = end;
  }
  return number > WIDEST_FIELD ? WIDEST_FIELD : number < -WIDEST_FIELD ? -WIDEST_FIELD : (int)number;
}

/* Reads from behind the percent sign up to the letter, which may be the format's NUL. */
static const char *read_conversion(Printer *p, const char *format, Conversion *conversion) {
  *conversion = (Conversion){.precision = -1, .kind = IR_I32};
  for (; *format && strchr("-+ #0", *format); format++)
    if (!strchr(conversion->flags, *format)) conversion->flags[strlen(conversion->flags)] = *format;
  conversion->width = take_number(p, &format);
  if (*format == '.') {
    format++;
    conversion->precision = take_number(p, &format);
  }
  conversion->is_vector = *format == 'v';
  if (conversion->is_vector) format += 1 + strspn(format + 1, "0123456789");
  if (*format == 'h') conversion->kind = format[1] == 'h' ? IR_I8 : format[1] == 'l' ? IR_I32 : IR_I16;
  if (*format == 'l' || *format == 'z' || *format == 't') conversion->kind = IR_I64;
  format += strspn(format, "hlzt");
  conversion->letter = *format;
  return format;
}

static bool takes_argument(const Conversion *conversion) {
  return conversion->letter && strchr("diouxXfFeEgGaAcsp", conversion->letter);
}

static bool find_conversion(const char *format, uint32_t index, Conversion *conversion) {
  Printer without_arguments = {0};
  uint32_t taken = 0;
  for (const char *percent = NULL; taken <= index && (percent = strchr(format, '%')); format += *format != 0) {
    format = read_conversion(&without_arguments, percent + 1, conversion);
    for (const char *p = percent; p < format; p++) {
      taken += *p == '*';
      if (*p == '*' && p[-1] == '.') conversion->precision = PRINTF_PRECISION_BEFORE;
    }
    if (takes_argument(conversion) && taken++ == index) return true;
  }
  return false;
}

bool printf_takes_text(const char *format, uint32_t index, int *precision) {
  Conversion conversion;
  if (!find_conversion(format, index, &conversion)) return false;
  *precision = conversion.precision;
  return conversion.letter == 's';
}

bool printf_takes_long(const char *format, uint32_t index) {
  Conversion conversion;
  return find_conversion(format, index, &conversion) && conversion.kind == IR_I64;
}

static void print_lane(Printer *p, const Conversion *conversion, const Argument *argument, uint32_t lane) {
  IrType type = ir_lane_type(argument->type);
  uint64_t bits = argument->lanes[lane];
  char letter = conversion->letter;
  bool is_integer = strchr("diouxX", letter);
  char format[sizeof conversion->flags + 8];
  (void)snprintf(format, sizeof format, "%%%s*.*%s%c", conversion->flags, is_integer ? "ll" : "", letter);
  int width = conversion->width;
  if (is_integer) {
    IrType shown = ir_type(conversion->is_vector || type.kind < conversion->kind ? type.kind : conversion->kind, 1);
    bits &= ir_lane_mask(shown);
    if (letter == 'd' || letter == 'i') bits = (uint64_t)ir_signed_bits(shown, bits);
    buffer_format(&p->text, format, width, conversion->precision, (unsigned long long)bits);
  } else if (letter == 's') {
    const char *text = argument->text ? argument->text : string_at(p, (uint32_t)bits);
    buffer_format(&p->text, format, width, conversion->precision, text ? text : "(null)");
  } else if (letter == 'c' || letter == 'p') {
    if (strchr(conversion->flags, '-') && width > 0) width = -width;
    buffer_format(&p->text, letter == 'c' ? "%*c" : "%#*x", width, (unsigned)bits);
  } else {
    double number = ir_is_float(type) ? ir_float_from_bits(type, bits) : (double)ir_signed_bits(type, bits);
    /* The sign of a NaN differs between devices, and means nothing. */
    buffer_format(&p->text, format, width, conversion->precision, isnan(number) ? NAN : number);
  }
}

/* A conversion that is unknown, or has no argument, stands for itself. */
static void print_record(Printer *p, const char *format) {
  for (const char *percent = NULL; (percent = strchr(format, '%'));) {
    buffer_append(&p->text, format, (size_t)(percent - format));
    Conversion conversion;
    Argument argument;
    format = read_conversion(p, percent + 1, &conversion);
    format += *format != 0;
    if (conversion.letter == '%') {
      buffer_byte(&p->text, '%');
    } else if (!takes_argument(&conversion) || !take_argument(p, &argument)) {
      buffer_append(&p->text, percent, (size_t)(format - percent));
    } else {
      for (uint32_t i = 0; i < argument.type.lanes; i++) {
        if (i) buffer_byte(&p->text, ',');
        print_lane(p, &conversion, &argument, i);
      }
    }
  }
  buffer_text(&p->text, format);
}

static void print_records(Compilation *c, void *data) {
  Printer *p = data;
  p->text.c = c;
  while (p->buffer_end - p->next >= PRINTF_RECORD_HEADER) {
    const uint8_t *start = p->next;
    p->record_end = p->buffer_end;
    uint32_t size = take_word(p);
    if (size < PRINTF_RECORD_HEADER || size > (size_t)(p->buffer_end - start)) break;
    p->record_end = start + size;
    const char *format = string_at(p, take_word(p));
    if (format) print_record(p, format);
    p->next = p->record_end;
  }
}

char *wcl_format_printf(const WclProgram *program, const void *buffer, size_t size, uint32_t constants_address,
                        size_t *length) {
  WclPrintfHeader header = {0};
  size_t skipped = size < sizeof header ? size : sizeof header;
  memcpy(&header, buffer, skipped);
  size -= skipped;
  if (size > header.capacity) size = header.capacity;
  if (size > header.used) size = header.used;
  const uint8_t *records = (const uint8_t *)buffer + skipped;
  Printer p = {wcl_segment(program, WCL_SEGMENT_CONSTANT), constants_address, records, records + size, NULL, {0}};
  Compilation c = {0};
  char *text = compilation_run(&c, print_records, &p) == OUTCOME_OK ? calloc(p.text.length + 1, 1) : NULL;
  if (text && p.text.length) memcpy(text, p.text.bytes, p.text.length);
  *length = text ? p.text.length : 0;
  compilation_destroy(&c);
  return text;
}
