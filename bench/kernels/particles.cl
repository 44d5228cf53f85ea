kernel void move_particles(global const float4 *position, global const float4 *velocity, global float4 *moved,
                           float dt) {
  size_t i = get_global_id(0);
  float4 p = position[i] + velocity[i] * dt;
  if (p.y < 0.0f) p.y = -p.y;
  moved[i] = p;
}
