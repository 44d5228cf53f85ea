#include "runtime/core/memory/pixel.h"

#include <CL/cl_half.h>
#include <math.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef enum Encoding { UNORM, SNORM, UNSIGNED, SIGNED, FLOATING } Encoding;

typedef struct ChannelType {
  uint16_t name;
  uint8_t size, encoding;
} ChannelType;

/* The channel types that OpenCL allows with an order. */
typedef enum Allowed { ANY_TYPE, BYTES, NO_INTEGERS } Allowed;

typedef struct ChannelOrder {
  uint16_t name;
  /* For each channel in memory, its place in a colour. */
  char channels[5];
  uint8_t allowed;
  bool is_supported;
} ChannelOrder;

static const ChannelType types[] = {
    {CL_UNORM_INT8, 1, UNORM},        {CL_UNORM_INT16, 2, UNORM},      {CL_SNORM_INT8, 1, SNORM},
    {CL_SNORM_INT16, 2, SNORM},       {CL_SIGNED_INT8, 1, SIGNED},     {CL_SIGNED_INT16, 2, SIGNED},
    {CL_SIGNED_INT32, 4, SIGNED},     {CL_UNSIGNED_INT8, 1, UNSIGNED}, {CL_UNSIGNED_INT16, 2, UNSIGNED},
    {CL_UNSIGNED_INT32, 4, UNSIGNED}, {CL_HALF_FLOAT, 2, FLOATING},    {CL_FLOAT, 4, FLOATING}};

static const ChannelOrder orders[] = {{CL_RGBA, "0123", ANY_TYPE, true},      {CL_BGRA, "2103", BYTES, true},
                                      {CL_ARGB, "3012", BYTES, true},         {CL_R, "0", ANY_TYPE, true},
                                      {CL_RG, "01", ANY_TYPE, true},          {CL_A, "3", ANY_TYPE, true},
                                      {CL_INTENSITY, "0", NO_INTEGERS, true}, {CL_LUMINANCE, "0", NO_INTEGERS, true},
                                      {CL_RA, "03", ANY_TYPE, false},         {CL_ABGR, "3210", BYTES, false},
                                      {CL_Rx, "0", ANY_TYPE, false},          {CL_RGx, "01", ANY_TYPE, false},
                                      {CL_DEPTH, "0", NO_INTEGERS, false},    {CL_sRGB, "012", BYTES, false},
                                      {CL_sRGBx, "0123", BYTES, false},       {CL_sRGBA, "0123", BYTES, false},
                                      {CL_sBGRA, "2103", BYTES, false}};

static const ChannelType *find_type(cl_channel_type name) {
  for (const ChannelType *type = types; type < types + COUNT_OF(types); type++)
    if (type->name == name) return type;
  return NULL;
}

static const ChannelOrder *find_order(cl_channel_order name) {
  for (const ChannelOrder *order = orders; order < orders + COUNT_OF(orders); order++)
    if (order->name == name) return order;
  return NULL;
}

static size_t packed_pixel_size(cl_image_format format) {
  bool is_rgb = format.image_channel_order == CL_RGB || format.image_channel_order == CL_RGBx;
  switch (format.image_channel_data_type) {
  case CL_UNORM_SHORT_565:
  case CL_UNORM_SHORT_555: return is_rgb ? 2 : 0;
  case CL_UNORM_INT_101010: return is_rgb ? 4 : 0;
  case CL_UNORM_INT_101010_2: return format.image_channel_order == CL_RGBA ? 4 : 0;
  default: return 0;
  }
}

size_t pixel_size(cl_image_format format) {
  const ChannelType *type = find_type(format.image_channel_data_type);
  const ChannelOrder *order = find_order(format.image_channel_order);
  if (!type) return packed_pixel_size(format);
  if (!order || (order->allowed == BYTES && type->size != 1)) return 0;
  if (order->allowed == NO_INTEGERS && (type->encoding == UNSIGNED || type->encoding == SIGNED)) return 0;
  return strlen(order->channels) * type->size;
}

bool pixel_format_is_supported(cl_image_format format) {
  return find_type(format.image_channel_data_type) && pixel_size(format) &&
         find_order(format.image_channel_order)->is_supported;
}

cl_uint list_pixel_formats(cl_image_format *formats, cl_uint capacity) {
  cl_uint count = 0;
  for (size_t i = 0; i < COUNT_OF(orders) * COUNT_OF(types); i++) {
    cl_image_format format = {orders[i / COUNT_OF(types)].name, types[i % COUNT_OF(types)].name};
    if (!pixel_format_is_supported(format)) continue;
    if (count < capacity) formats[count] = format;
    count++;
  }
  return count;
}

static double clamp(double value, double low, double high) { return isnan(value) ? 0 : fmin(fmax(value, low), high); }

static uint32_t encode(const ChannelType *type, uint32_t bits) {
  float real;
  memcpy(&real, &bits, sizeof real);
  uint32_t largest = UINT32_MAX >> (32 - 8 * type->size), largest_signed = largest >> 1;
  switch (type->encoding) {
  case UNORM: return (uint32_t)clamp(rintf(real * (float)largest), 0, largest);
  case SNORM: return (int32_t)clamp(rintf(real * (float)largest_signed), -1.0 - largest_signed, largest_signed);
  case UNSIGNED: return bits < largest ? bits : largest;
  case SIGNED: return (int32_t)clamp((int32_t)bits, -1.0 - largest_signed, largest_signed);
  default: return type->size == sizeof(cl_half) ? cl_half_from_float(real, CL_HALF_RTE) : bits;
  }
}

void pack_pixel(cl_image_format format, const void *color, void *pixel) {
  const ChannelType *type = find_type(format.image_channel_data_type);
  uint32_t values[4];
  memcpy(values, color, sizeof values);
  char *out = pixel;
  for (const char *channel = find_order(format.image_channel_order)->channels; *channel; channel++) {
    uint32_t encoded = encode(type, values[*channel - '0']);
    memcpy(out, &encoded, type->size);
    out += type->size;
  }
}
