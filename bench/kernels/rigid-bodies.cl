// Moves spinning balls, which are an array of structs, among soft spherical obstacles.
typedef struct Body {
  float3 position, velocity;
  float4 orientation;
  float spin[3];
  float mass;
} Body;

typedef struct {
  float x, y, z, radius;
} Obstacle;

float4 quaternion_product(float4 a, float4 b) {
  return (float4)(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

float3 push(const Body *body, Obstacle obstacle) {
  float3 away = body->position - (float3)(obstacle.x, obstacle.y, obstacle.z);
  float depth = obstacle.radius - length(away);
  if (depth <= 0.0f) return (float3)(0.0f);
  return depth * (40.0f * normalize(away) - 2.0f * body->velocity);
}

kernel void advance(global const Body *before, global Body *after, constant Obstacle *obstacles, int obstacle_count,
                    float dt) {
  Body body = before[get_global_id(0)];
  float3 force = (float3)(0.0f, -9.81f * body.mass, 0.0f);
  for (int i = 0; i < obstacle_count; i++) force += push(&body, obstacles[i]);

  body.velocity += force / body.mass * dt;
  body.position += body.velocity * dt;
  float4 spin = (float4)(body.spin[0], body.spin[1], body.spin[2], 0.0f);
  body.orientation = normalize(body.orientation + 0.5f * dt * quaternion_product(spin, body.orientation));
  after[get_global_id(0)] = body;
}

kernel void to_vertices(global const Body *bodies, global float *vertices) {
  size_t i = get_global_id(0);
  vstore3(bodies[i].position + bodies[i].velocity + bodies[i].orientation.xyz, i, vertices);
}
