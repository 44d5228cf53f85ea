// Counts equal keys in a hash table with linear probing, and then looks each key's count up.
#define EMPTY 0xffffffffu

typedef struct {
  uint key, count;
} Slot;

uint hash(uint k) {
  k = (k ^ k >> 16) * 0x85ebca6bu;
  k = (k ^ k >> 13) * 0xc2b2ae35u;
  return k ^ k >> 16;
}

kernel void reset(global Slot *table) { table[get_global_id(0)] = (Slot){EMPTY, 0}; }

kernel void insert(volatile global Slot *table, uint capacity, global const uint *keys) {
  uint key = keys[get_global_id(0)];
  for (uint slot = hash(key) % capacity;; slot = (slot + 1) % capacity) {
    uint previous = atomic_cmpxchg(&table[slot].key, EMPTY, key);
    if (previous == EMPTY || previous == key) {
      atomic_inc(&table[slot].count);
      return;
    }
  }
}

kernel void look_up(global const Slot *table, uint capacity, global const uint *keys, global uint *counts) {
  uint key = keys[get_global_id(0)], slot = hash(key) % capacity;
  while (table[slot].key != key && table[slot].key != EMPTY) slot = (slot + 1) % capacity;
  counts[get_global_id(0)] = table[slot].count;
}
