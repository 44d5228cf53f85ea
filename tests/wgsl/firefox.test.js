// Firefox compiles WGSL with Naga, where Node and Chromium have Tint.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { serve } from '../support/browser.js';
import { firefox, reportOfFirefox } from '../support/firefox.js';
import { inPackage } from '../support/paths.js';
import { loadChecks } from './checks.js';

/** Not 'size': on Mesa's software GPU, even plain WGSL with 90 early exits in a row computes wrong values. */
const SUBJECTS = ['memory', 'barriers', 'loops', 'numbers', 'ordering', 'narrow', 'items', 'launches'];

test('the checks in Firefox', { skip: !firefox && 'Firefox is not installed' }, async () => {
  const checks = await loadChecks((url) => readFile(url, 'utf8'));
  const report = await reportOfFirefox(`${await serve(inPackage())}tests/wgsl/page.html?subjects=${SUBJECTS}`);
  assert.deepEqual(report, { passed: SUBJECTS.flatMap((subject) => checks[subject]).length, failures: [] });
});
