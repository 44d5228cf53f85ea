// Structs go into buffers, or are passed by value.
// Each of their fields has an input of its own.
typedef struct {
  float2 position, velocity;
  int bounces;
} Particle;

typedef struct {
  float2 gravity;
  float seconds;
} World;

kernel void fly(global Particle *particles, World world) {
  Particle p = particles[get_global_id(0)];
  float dt = world.seconds / 1000;
  for (int step = 0; step < 1000; step++) {
    p.velocity += world.gravity * dt;
    p.position += p.velocity * dt;
    if (p.position.y < 0 && p.velocity.y < 0) {
      p.velocity.y *= -0.8f;
      p.bounces++;
    }
  }
  particles[get_global_id(0)] = p;
}
