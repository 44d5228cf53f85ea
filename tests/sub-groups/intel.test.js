// cl_intel_subgroups.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { range } from '../builtins/types.js';
import { describeOnEachDevice } from '../support/devices.js';
import { fromSource } from './builds.js';

const AMONG_8 = '__attribute__((intel_reqd_sub_group_size(8)))';
const counting = (length) => Uint32Array.from(range(length));

describeOnEachDevice('cl_intel_subgroups', (cl) => {
  it('shuffles within the rows of a group whose shape is fixed', async () => {
    const { k } = await fromSource(
      cl,
      `__attribute__((reqd_work_group_size(8, 2, 1))) kernel void k(global uint4 *out) {
        uint id = get_local_linear_id(), lane = get_local_id(0);
        out[id] = (uint4)(intel_sub_group_shuffle((float3)(0, 0, id), 7 - lane).z, intel_sub_group_shuffle_xor((long)id, 5),
                          intel_sub_group_shuffle_down((int2)id, (int2)(id + 100), lane + 1).y,
                          intel_sub_group_shuffle_up(id + 100, id, 3u));
      }`,
    );
    const out = cl.buffer(Uint32Array, 64);
    await k({ global: [8, 2], local: [8, 2] }, out);
    const expected = range(16).flatMap((id) => {
      const from = (lane) => (id & 8) + (lane & 7) + (lane < 0 || lane > 7 ? 100 : 0);
      return [id ^ 7, id ^ 5, from(2 * (id % 8) + 1), from((id % 8) - 3)];
    });
    assert.deepEqual([...(await out.read())], expected);
  });

  it('reads and writes blocks of a buffer', async () => {
    const { k } = await fromSource(
      cl,
      `${AMONG_8} kernel void k(global const uint *in, global uint *out) {
        uint8 all = intel_sub_group_block_read8(in + 3);
        intel_sub_group_block_write4(out, all.s7520);
        intel_sub_group_block_write(out + 32, intel_sub_group_block_read(in) + intel_sub_group_block_read2(in).y);
      }`,
    );
    const out = cl.buffer(Uint32Array, 40);
    await k({ global: 8, local: 8 }, cl.buffer(counting(70)), out);
    const rows = [7, 5, 2, 0].flatMap((row) => range(8).map((lane) => 3 + 8 * row + lane));
    assert.deepEqual([...(await out.read())], [...rows, ...range(8).map((lane) => 2 * lane + 8)]);
  });

  for (const [channels, size] of [
    ['rgba', 4],
    ['r', 1],
  ]) {
    it(`reads and writes blocks of an image with texels of ${size} bytes, up to its edges`, async () => {
      const { k } = await fromSource(
        cl,
        `${AMONG_8} kernel void k(read_only image2d_t in, write_only image2d_t out) {
          intel_sub_group_block_write4(out, (int2)(4, -1), intel_sub_group_block_read4(in, (int2)(-7, 0)));
        }`,
      );
      const shape = { width: 24 / size, height: 3, channels, type: 'uint8' };
      const [from, to] = [cl.image({ ...shape, data: Uint8Array.from(range(72)) }), cl.image(shape)];
      await k({ global: 8, local: 8 }, from, to);
      const source = (x, y) => 24 * Math.min(y, 2) + (x < 0 ? x & (size - 1) : x);
      const expected = range(3).flatMap((y) => range(24).map((x) => (x < 4 ? 0 : source(x - 11, y + 1))));
      assert.deepEqual([...(await to.read())], expected);
    });
  }

  it('takes the pragma of cl_khr_subgroups without a warning, and does not claim that extension', async () => {
    const source = `#pragma OPENCL EXTENSION cl_khr_subgroups : enable
      #if defined cl_khr_subgroups || !defined cl_intel_subgroups
      #error
      #endif
      kernel void k() {}`;
    assert.equal((await cl.build(source, { options: '-Werror' })).log, '');
  });
});
