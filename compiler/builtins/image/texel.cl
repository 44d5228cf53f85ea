/* One texel of a WclImage, in any format that the runtime offers. All of this is inlined: a launch knows the format,
 * so the tests on it fold away. A place is (x, y, slice or layer). */

#define ORDER image[7]
#define TYPE image[8]

always_inline int3 __image_size(const private uint *image) { return (int3)(image[1], image[2], image[3] * image[4]); }

always_inline int __is_inside(const private uint *image, int3 place) {
  uint3 at = as_uint3(place), size = as_uint3(__image_size(image));
  return at.x < size.x & at.y < size.y & at.z < size.z;
}

always_inline uint __channel_bits(const private uint *image) {
  if (TYPE == CLK_FLOAT | TYPE == CLK_SIGNED_INT32 | TYPE == CLK_UNSIGNED_INT32) return 32;
  return TYPE == CLK_UNORM_INT8 | TYPE == CLK_SNORM_INT8 | TYPE == CLK_SIGNED_INT8 | TYPE == CLK_UNSIGNED_INT8 ? 8 : 16;
}

always_inline uint __texel_size(const private uint *image) {
  uint channels = ORDER == CLK_RGBA | ORDER == CLK_BGRA | ORDER == CLK_ARGB ? 4 : ORDER == CLK_RG ? 2 : 1;
  return channels * __channel_bits(image) / 8;
}

always_inline global uchar *__texel_address(const private uint *image, int3 place) {
  global uchar *pixels = *(global uchar *const private *)image;
  return pixels + (place.z * image[6] + place.y * image[5]) + place.x * __texel_size(image);
}

/* The channels in the order of memory, each in the low bits of a lane. They are zeros unless `is_inside`, which gives
 * the border colour. */
always_inline uint4 __load_channels(const private uint *image, int3 place, int is_inside) {
  global uchar *texel = __texel_address(image, place);
  uint size = __texel_size(image), bits = __channel_bits(image);
  uint4 words = 0;
  if (is_inside) {
    if (size == 16) words = *(global uint4 *)texel;
    else if (size == 8) words.xy = *(global uint2 *)texel;
    else words.x = size == 4 ? *(global uint *)texel : size == 2 ? *(global ushort *)texel : *texel;
  }
  if (bits == 8) return words.xxxx >> (uint4)(0, 8, 16, 24) & 0xffU;
  return bits == 16 ? words.xxyy >> (uint4)(0, 16, 0, 16) & 0xffffU : words;
}

always_inline void __store_channels(const private uint *image, int3 place, uint4 colour) {
  global uchar *texel = __texel_address(image, place);
  uint size = __texel_size(image), bits = __channel_bits(image);
  uint4 words = ORDER == CLK_BGRA ? colour.zyxw : ORDER == CLK_ARGB | ORDER == CLK_A ? colour.wxyz : colour;
  words &= ~0U >> (32 - bits);
  if (bits == 8) words.x |= words.y << 8 | words.z << 16 | words.w << 24;
  if (bits == 16) words.xy = words.xz | words.yw << 16;
  if (!__is_inside(image, place)) return;
  if (size == 16) *(global uint4 *)texel = words;
  else if (size == 8) *(global uint2 *)texel = words.xy;
  else if (size == 4) *(global uint *)texel = words.x;
  else if (size == 2) *(global ushort *)texel = words.x;
  else *texel = words.x;
}

@ T: float int uint
always_inline S4 __colour(const private uint *image, S4 channels) {
  if (ORDER == CLK_R) return (S4)(channels.x, 0, 0, 1);
  if (ORDER == CLK_RG) return (S4)(channels.xy, 0, 1);
  if (ORDER == CLK_A) return (S4)(0, 0, 0, channels.x);
  if (ORDER == CLK_LUMINANCE) return (S4)(channels.xxx, 1);
  if (ORDER == CLK_INTENSITY) return channels.xxxx;
  return ORDER == CLK_BGRA ? channels.zyxw : ORDER == CLK_ARGB ? channels.yzwx : channels;
}

always_inline uint4 __decode_ui(const private uint *image, uint4 channels) { return channels; }

always_inline int4 __decode_i(const private uint *image, uint4 channels) {
  int spare = 32 - __channel_bits(image);
  return as_int4(channels) << spare >> spare;
}

/* The channel that stands for 1.0. */
always_inline float __normalized_one(const private uint *image) {
  return TYPE == CLK_UNORM_INT8 ? 255.0f : TYPE == CLK_UNORM_INT16 ? 65535.0f : TYPE == CLK_SNORM_INT8 ? 127.0f : 32767.0f;
}

always_inline float4 __decode_f(const private uint *image, uint4 channels) {
  if (TYPE == CLK_FLOAT) return as_float4(channels);
  if (TYPE == CLK_HALF_FLOAT) return __from_half(channels);
  float step = 1 / __normalized_one(image);
  if (TYPE == CLK_UNORM_INT8 | TYPE == CLK_UNORM_INT16) return convert_float4(as_int4(channels)) * step;
  return fmax(convert_float4(__decode_i(image, channels)) * step, -1.0f);
}

always_inline uint4 __encode_ui(const private uint *image, uint4 colour) {
  return min(colour, ~0U >> (32 - __channel_bits(image)));
}

always_inline uint4 __encode_i(const private uint *image, int4 colour) {
  int highest = INT_MAX >> (32 - __channel_bits(image));
  return as_uint4(clamp(colour, ~highest, highest));
}

always_inline uint4 __encode_f(const private uint *image, float4 colour) {
  if (TYPE == CLK_FLOAT) return as_uint4(colour);
  if (TYPE == CLK_HALF_FLOAT) return convert_uint4(__to_half(colour));
  float highest = __normalized_one(image);
  float lowest = TYPE == CLK_UNORM_INT8 | TYPE == CLK_UNORM_INT16 ? 0 : -1 - highest;
  float4 scaled = isnan(colour) ? (float4)0 : colour * highest;
  scaled = scaled > lowest ? scaled : (float4)lowest;
  /* The low bits of the sum are the nearest integer. */
  return as_uint4(__rounded(scaled < highest ? scaled : (float4)highest) + __rounder(highest));
}
