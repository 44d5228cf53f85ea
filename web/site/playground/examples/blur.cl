// An image is read through a sampler, which decides what lies
// between its pixels and beyond its edges. Try another under Inputs.
kernel void blur(read_only image2d_t picture, sampler_t how,
                 write_only image2d_t result, float radius) {
  int2 here = (int2)(get_global_id(0), get_global_id(1));
  float2 middle = convert_float2(here) + 0.5f;

  float4 sum = 0;
  for (int y = -2; y <= 2; y++)
    for (int x = -2; x <= 2; x++)
      sum += read_imagef(picture, how,
                         middle + (float2)(x, y) * (radius / 2));
  write_imagef(result, here, sum / 25);
}
