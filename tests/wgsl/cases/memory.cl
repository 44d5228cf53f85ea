/* Each kernel gets 256 items in groups of 64, and buffers `out` (zeros), `a` and `b` (random) of 4096 words each. */
#define KERNEL(name) kernel void name(global uint *out, global uint *a, global uint *b)
#define ID ((uint)get_global_id(0))
#define LID ((uint)get_local_id(0))
#define NOINLINE __attribute__((noinline))

KERNEL(neighbouring_bytes_and_shorts) {
  ((global uchar *)out)[ID] = a[ID];
  ((global ushort *)out)[200 + ID] = a[ID];
  ((global uchar3 *)out)[300 + ID].y = a[ID + 256];
  vstore3((char3)(ID, a[ID], -1), ID, (global char *)out + 3001);
  ((global char *)b)[ID * 3 + 1] += ((global short *)a)[ID * 5] >> 9;
}

typedef struct {
  float3 at;
  ulong id;
  uint count;
  float weight;
} Record;

KERNEL(structs_stored_whole) {
  Record record = ((global Record *)a)[ID];
  record.id += record.count++;
  ((global Record *)out)[ID] = record;
  uint first = b[2 * ID], second = b[2 * ID + 1];
  b[2 * ID + 1] = first;
  b[2 * ID] = second + b[2 * ID];
}

KERNEL(local_bytes) {
  local uchar bytes[67];
  local short shorts[64];
  bytes[LID + 3] = a[ID];
  shorts[LID] = b[ID];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = bytes[66 - LID] + shorts[LID ^ 5] + as_uint(vload4(LID % 15, bytes + 5));
}

typedef struct __attribute__((packed)) {
  uchar tag;
  ulong wide;
  float4 vector;
  ushort small;
  uint word;
} Packed;

KERNEL(packed_records) {
  global Packed *from = (global Packed *)a + ID, *to = (global Packed *)out + ID;
  *to = *from;
  to->wide += from->word;
  to->small ^= from->tag;
}

KERNEL(vectors_of_every_size) {
  if (ID >= 32) return;
  ((global ulong16 *)out)[ID] = ((global ulong16 *)a)[ID].sfedcba9876543210 + (ulong)ID;
  ((global uchar16 *)out)[256 + ID] = ((global uchar16 *)b)[ID] * (uchar)3;
  ((global short8 *)out)[300 + ID] = vload8(ID, (global short *)a + 1) >> (short)2;
  vstore3(((global uint3 *)b)[ID].zxy, ID, out + 2001);
}

/* Devices have to believe no more of a cast than a word's alignment. */
KERNEL(vector_cast_between_elements) { ((global uint4 *)out)[ID] = *(global uint4 *)(a + b[ID] % 1000); }

KERNEL(components_of_vectors) {
  global uint4 *from = (global uint4 *)a;
  ((global uint4 *)out)[ID] = from[ID] + from[ID + 1].w + from[ID / 2].y;
}

KERNEL(buffer_chosen_at_run_time) {
  global uint *from = a[ID] & 1 ? a : b + 7, *to = b[ID] & 1 ? out : a + 2048;
  for (int i = 0; i < 3; i++) to[ID * 3 + i] = *from++ + ID;
}

KERNEL(pointers_in_an_array) {
  global uint *table[4] = {a, b, a + 1000, b + 2000};
  for (uint i = 0; i < 4; i++) table[(a[ID] + i) & 3] += i;
  out[ID] = table[b[ID] & 3][ID] + (table[0] - a) + (table[1] == b + 1);
}

KERNEL(pointers_through_integers) {
  uintptr_t address = (uintptr_t)(ID & 1 ? a : b) + 4 * ID + 3;
  ulong wide = (ulong)(address & ~(uintptr_t)3);
  out[ID] = *(global uint *)(uintptr_t)wide + ((uintptr_t)a % 128) + (a != b) + (a != 0);
}

typedef struct Node {
  struct Node *next;
  uint value;
} Node;

KERNEL(private_linked_list) {
  Node first = {0, 5}, nodes[6];
  Node *head = &first;
  for (int i = 0; i < 6; i++) {
    nodes[i] = (Node){head, a[ID + i]};
    if (b[ID + i] & 1) head = &nodes[i];
  }
  for (; head; head = head->next) out[ID] = out[ID] * 31 + head->value;
}

NOINLINE uint bump(uint *p, uint by) {
  p[1] += by;
  return *p;
}

KERNEL(generic_pointers) {
  local uint shared[128];
  uint own[2] = {ID, 1};
  shared[2 * LID] = shared[2 * LID + 1] = b[ID];
  uint choice = a[ID + 1024] % 3;
  uint *p = choice == 0 ? (uint *)own : choice == 1 ? (uint *)(shared + 2 * LID) : (uint *)(a + 2 * ID);
  out[ID] = bump(p, 7) + bump(own, 1) + own[1] + shared[2 * LID + 1];
  out[256 + ID] = !!to_private(p) | !!to_local(p) << 1 | !!to_global(p) << 2;
}

