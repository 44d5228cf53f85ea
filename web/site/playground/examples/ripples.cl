// The kernel runs once for each pixel. Its arguments are under Inputs.
// Paste any kernel over this one, or choose an example above.
kernel void ripples(global uchar4 *pixels, int width, int height,
                    float time, float2 pointer) {
  int x = get_global_id(0), y = get_global_id(1);
  float2 size = (float2)(width, height);
  float2 p = ((float2)(x, y) - size / 2) / size.y;

  // Three sources of waves circle the one at the pointer.
  float wave = sin(38 * distance(p, (pointer - 0.5f) * size / size.y));
  for (int i = 0; i < 3; i++) {
    float angle = 0.3f * time + i * 2.094f;
    float2 source = 0.4f * (float2)(cos(angle), sin(angle));
    wave += sin(38 * distance(p, source) - 3 * time);
  }

  float3 phase = 0.7f * wave - (float3)(2.9f, 2.2f, 1.5f);
  float3 color = (0.5f + 0.5f * cos(phase)) * (1.1f - dot(p, p));
  pixels[y * width + x] = convert_uchar4_sat((float4)(color, 1) * 255);
}
