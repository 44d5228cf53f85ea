// Placements of barriers that other OpenCL implementations have compiled wrongly.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeOnEachDevice } from '../support/devices.js';

const SOURCE = `
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define START int id = get_local_id(0), size = get_local_size(0), i = get_global_id(0)

kernel void ragged_loop(global int *out, int n) {
  START;
  int sum = 0;
  for (int k = id; k < n; k += size) {
    if (k < n / size * size) SYNC;
    sum += k;
  }
  out[i] = sum;
}

kernel void nested_loops(global int *out, int rows, int columns, int first, int second) {
  local int tile[64];
  START;
  for (int r = 0; r < rows; r++) {
    for (int c = 0; c < columns; c++) {
      if (first) {
        tile[id] = id + c;
        SYNC;
        out[i] += 1000 * tile[size - 1 - id];
      }
      if (second || first) SYNC;
      out[i]++;
    }
  }
}

kernel void inside_bounds_check(global int *out, int n) {
  local int tile[64];
  START;
  if (i < n) {
    int mine = 3 * i + out[i];
    tile[id] = mine;
    SYNC;
    out[i] = mine * 1000 + tile[(id + 1) % size];
  }
}

kernel void checked_reduction(global int *out, int n) {
  local int tile[64];
  START;
  if (i >= n) { out[0] = -1; return; }
  tile[id] = i;
  for (int step = size / 2; step > 0; step /= 2) {
    SYNC;
    if (id < step) {
      if (id + step >= n) { out[0] = -2; return; }
      tile[id] += tile[id + step];
    }
  }
  if (id == 0) out[get_group_id(0)] = tile[0];
}

kernel void dead_endless_loop(global int *out, int n) {
  START;
  if (id > n) for (;;) {}
  SYNC;
  out[i] = id % 5;
}

kernel void first_item_only(global int *out) {
  local int count;
  START;
  if (id == 0) count = 0;
  SYNC;
  if (id == 0) atomic_inc(&count);
  SYNC;
  if (id == 0) atomic_inc(&count);
  SYNC;
  out[i] = count;
}

kernel void between_equal_tests(global int *out) {
  local int tile[64];
  START;
  tile[id] = id;
  if (id == 0) tile[0] = 100;
  SYNC;
  if (id == 0) out[get_group_id(0)] = tile[0] + tile[size - 1];
}

kernel void much_private_data(global int *out, int count) {
  START;
  int own[300];
  for (int k = 0; k < count; k++) own[k] = i + k;
  SYNC;
  int sum = 0;
  for (int k = 0; k < count; k++) sum += own[(k * 7 + id) % count];
  out[i] = sum;
}

kernel void in_switch(global int *out, int rounds) {
  local int tile[64];
  START;
  int value = id;
  for (int r = 0; r < rounds; r++) {
    switch (r % 3) {
    case 0: tile[id] = value; SYNC;
    case 1: value += tile[(id + r) % size]; SYNC; break;
    default: continue;
    }
    value ^= 1;
  }
  out[i] = value;
}

kernel void early_return(global int *out, int n) {
  local int tile[64];
  START;
  if (i >= n) return;
  int mine = out[i] + i;
  tile[id] = mine;
  SYNC;
  out[i] = mine + 1;
}

kernel void different_counts(global int *out) {
  START;
  int at = i + out[i];
  for (int k = 0; k < id % 4; k++) SYNC;
  if (id & 8) SYNC; else { SYNC; SYNC; }
  out[at] = 1;
}`;

const SIZE = 32;
const COUNT = 96;
const series = (count, term) => Array.from({ length: count }, (_, k) => term(k));
const total = (terms) => terms.reduce((sum, term) => sum + term, 0);

describeOnEachDevice('barriers', async (cl, device) => {
  const { kernels } = await cl.build(SOURCE);

  async function run(name, args, { global = COUNT, local = SIZE } = {}) {
    const out = cl.buffer(Int32Array, global);
    kernels[name]({ global, local }, out, ...args);
    return [...(await out.read())];
  }
  const eachItem = (term) => series(COUNT, (i) => term(i, i % SIZE));
  const eachGroup = (term) => series(COUNT, (group) => (group < COUNT / SIZE ? term(group) : 0));

  test('in a loop whose trip count differs by work-item (pocl 1167)', async () => {
    const expected = eachItem((_, id) => total(series(Math.ceil((109 - id) / SIZE), (k) => id + k * SIZE)));
    assert.deepEqual(await run('ragged_loop', [109]), expected);
  });

  test('two under conditions in nested loops (pocl 553)', async () => {
    for (const [first, second] of [
      [0, 0],
      [0, 1],
      [1, 0],
      [1, 1],
    ]) {
      const expected = eachItem((_, id) => 2 * total(series(3, (c) => 1 + first * 1000 * (SIZE - 1 - id + c))));
      assert.deepEqual(await run('nested_loops', [2, 3, first, second]), expected);
    }
  });

  test('inside a bounds check that all pass (pocl 1747)', async () => {
    const expected = eachItem((i, id) => 3000 * i + 3 * (i - id + ((id + 1) % SIZE)));
    assert.deepEqual(await run('inside_bounds_check', [COUNT]), expected);
  });

  test('in a reduction with exits that are never taken (pocl 1794)', async () => {
    const expected = eachGroup((group) => total(series(SIZE, (id) => group * SIZE + id)));
    assert.deepEqual(await run('checked_reduction', [COUNT]), expected);
  });

  test('after an endless loop that is never entered (pocl 2113)', async () => {
    assert.deepEqual(
      await run('dead_endless_loop', [SIZE]),
      eachItem((_, id) => id % 5),
    );
  });

  test('around blocks for the first work-item (pocl 1977)', async () => {
    assert.deepEqual(
      await run('first_item_only', []),
      eachItem(() => 2),
    );
  });

  test('between two equal tests (clspv 365)', async () => {
    assert.deepEqual(
      await run('between_equal_tests', []),
      eachGroup(() => 100 + SIZE - 1),
    );
  });

  test('with much private data, in the largest group (pocl 1525)', async () => {
    const local = cl.device.maxWorkGroupSize;
    const expected = series(2 * local, (i) => 300 * i + (300 * 299) / 2);
    assert.deepEqual(await run('much_private_data', [300], { global: 2 * local, local }), expected);
  });

  test('in the cases of a switch inside a loop', async () => {
    let values = series(SIZE, (id) => id);
    let tile;
    for (const round of [0, 1, 3, 4, 6]) {
      if (round % 3 === 0) tile = values;
      const from = tile;
      values = values.map((value, id) => (value + from[(id + round) % SIZE]) ^ 1);
    }
    assert.deepEqual(
      await run('in_switch', [7]),
      eachItem((_, id) => values[id]),
    );
  });

  // These two are undefined in OpenCL, but real programs have them (opencv 2977).
  test('that some work-items have returned before', async () => {
    assert.deepEqual(
      await run('early_return', [70]),
      eachItem((i) => (i < 70 ? i + 1 : 0)),
    );
  });

  test('that work-items reach different numbers of', async () => {
    const results = await run('different_counts', []);
    if (device === 'cpu')
      assert.deepEqual(
        results,
        eachItem(() => 1),
      );
    assert.deepEqual(
      await run('first_item_only', []),
      eachItem(() => 2),
    );
  });
});
