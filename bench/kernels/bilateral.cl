// Smooths an image and keeps its edges.
__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void bilateral(__read_only image2d_t src, __write_only image2d_t dst, int radius, float sigma_space,
                        float sigma_colour) {
  int2 pos = {get_global_id(0), get_global_id(1)};
  if (pos.x >= get_image_width(dst) || pos.y >= get_image_height(dst)) return;

  float space = -0.5f / (sigma_space * sigma_space), colour = -0.5f / (sigma_colour * sigma_colour);
  float4 centre = read_imagef(src, nearest, pos);
  float3 sum = (float3)(0.0f);
  float total = 0.0f;
  for (int j = -radius; j <= radius; j++) {
    for (int i = -radius; i <= radius; i++) {
      float3 pixel = read_imagef(src, nearest, pos + (int2)(i, j)).xyz;
      float3 difference = pixel - centre.xyz;
      float weight = native_exp((i * i + j * j) * space + dot(difference, difference) * colour);
      sum += weight * pixel;
      total += weight;
    }
  }
  write_imagef(dst, pos, (float4)(sum / total, centre.w));
}
