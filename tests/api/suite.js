import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { DEVICES } from '../support/devices.js';
import { inPackage } from '../support/paths.js';

export const sourcesIn = (folder) =>
  readdirSync(inPackage('tests/api', folder))
    .filter((name) => name.endsWith('.c'))
    .map((name) => inPackage('tests/api', folder, name));

export const SOURCES = sourcesIn('suite');
export const HARNESS = ['tests/api/suite/main.c', 'tests/api/suite/helpers.c'];

/** How to run the suite: on each device alone, and on both in one context. */
export const SETTINGS = [
  ...DEVICES.map((device) => ({ name: device, device, args: [device] })),
  ...(DEVICES.length > 1 ? [{ name: 'both devices', args: ['both'] }] : []),
];

/** Makes a subtest of each test that the C program ran. */
export async function report(t, { status, stdout, stderr }) {
  const verdicts = [...stdout.matchAll(/([^]*?)^(ok|failed) (\w+)\n/gm)];
  for (const [, output, verdict, name] of verdicts) {
    await t.test(name.replaceAll('_', ' '), (subtest) => {
      for (const [, note] of output.matchAll(/^note: (.*)/gm)) subtest.diagnostic(note);
      assert.equal(verdict, 'ok', output);
    });
  }
  assert.ok(verdicts.length > 0 && status === 0, `ended with ${status}:\n${stdout.slice(-500)}${stderr}`);
}
