// `npm run test:outside`: other projects' tests. With arguments, it runs piglit alone: see piglit/run.js.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { inPackage } from '../support/paths.js';

const PIGLIT = 'tests/outside/piglit/run.js';
const ownTests = readdirSync(inPackage('tests/outside'), { recursive: true })
  .filter((path) => path.endsWith('.test.js'))
  .map((path) => `tests/outside/${path}`);

/** A software GPU and a second compiler are slow, so those runs take fixed samples, as does that of the second ABI. */
const ALL = [
  [PIGLIT, '--device', 'cpu'],
  [PIGLIT, '--device', 'cpu', '--m32', '--every', '19'],
  [PIGLIT, '--device', 'gpu', '--every', '13'],
  [PIGLIT, '--device', 'cpu', '--via', 'clang', '--every', '11'],
  [PIGLIT, '--device', 'cpu', '--via', 'llvm-spirv', '--every', '17'],
  ['--test', '--test-reporter=spec', ...ownTests],
];

const given = process.argv.slice(2);
for (const args of given.length ? [[PIGLIT, ...given]] : ALL) {
  const { status } = spawnSync(process.execPath, args, { cwd: inPackage(), stdio: 'inherit' });
  if (status === 0) continue;
  console.error(`failed: node ${args.join(' ')}`);
  process.exitCode = 1;
}
