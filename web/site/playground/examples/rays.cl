// How far a point is from a ring and a ball that melt into each other.
float scene(float3 p, float time) {
  float ring = length((float2)(length(p.xz) - 1, p.y)) - 0.25f;
  float ball = distance(p, (float3)(sin(time), 0.6f * cos(time), 0)) - 0.5f;
  float blend = max(0.6f - fabs(ring - ball), 0.0f);
  return min(ring, ball) - blend * blend / 2.4f;
}

kernel void rays(global uchar4 *pixels, int width, int height, float time) {
  int x = get_global_id(0), y = get_global_id(1);
  float2 film = (float2)(x - width / 2, height / 2 - y) / (float)height;
  float3 p = (float3)(0, 1.5f, -2.8f);
  float3 ray = normalize((float3)(film.x, film.y - 0.55f, 1));

  float gap = 1;
  for (int i = 0; i < 48 && gap > 0.002f && gap < 4; i++) {
    gap = scene(p, time);
    p += gap * ray;
  }

  float3 color = (float3)(0.04f, 0.05f, 0.1f);
  if (gap < 0.01f) {
    float3 sun = (float3)(0.5f, 0.8f, -0.33f);
    float lit = (scene(p + 0.02f * sun, time) - scene(p, time)) / 0.02f;
    color = mix((float3)(0.1f, 0.2f, 0.4f), (float3)(1, 0.75f, 0.4f), max(lit, 0.0f));
  }
  pixels[y * width + x] = convert_uchar4_sat((float4)(color, 1) * 255);
}
