// `npm test [-- AREA|FILE...]`, once the build is done. An area is a folder of tests/.
import { existsSync, readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { inPackage } from '../web/cli/paths.js';
import { Failure, main, run } from '../web/cli/process.js';

/** `npm run test:outside` runs other projects' tests, which are large downloads. */
const isOwnArea = (area: string): boolean => area !== 'outside';

function testFiles(name: string): string[] {
  if (name.endsWith('.js')) return [name];
  const folder = inPackage('tests', name);
  if (!existsSync(folder)) throw new Failure(`there is no folder tests/${name}`);
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return files.filter((file) => file.endsWith('.test.js')).map((file) => inPackage('tests', name, file));
}

await main(() => {
  const { positionals } = parseArgs({ allowPositionals: true });
  const areas = readdirSync(inPackage('tests'), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const names = positionals.length ? positionals : areas.map((entry) => entry.name).filter(isOwnArea);
  run(process.execPath, [inPackage('tests/support/set-up.js')]);
  const options = ['--test-reporter=spec', `--test-concurrency=${Math.min(availableParallelism(), 8)}`];
  run(process.execPath, ['--test', ...options, ...names.flatMap(testFiles)], { stdio: 'inherit' });
});
