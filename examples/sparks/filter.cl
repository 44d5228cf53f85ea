#include "light.h"

// The video, dimmed, with glowing edges.
kernel void glow(read_only image2d_t video, write_only image2d_t screen, float exposure) {
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 pixel_size = 1 / convert_float2(get_image_dim(screen)), at = (convert_float2(pixel) + 0.5f) * pixel_size;
  float3 edge = length(slope_at(video, at, pixel_size)) * (float3)(0.4f, 1, 2);
  write_imagef(screen, pixel, (float4)(exposure * read_imagef(video, SMOOTH, at).xyz + edge, 1));
}
