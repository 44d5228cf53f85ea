// node tests/api/peers.js [TEST or FILE.c ...]: runs the API suite on PoCL and on Intel's runtime, and prints each check on
// which one of them differs from wasmcl. Not part of CI.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { buildForPeer, peerEnvironment } from '../support/peers.js';
import { execute } from '../support/programs.js';
import { SOURCES } from './suite.js';

// A native handle is a pointer, so a bad one is undefined behaviour there. Profiles are wasmcl's own.
const sources = SOURCES.filter((path) => !/(handles|profiles)\.c$/.test(path));
// A peer that leaks the context is not waited for long.
const program = await buildForPeer('api', [...sources, 'tests/api/peer-stand-ins.c', '-pthread', '-DPATIENCE_MS=2000']);
const chosen = process.argv.slice(2);

function chosenIn(path) {
  const names = readFileSync(path, 'utf8').match(/(?<=^TEST\(|^TEST_ON\(CPU_DEVICE, )\w+/gm) ?? [];
  return names.filter((name) => !chosen.length || chosen.includes(name) || chosen.includes(basename(path)));
}

function verdictOf({ status, stdout }) {
  const complaints = [...new Set(stdout.match(/(?<=suite\/)\w+\.c:\d+: .*?(?= \(last error|$)/gm))];
  const differences = complaints.filter((complaint) => !complaint.includes('contexts_destroyed'));
  if (status === 0) return 'agrees';
  if (status === 1 && !differences.length)
    return /(?<=^the device )lacks .*/m.exec(stdout)?.[0] ?? 'agrees, but never destroys the context';
  return [status === 1 ? 'differs' : `ended with ${status}`, ...differences].join('\n  ');
}

// Each test gets a process, as it may crash or hang a peer.
for (const name of sources.flatMap(chosenIn)) {
  for (const peer of ['pocl', 'intel']) {
    const run = await execute(program, ['cpu', name], { env: peerEnvironment(peer), timeout: 30_000 });
    console.log(`${peer} ${name}: ${verdictOf(run)}`);
  }
}
