// Piglit's own runner, which is a native program, on PoCL.
import { join } from 'node:path';
import { peerEnvironment } from '../../support/peers.js';
import { execute } from '../../support/programs.js';

/** 'pass', 'skip' or 'fail'. */
export async function piglitsOwnVerdict(folder, path) {
  const env = peerEnvironment('pocl');
  env.LD_LIBRARY_PATH = [join(folder, 'lib'), join(env.OCL_ICD_VENDORS, '../../../lib')].join(':');
  const { status, stdout, stderr } = await execute(join(folder, 'bin/cl-program-tester'), [path], { cwd: folder, env });
  if (status === 127) throw new Error(stderr);
  return /^PIGLIT: {"result": "(pass|skip)" }/m.exec(stdout)?.[1] ?? 'fail';
}