KERNEL(union_of_everything) {
  union {
    uchar bytes[32];
    ushort shorts[16];
    ulong wide[4];
    uint4 vectors[2];
  } u;
  u.vectors[0] = vload4(ID, a);
  u.vectors[1] = vload4(ID, b);
  u.bytes[a[ID] & 31] = ID;
  u.shorts[b[ID] & 15] += 999;
  u.wide[a[ID] >> 30] *= 0x123456789ul;
  vstore8((uint8)(u.vectors[0], u.vectors[1]), ID, out);
}

KERNEL(local_ping_pong) {
  local uint first[64], second[64];
  local uint *from = first, *to = second;
  from[LID] = a[ID];
  for (uint step = 1; step < get_local_size(0); step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    to[LID] = from[LID] + (LID >= step ? from[LID - step] : 0);
    local uint *other = from;
    from = to;
    to = other;
  }
  out[ID] = from[LID];
}

KERNEL(large_private_array) {
  ushort table[6000];
  uint small[3] = {1, 2, 3};
  for (uint i = 0; i < 6000; i++) table[i] = i * ID;
  for (uint i = 0; i < 8; i++) table[a[ID + i] % 6000] += small[b[i] % 3];
  for (uint i = 0; i < 8; i++) out[ID] += table[a[ID + i] % 6000] + table[b[ID + i] % 6000];
}

constant uchar squares[] = {0, 1, 4, 9, 16, 25, 36};
constant char word[] = "word";
constant char *constant words[] = {word, "other", word + 2};
global uint counter = 5;
global uint *global counter_address = &counter;

KERNEL(program_scope_variables) {
  out[ID] = squares[a[ID] % 7] + words[b[ID] % 3][ID & 1] * 256;
  if (ID == 0) out[300] = (*counter_address += 3) - counter + 1;
}

KERNEL(every_atomic) {
  volatile global int *signed_out = (volatile global int *)out;
  atomic_add(out, a[ID]);
  atomic_sub(out + 1, a[ID]);
  atomic_or(out + 2, 1u << a[ID] % 29);
  atomic_xor(out + 3, a[ID]);
  atomic_max(out + 4, a[ID]);
  atomic_max(signed_out + 5, (int)a[ID]);
  atomic_min(signed_out + 6, (int)a[ID]);
  atomic_and(b + 7, a[ID] | 0xffff0000);
  atomic_min(b + 8, a[ID]);
  out[100 + ID] = atomic_xchg(b + 100 + ID, ID);
}

KERNEL(signed_atomics_alone) {
  local int lowest;
  if (LID == 0) lowest = INT_MAX;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_min(&lowest, (int)a[ID]);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = atomic_cmpxchg(&lowest, 1, 2);
}

KERNEL(strong_compare_exchange) {
  atomic_add(out + 1, atomic_cmpxchg(out, 0, 1) == 0);
  for (uint seen = 0, old; (old = atomic_cmpxchg(out + 2, seen, seen + a[ID])) != seen;) seen = old;
  out[10 + ID] = atomic_cmpxchg(b + ID, ID & 1 ? a[ID] : b[ID], 77);
}

NOINLINE ulong16 wide_sum(ulong16 x, short8 y) { return x + convert_ulong16((short16)(y, y)); }
NOINLINE long3 narrow_sum(long3 x, uchar16 y) { return x.yzx * y.s9 + get_global_id(0); }

KERNEL(wide_arguments) {
  ulong16 sum = wide_sum(vload16(ID % 8, (global ulong *)a), vload8(ID, (global short *)b));
  vstore3(narrow_sum(as_long4(sum.s05af).xyz, vload16(ID, (global uchar *)a)), ID, (global long *)out);
}

KERNEL(indices_that_are_never_reached) {
  uint table[4] = {1, 2, 3, 4}, zero = 0, *beyond = table + 100;
  table[ID & 3] = a[ID];
  out[ID] = get_work_dim() == 5 ? *beyond + a[ID] / zero + (a[ID] << (zero + 40)) : table[b[ID] & 3];
}

KERNEL(names_that_wgsl_reserves) {
  local uint var[64], launch[64];
  uint let = a[ID], fn = b[ID], __x = let * fn, _ = __x ^ let, select = _ + __x, v_1 = select * _, größe = v_1 + select;
  var[LID] = launch[LID] = größe;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = var[63 - LID] + launch[LID ^ 1] + (let > fn ? größe : v_1);
}

KERNEL(a_lock_with_fences_guards_plain_data) {
  local uint lock, entries, in_local;
  global uint *in_global = b + get_group_id(0);
  uint before = *in_global;
  if (LID == 0) lock = entries = in_local = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (uint attempt = 0; attempt < 200 + a[ID] % 50; attempt++) {
    if (atomic_xchg(&lock, 1)) continue;
    mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    ++*in_global;
    in_local++;
    mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    atomic_xchg(&lock, 0);
    atomic_inc(&entries);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  out[ID] = (entries > 0) + 2 * (*in_global - before == entries) + 4 * (in_local == entries);
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (LID == 0) *in_global = before;
}
