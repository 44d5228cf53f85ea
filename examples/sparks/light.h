#pragma once

constant sampler_t SMOOTH = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// `at` runs from 0 to 1.
float light_at(read_only image2d_t video, float2 at) {
  return dot(read_imagef(video, SMOOTH, at).xyz, (float3)(0.2126f, 0.7152f, 0.0722f));
}

// The direction in which the picture gets brighter.
float2 slope_at(read_only image2d_t video, float2 at, float2 reach) {
  float2 x = (float2)(reach.x, 0), y = (float2)(0, reach.y);
  return (float2)(light_at(video, at + x) - light_at(video, at - x), light_at(video, at + y) - light_at(video, at - y));
}
