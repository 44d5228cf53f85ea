import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pinnedToolchain } from '../support/packages.js';
import { inPackage, temporaryFolder } from '../support/paths.js';
import { execute } from '../support/programs.js';

test('an Emscripten that lacks what a patch relies on is refused, with its version and the symbol', async () => {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, 'main.c'), 'int main(void) { return 0; }');
  writeFileSync(join(cwd, 'other-version.js'), 'delete LibraryManager.library.$PThread.allocateUnusedWorker;');
  const libraries = ['other-version.js', inPackage('runtime/emscripten/patches.js')];
  const args = ['main.c', '-O1', '-pthread', '-nostdlib', ...libraries.map((path) => `--js-library=${path}`)];
  const { status, stderr } = await execute('emcc', args, { cwd, env: pinnedToolchain().env });
  assert.notEqual(status, 0);
  assert.match(stderr, /wasmcl does not fit Emscripten \d\S+, whose library has no \$PThread.allocateUnusedWorker/);
});
