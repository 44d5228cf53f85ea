// Move the pointer over the picture to choose the constant.
kernel void julia(global uchar4 *pixels, int width, int height,
                  float2 pointer) {
  int x = get_global_id(0), y = get_global_id(1);
  float2 z = (float2)(x - width / 2, y - height / 2) * (3.4f / width);
  float2 c = (float2)(-0.79f, 0.15f) + 0.5f * (pointer - 0.5f);

  int steps = 0;
  for (; steps < 200 && dot(z, z) < 16; steps++)
    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;

  float3 gamma = (float3)(0.8f, 1.1f, 0.55f);
  float3 color = pow((float3)(steps / 200.0f), gamma);
  pixels[y * width + x] = convert_uchar4_sat((float4)(color, 1) * 255);
}
