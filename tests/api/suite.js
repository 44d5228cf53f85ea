import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { DEVICES } from '../support/devices.js';
import { inPackage } from '../support/paths.js';

export const SOURCES = readdirSync(inPackage('tests/api/suite'))
  .filter((name) => name.endsWith('.c'))
  .map((name) => inPackage('tests/api/suite', name));

/** How to run the suite: on each device alone, and on both in one context. */
export const SETTINGS = [
  ...DEVICES.map((device) => ({ name: device, device, args: ['one'] })),
  ...(DEVICES.length > 1 ? [{ name: 'both devices', args: ['both'] }] : []),
];

/** Makes a subtest of each test that the C program ran. */
export async function report(t, { status, stdout, stderr }) {
  const verdicts = [...stdout.matchAll(/([^]*?)^(ok|failed) (\w+)\n/gm)];
  for (const [, complaints, verdict, name] of verdicts) {
    await t.test(name.replaceAll('_', ' '), () => assert.equal(verdict, 'ok', complaints));
  }
  assert.ok(verdicts.length > 0 && status === 0, `ended with ${status}:\n${stdout.slice(-500)}${stderr}`);
}
