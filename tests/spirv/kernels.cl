/* Each kernel takes 64 work-items in groups of 16, reads `in` and writes up to four words for each work-item. */
#define KERNEL(name) kernel void name(global int4 *out, global const int *in)
#define ID get_global_id(0)

KERNEL(unstructured) {
  int n = in[ID] & 15, total = 0;
  if (n & 1) goto middle;
again:
  total += 3;
middle:
  switch (n % 5) {
  case 0: total ^= 9;
  case 1: total += n; break;
  case 3: if (total > 40) goto done;
  default: total *= 2;
  }
  if (--n > 0) goto again;
done:
  out[ID].x = total;
}

constant int evens[] = {2, 4, 6}, odds[] = {7, 9};
constant struct { int n; char a, b, c, d; } letters = {1, 2, 3, 4, 5};
constant int *global second_even = evens + 1;
constant char *global first_letter = &letters.a;
constant int *constant rows[] = {evens, odds, evens + 2};

KERNEL(pointers_in_initializers) { out[ID] = (int4)(*second_even, *first_letter, *rows[ID % 3], 0); }

__attribute__((noinline)) int space_of(int *p) { return !!to_global(p) + 2 * !!to_local(p) + 4 * !!to_private(p); }

KERNEL(address_space_queries) {
  local int shared;
  int own = 0, *any = &shared;
  out[ID] = (int4)(space_of((global int *)out), space_of(&shared), space_of(&own), get_fence(any));
}

KERNEL(swapped_in_a_loop) {
  int a = in[ID], b = 1, c = 2;
  for (int i = 0; i < (in[ID] & 7); i++) {
    int old = a;
    a = b, b = c, c = old + i;
  }
  out[ID] = (int4)(a, b, c, a > b && b < c);
}

typedef struct { char tag; long wide; float3 place; short pair[2]; } Record;
typedef struct __attribute__((packed)) { char tag; int value; } Packed;

Record changed(Record record, int by) {
  record.wide += by;
  record.pair[by & 1] = by;
  return record;
}

KERNEL(structs) {
  Record records[3] = {{1, 2, (float3)(3, 4, 5), {6, 7}}};
  for (int i = 1; i < 3; i++) records[i] = changed(records[i - 1], in[ID] + i);
  Record last = records[ID % 3];
  Packed packed[2] = {{1, in[ID]}, {2, 77}};
  out[ID] = (int4)((int)last.wide, last.pair[0] - last.pair[1], (int)last.place.z + (int)records[0].wide, packed[ID & 1].value);
}

constant int primes[] = {2, 3, 5, 7}, squares[] = {1, 4, 9, 16};
constant Record initial = {1, 1L << 40, (float3)(1, 2, 3), {8, 9}};

KERNEL(tables) {
  constant int *table = in[ID] & 1 ? primes : squares + 1;
  out[ID] = (int4)(table[ID % 3], (int)(initial.wide >> 38), initial.pair[ID & 1], "text"[ID & 3]);
}

KERNEL(vectors) {
  int8 wide = (int8)(vload4(0, in), in[ID], 1, 2, 3);
  float4 real = convert_float4(wide.s4710 % 1000) / 8;
  uchar4 bytes = convert_uchar4_sat(wide.hi);
  out[ID] = select(convert_int4_rte(real), convert_int4_rtn(real.wzyx), real < 0) + as_int(bytes) % 99 +
            shuffle(wide, (uint4)(4, 0, 7, 2)) % 7 + any(wide.hi < 0);
}

KERNEL(signs) {
  int x = in[ID];
  uint y = in[63 - ID];
  out[ID] = (int4)(max(x, (int)y) ^ min((uint)x, y), mul_hi(x, 12345) + mul_hi(y, 12345U),
                   (int)(upsample(x, y) >> 20) + abs_diff(x, 5) % 1000, add_sat(x, x) / 3 + (char)x + rotate(y, 5U) % 99);
}

KERNEL(comparisons) {
  float x = ID % 3 ? in[ID] : NAN, y = ID % 5 ? in[0] : x;
  out[ID] = (int4)((x < y) + 2 * !(x >= y), (x != y) + 2 * islessgreater(x, y), isnan(x) + 2 * isunordered(x, y),
                   signbit(y) * isfinite(y));
}

KERNEL(mathematics) {
  float x = in[ID] % 100, whole;
  int exponent;
  float fraction = frexp(x, &exponent) + fract(x / 8, &whole);
  out[ID] = (int4)((int)(fraction * 1024), exponent + (int)whole, as_int(ldexp(x, 3)), (int)fmod((double)in[ID], 7.5));
}

KERNEL(halves) {
  ushort storage[4];
  vstore_half4_rtz((float4)(in[ID] % 5000, 0.1f, -2, 1e6f), 0, (half *)storage);
  out[ID] = as_int4(vload_half4(0, (half *)storage));
}

KERNEL(work_groups) {
  local int shared[16], copied[16], total;
  if (!get_local_id(0)) total = 0;
  event_t event = async_work_group_copy(copied, in + get_group_id(0) * 16, 16, 0);
  wait_group_events(1, &event);
  shared[get_local_id(0)] = in[ID];
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&total, in[ID] & 255);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = (int4)(shared[15 - get_local_id(0)], copied[3], total,
                   get_num_groups(0) * get_local_size(0) + get_global_size(0) + get_work_dim() + get_global_offset(0));
}

KERNEL(collectives) {
  out[ID] = (int4)(work_group_reduce_min(in[ID]), work_group_scan_inclusive_add(in[ID] & 255),
                   work_group_broadcast(in[ID], 3), work_group_any(in[ID] % 16 == 0));
}

KERNEL(atomics) {
  global int *own = (global int *)&out[ID];
  atomic_xchg(own, in[ID]);
  atomic_max(own + 1, in[ID]);
  atomic_max((global uint *)own + 2, (uint)in[ID]);
  own[3] = atomic_cmpxchg(own, in[ID], 5) + atomic_inc(own);
}

int sum_through(const int *p) { return p[0] + p[1]; }

KERNEL(generic_pointers) {
  int own[2] = {in[ID], 1};
  const int *either = ID & 1 ? (const int *)own : (const int *)in;
  out[ID] = (int4)(sum_through(own), sum_through(in), sum_through(either), 0);
}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

KERNEL(half_arithmetic) {
  half x = in[ID] % 5000, sum = 0.1h;
  for (int i = 0; i < (in[ID] & 3); i++) sum += x / 7;
  half4 v = convert_half4_rtz((float4)(in[ID] % 9999, 0.3f, -1, 2)) * sum;
  v = v < 0 ? sqrt(-v) : fma(v, v.wzyx, (half4)x);
  out[ID] = (int4)(as_int2(v), as_short(floor(sum)), (int)(x * 0.75f));
}
