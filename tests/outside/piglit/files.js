// Debian's piglit package, in the per-user cache.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { debianFiles } from '../../support/packages.js';

const PARTS = ['*/tests/cl/*', '*/generated_tests/cl/*', '*/bin/cl-program-tester', '*/lib/libpiglitutil*'];

export function piglitFolder() {
  const libraries = join(debianFiles('piglit', PARTS), 'usr/lib');
  return join(libraries, readdirSync(libraries)[0], 'piglit');
}

/** The paths of the OpenCL program tests in that folder, in order. */
export const programTests = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => /^(tests\/cl\/program|generated_tests\/cl)\/.*\.(cl|program_test)$/.test(path))
    .sort();
