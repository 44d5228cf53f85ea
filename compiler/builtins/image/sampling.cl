/* Samplers. The first `axes` lanes of a place are sampled; the others are given. */

#define ADDRESSING (sampler & 14)
#define CLAMPS_TO_EDGE (ADDRESSING == CLK_ADDRESS_CLAMP_TO_EDGE | ADDRESSING == CLK_ADDRESS_MIRRORED_REPEAT)
#define IS_SAMPLED ((int3)(0, 1, 2) < axes)

/* The channels of the texel that the addressing mode puts at a place. */
always_inline uint4 __addressed_channels(const private uint *image, uint sampler, int3 place, int axes, int layer) {
  int3 size = __image_size(image);
  if (CLAMPS_TO_EDGE) place = clamp(place, (int3)0, size - 1);
  if (ADDRESSING == CLK_ADDRESS_REPEAT) place += place < 0 ? size : place >= size ? -size : (int3)0;
  place = IS_SAMPLED ? place : (int3)(0, 0, clamp(layer, 0, size.z - 1));
  return __load_channels(image, place, CLAMPS_TO_EDGE || __is_inside(image, place));
}

/* In texels, and no further outside the image than makes a difference. */
always_inline float3 __unnormalized(const private uint *image, uint sampler, float3 place) {
  float3 size = convert_float3(__image_size(image));
  if (ADDRESSING == CLK_ADDRESS_REPEAT) place = __rounded(place - floor(place));
  if (ADDRESSING == CLK_ADDRESS_MIRRORED_REPEAT) place = fabs(__rounded(place - 2 * rint(0.5f * place)));
  if (sampler & CLK_NORMALIZED_COORDS_TRUE) place *= size;
  place = place > -1.0f ? place : (float3)-1;
  return place < size + 1 ? place : size + 1;
}

@ F,T: f,float i,int ui,uint
always_inline S4 __sample_F(const private uint *image, uint sampler, int3 place, int axes, int layer) {
  return __colour(image, __decode_F(image, __addressed_channels(image, sampler, place, axes, layer)));
}

@ F,T: i,int ui,uint
always_inline S4 __sample_F(const private uint *image, uint sampler, float3 place, int axes, int layer) {
  return __sample_F(image, sampler, convert_int3(floor(__unnormalized(image, sampler, place))), axes, layer);
}

/* One loop serves both filters, which keeps the code small until a launch unrolls it. */
always_inline float4 __sample_f(const private uint *image, uint sampler, float3 place, int axes, int layer) {
  int is_linear = (sampler & CLK_FILTER_LINEAR) != 0, corners = is_linear ? 1 << axes : 1;
  place = __unnormalized(image, sampler, place) - (is_linear ? 0.5f : 0.0f);
  int3 first = convert_int3(floor(place));
  float3 beyond = place - floor(place);
  float4 sum = 0;
#pragma unroll
  for (int corner = 0; corner < corners; corner++) {
    int3 step = (int3)corner >> (int3)(0, 1, 2) & 1;
    float3 weights = IS_SAMPLED ? step != 0 ? beyond : 1 - beyond : (float3)1;
    float4 channels = __decode_f(image, __addressed_channels(image, sampler, first + step, axes, layer));
    float weight = weights.x * weights.y * weights.z;
    sum = !is_linear ? channels : corner == 0 ? weight * channels : mad((float4)weight, channels, sum);
  }
  return __colour(image, sum);
}
