#include "light.h"

typedef struct {
  float2 at, velocity;
  uchar4 color;
} Spark;

// Sparks drift towards the light, and each notes how much it has found.
kernel void drift(global Spark *sparks, global float *lights, read_only image2d_t video) {
  global Spark *spark = &sparks[get_global_id(0)];
  float2 velocity = spark->velocity + 0.002f * slope_at(video, spark->at, 0.02f);
  spark->velocity = 0.004f * normalize(velocity);
  spark->at += spark->velocity;
  spark->at -= floor(spark->at);
  lights[get_global_id(0)] = light_at(video, spark->at);
}

kernel void plot(global const Spark *sparks, write_only image2d_t screen) {
  Spark spark = sparks[get_global_id(0)];
  int2 pixel = convert_int2(spark.at * convert_float2(get_image_dim(screen) - 1));
  write_imagef(screen, pixel, convert_float4(spark.color) / 255);
}
