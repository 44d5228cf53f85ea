// Each kernel is a filter, with an `amount` from 0 to 1.
constant sampler_t SMOOTH = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
constant sampler_t EXACT = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

#define HERE (int2)(get_global_id(0), get_global_id(1))

// Sobel's gradient.
kernel void edges(read_only image2d_t picture, write_only image2d_t result, float amount) {
  float4 across = 0, down = 0;
  for (int y = -1; y <= 1; y++) {
    for (int x = -1; x <= 1; x++) {
      float4 color = read_imagef(picture, EXACT, HERE + (int2)(x, y));
      across += color * (float)(x * (2 - y * y));
      down += color * (float)(y * (2 - x * x));
    }
  }
  write_imagef(result, HERE, (float4)(hypot(across.xyz, down.xyz) * (0.3f + 3 * amount), 1));
}

// Kuwahara's filter: the mean of the calmest of the four squares that meet at the pixel.
kernel void paint(read_only image2d_t picture, write_only image2d_t result, float amount) {
  int radius = 6 * amount;
  float4 best = 0;
  float calmest = MAXFLOAT;
  for (int corner = 0; corner < 4; corner++) {
    int2 direction = (int2)(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1);
    float4 sum = 0, squares = 0;
    for (int y = 0; y <= radius; y++) {
      for (int x = 0; x <= radius; x++) {
        float4 color = read_imagef(picture, EXACT, HERE + direction * (int2)(x, y));
        sum += color;
        squares += color * color;
      }
    }
    float count = (radius + 1) * (radius + 1);
    float variance = dot(squares - sum * sum / count, (float4)1);
    if (variance < calmest) calmest = variance, best = sum / count;
  }
  write_imagef(result, HERE, best);
}

// Samples a disc, as a lens does that is out of focus.
kernel void defocus(read_only image2d_t picture, write_only image2d_t result, float amount) {
  float4 sum = 0;
  float2 direction = (float2)(1, 0);
  for (int i = 0; i < 48; i++) {
    direction = -0.737369f * direction + 0.67549f * (float2)(-direction.y, direction.x); // the golden angle
    float4 color = read_imagef(picture, SMOOTH, convert_float2(HERE) + 0.5f + direction * 2 * amount * sqrt((float)i));
    sum += color * color;
  }
  write_imagef(result, HERE, sqrt(sum / 48));
}

kernel void swirl(read_only image2d_t picture, write_only image2d_t result, float amount) {
  float2 middle = convert_float2(get_image_dim(picture)) / 2, p = convert_float2(HERE) + 0.5f - middle;
  float angle = 7 * amount * pown(max(1 - length(p) / min(middle.x, middle.y), 0.0f), 2);
  write_imagef(result, HERE, read_imagef(picture, SMOOTH, middle + p * cos(angle) + (float2)(-p.y, p.x) * sin(angle)));
}
