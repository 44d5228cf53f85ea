// Every kind of endless loop has to notice that its kernel was cancelled.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { build, describeAtEachWidth } from './widths.js';

const LOOPS = {
  empty: 'for (;;) {}',
  in_one_work_item: 'while (get_global_id(0) == 5 + out[0]) {}',
  counter_skips_its_end: 'for (uint k = 1; k != 10; k += 2) out[1] = k;',
  counter_wraps_past_its_bound: 'for (uint k = 0, n = out[0] - 1; k < n; k += 2) out[1] = k;',
  short_loops_nested: `${[...'abcdef'].map((k) => `for (int ${k} = 0; ${k} < 1000; ${k}++)`).join(' ')} atomic_inc(out + 1);`,
  around_a_barrier: 'while (!out[0]) barrier(CLK_GLOBAL_MEM_FENCE);',
  // A caller that went on after a cancelled call would store far out of bounds.
  in_a_callee: 'out[0x3b000000 * (spin(out) != 77)] = 1;',
};

const source = `
  __attribute__((noinline)) int spin(volatile global int *flag) { while (!*flag) {} return 76 + *flag; }
  kernel void ends(global int *out) { out[0] = 7; }
  ${Object.entries(LOOPS)
    .map(([name, code]) => `kernel void ${name}(volatile global int *out) { ${code} }`)
    .join('\n')}`;

describeAtEachWidth('cancelling', async (cl) => {
  const kernels = await build(cl, source);
  for (const name of Object.keys(LOOPS)) {
    test(name.replaceAll('_', ' '), async () => {
      const launch = kernels[name]({ global: 32, local: 32, timeout: 100 }, cl.buffer(Int32Array, 2));
      await assert.rejects(async () => await launch, /cancelled/);
      const out = cl.buffer(Int32Array, 1);
      await kernels.ends({ global: 1 }, out);
      assert.equal((await out.read())[0], 7);
    });
  }
});
