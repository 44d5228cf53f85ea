// The checked build stops a bad access, and marks its line.
// One index here is off by one: mend it to see the picture.
constant uchar4 PALETTE[4] = {
  {20, 24, 48, 255}, {255, 180, 84, 255},
  {90, 209, 200, 255}, {208, 162, 247, 255},
};

kernel void rings(global uchar4 *pixels, int width, int height,
                  float time) {
  int x = get_global_id(0), y = get_global_id(1);
  float2 p = (float2)(x - width / 2, y - height / 2) / (float)height;
  float radius = length(p) + 0.03f * sin(6 * atan2(p.y, p.x) + time);
  int ring = 20 * fabs(radius);
  pixels[y * width + x] = PALETTE[ring % 5];
}
