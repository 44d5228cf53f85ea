// For each place, the pull of all cities: their sizes over a power of the great-circle distance.
kernel void attraction(global const float2 *places, global const float4 *cities, int count, global float *out) {
  size_t i = get_global_id(0);
  float2 here = places[i];
  float sum = 0.0f;
  for (int j = 0; j < count; j++) {
    float4 city = cities[j];
    float north = sin(0.5f * (city.x - here.x)), east = sin(0.5f * (city.y - here.y));
    float h = north * north + cos(here.x) * cos(city.x) * east * east;
    float kilometres = 12742.0f * atan2(sqrt(h), sqrt(1.0f - h));
    sum += city.z * pow(kilometres + 50.0f, -1.3f);
  }
  out[i] = sum;
}
