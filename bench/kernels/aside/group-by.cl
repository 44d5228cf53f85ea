// A sales report over a table of columns: filters by date, groups by two flags, and sums money in 64-bit fixed point.
// Each work-group writes its own totals.
#define WG_SIZE 64
#define NUM_GROUPS 6

enum { SUM_QUANTITY, SUM_PRICE, SUM_DISCOUNTED, SUM_CHARGED, ROW_COUNT, NUM_AGGREGATES };

int group_of(char return_flag, char status) {
  int key;
  switch (return_flag) {
  case 'A': key = 0; break;
  case 'N': key = 2; break;
  default: key = 4; break;
  }
  return key + (status == 'O');
}

__kernel void summarize(__global const ushort *ship_date, __global const char *return_flag, __global const char *status,
                        __global const uchar *quantity, __global const int *price, __global const uchar *discount,
                        __global const uchar *tax, const uint num_rows, const int last_date, __global long *totals) {
  __local long scratch[NUM_AGGREGATES][WG_SIZE];
  long sums[NUM_GROUPS][NUM_AGGREGATES] = {{0}};

  for (size_t row = get_global_id(0); row < num_rows; row += get_global_size(0)) {
    if (ship_date[row] > last_date) continue;
    long *sum = sums[group_of(return_flag[row], status[row])];
    long discounted = (long)price[row] * (100 - discount[row]);
    sum[SUM_QUANTITY] += quantity[row];
    sum[SUM_PRICE] += price[row];
    sum[SUM_DISCOUNTED] += discounted;
    sum[SUM_CHARGED] += discounted * (100 + tax[row]);
    sum[ROW_COUNT]++;
  }

  const uint lid = get_local_id(0);
  for (int g = 0; g < NUM_GROUPS; g++) {
    for (int a = 0; a < NUM_AGGREGATES; a++) scratch[a][lid] = sums[g][a];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint active = WG_SIZE / 2; active > 0; active >>= 1) {
      if (lid < active)
        for (int a = 0; a < NUM_AGGREGATES; a++) scratch[a][lid] += scratch[a][lid + active];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid < NUM_AGGREGATES) totals[(get_group_id(0) * NUM_GROUPS + g) * NUM_AGGREGATES + lid] = scratch[lid][0];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
