import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { inPackage } from '../support/paths.js';
import { installInto, reportOfNode, THREADED } from './installed.js';

test('the latest commit installs from a git URL', async () => {
  const app = await installInto(`git+${pathToFileURL(inPackage())}`, { timeout: 1_800_000 });
  assert.deepEqual(await reportOfNode(process.execPath, app), THREADED);
});
