// Runs the self-checking programs. Intel's runtime runs them too, which shows that what they expect is what Clang does.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { describeOnEachDevice } from '../support/devices.js';
import { inPackage } from '../support/paths.js';
import { buildForPeer, peerEnvironment } from '../support/peers.js';
import { execute, succeeded } from '../support/programs.js';

const folder = inPackage('tests/language');
const headers = { 'check.h': readFileSync(`${folder}/check.h`, 'utf8') };
const programs = readdirSync(`${folder}/programs`).map((name) => {
  const source = readFileSync(`${folder}/programs/${name}`, 'utf8');
  return { name, source, lines: source.split('\n'), options: /^\/\/ Options: (.*)/.exec(source)?.[1] ?? '' };
});

function assertEveryCheckHeld({ lines }, held) {
  const checks = lines
    .map((text, index) => ({ text, line: index + 1 }))
    .filter(({ text }) => /\b(CHECK|\w*IS)\(/.test(text));
  assert.ok(checks.length > 0);
  assert.deepEqual(
    checks.filter(({ line }) => !held(line)),
    [],
  );
}

describeOnEachDevice('language', (cl, device) => {
  const modes = device === 'cpu' ? ['', '-DFOLDED', '-cl-opt-disable'] : [''];
  for (const program of programs) {
    for (const mode of modes) {
      it(`${program.name} ${mode}`, async () => {
        const options = `-wasmcl-validate ${program.options} ${mode}`;
        const { kernels } = await cl.build(program.source, { options, headers });
        const buffer = cl.buffer(Int32Array, program.lines.length + 1);
        for (const kernel of Object.values(kernels)) await kernel({ global: 1 }, buffer, 1);
        const results = await buffer.read();
        assertEveryCheckHeld(program, (line) => results[line] === 1);
      });
    }
  }
});

describe('language (Intel)', async () => {
  const peer = await buildForPeer('language', [`${folder}/peer.c`]);
  for (const program of programs.filter(({ name }) => name !== 'beyond-clang.cl')) {
    it(program.name, async () => {
      // Only its front end is the reference.
      const args = [program.source, `-I${folder} -cl-opt-disable -w -cl-std=CL1.2 ${program.options}`];
      const run = await execute(peer, args, { env: peerEnvironment('intel') });
      succeeded(run);
      const held = new Set(run.stdout.split('\n').map(Number));
      assertEveryCheckHeld(program, (line) => held.has(line));
    });
  }
});
