// @ts-check
// node bench/sub-groups.js [cpu|gpu] [MILLIONS]: sums rows of floats with sub_group_reduce_add, and with a tree in local
// memory. WASMCL_GPU_DEFAULT_LIMITS=1 shows the GPU device without WGSL's subgroups.
import { createContext } from 'wasmcl';

const [GROUP, ROUNDS, LAUNCHES, TRIALS] = [256, 8, 4, 5];
const [device = 'cpu', millions = '1'] = process.argv.slice(2);
const length = Number(millions) * 2 ** 20;

// Each round takes away a part of the row's sum, as a normalization does. A row is a sub-group or the whole group.
const SOURCE = `
  float by_tree(float x, local float *sums) {
    uint id = get_local_id(0);
    sums[id] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = ROW / 2; step; step /= 2) {
      if (id % ROW < step) sums[id] += sums[id + step];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    x = sums[id - id % ROW];
    barrier(CLK_LOCAL_MEM_FENCE);
    return x;
  }

  float by_sub_groups(float x, local float *sums) {
    x = sub_group_reduce_add(x);
    if (ROW == SIZE) return x;
    if (!get_sub_group_local_id()) sums[get_sub_group_id()] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    x = 0;
    for (uint i = 0; i < ROW / SIZE; i++) x += sums[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    return x;
  }

  #define KERNEL(name) __attribute__((intel_reqd_sub_group_size(SIZE))) \\
    kernel void name(global const float *in, global float *out) { \\
      local float sums[${GROUP}]; \\
      float x = in[get_global_id(0)]; \\
      for (int round = 0; round < ${ROUNDS}; round++) x -= by_##name(x, sums) * (0.25f / ROW); \\
      out[get_global_id(0)] = x; \\
    }
  KERNEL(tree) KERNEL(sub_groups)`;

const cl = await createContext({ device: device === 'gpu' ? 'gpu' : 'cpu' });
const input = cl.buffer(Float32Array.from({ length }, (_, i) => (i * 0.618) % 1));
const size = device === 'gpu' ? 32 : 16;

console.log(`${cl.device.name}\n\n| Row | Local memory | Sub-groups | Ratio |\n|--:|--:|--:|--:|`);
for (const row of [size, GROUP]) {
  const { kernels } = await cl.build(SOURCE, { options: `-DROW=${row} -DSIZE=${size}` });
  /** @param {string} name */
  const wayOf = (name) => ({
    kernel: /** @type {import('wasmcl').Kernel} */ (kernels[name]),
    output: cl.buffer(Float32Array, length),
    best: Infinity,
  });
  const [tree, subGroups] = [wayOf('tree'), wayOf('sub_groups')];
  for (let trial = 0; trial <= TRIALS; trial++) {
    for (const way of [tree, subGroups]) {
      const launch = () => way.kernel({ global: length, local: GROUP }, input, way.output);
      const start = performance.now();
      await Promise.all(Array.from({ length: LAUNCHES }, launch));
      way.best = Math.min(way.best, (performance.now() - start) / LAUNCHES);
    }
  }
  const [expected, actual] = [await tree.output.read(), await subGroups.output.read()];
  if (!expected.every((x, i) => Math.abs(x - Number(actual[i])) < 1e-4)) throw new Error(`rows of ${row} differ`);
  const ratio = (tree.best / subGroups.best).toFixed(1);
  console.log(`| ${row} | ${tree.best.toFixed(2)} ms | ${subGroups.best.toFixed(2)} ms | ${ratio} |`);
}
await cl.release();
