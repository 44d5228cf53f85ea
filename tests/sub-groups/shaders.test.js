// The GPU device uses WGSL's subgroups and packed products where it may, and gives the same results without them.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Random } from '../builtins/random.js';
import { range } from '../builtins/types.js';
import { latestShader } from '../wgsl/portable.js';
import { fromSource } from './builds.js';
import { describeInEachForm } from './forms.js';

const SOURCE = `
  __attribute__((intel_reqd_sub_group_size(4))) kernel void k(global const uint *in, global int4 *out) {
    uint dot = in[get_global_id(0)], lane_id = sub_group_shuffle_xor(dot, 1);
    out[get_global_id(0)] = (int4)(dot_4x8packed_uu_uint(dot, lane_id), dot_4x8packed_ss_int(dot, lane_id),
                                   dot_4x8packed_us_int(dot, lane_id), dot_4x8packed_su_int(dot, lane_id));
  }`;

describeInEachForm('optional features of WGSL', (cl, form) => {
  it('serve shuffles and dot products', async () => {
    const words = new Random(1).bits(Uint32Array, 64);
    const out = cl.buffer(Int32Array, 4 * 64);
    await (await fromSource(cl, SOURCE)).k({ global: 64, local: 32 }, cl.buffer(words), out);
    const [u, s] = [new Uint8Array(words.buffer), new Int8Array(words.buffer)];
    const dot = (id, a, b) => range(4).reduce((sum, i) => sum + a[4 * id + i] * b[4 * (id ^ 1) + i], 0);
    const expected = range(64).flatMap((id) => [dot(id, u, u), dot(id, s, s), dot(id, u, s), dot(id, s, u)]);
    assert.deepEqual([...(await out.read())], expected);
    if (form === 'cpu') return;
    const found = ['subgroupShuffle', 'dot4I8Packed', 'workgroupBarrier'].map((name) => latestShader.includes(name));
    assert.deepEqual(found, form === 'gpu' ? [true, true, false] : [false, false, true]);
  });
});
