// node tests/api/peers.js [TEST...]: runs the API suite on PoCL and on Intel's runtime, and prints each check on which
// one of them differs from wasmcl. Not part of CI.
import { readFileSync } from 'node:fs';
import { buildForPeer, peerEnvironment } from '../support/peers.js';
import { execute } from '../support/programs.js';
import { SOURCES } from './suite.js';

// A native handle is a pointer, so a bad one is undefined behaviour there. Profiles are wasmcl's own.
const sources = SOURCES.filter((path) => !/(handles|profiles)\.c$/.test(path));
// A peer that leaks the context is not waited for long.
const program = await buildForPeer('api', [...sources, 'tests/api/peer-stand-ins.c', '-pthread', '-DPATIENCE_MS=2000']);
const testsIn = (path) => [...readFileSync(path, 'utf8').matchAll(/^TEST(?:\(|_ON\(CPU_DEVICE, )(\w+)/gm)];
const chosen = process.argv.slice(2);

// Each test gets a process, as it may crash or hang a peer.
for (const name of chosen.length ? chosen : sources.flatMap(testsIn).map(([, name]) => name)) {
  for (const peer of ['pocl', 'intel']) {
    const { status, stdout } = await execute(program, ['cpu', name], { env: peerEnvironment(peer), timeout: 30_000 });
    const complaints = new Set(stdout.match(/(?<=suite\/)\w+\.c:\d+: .*?(?= \(last error|$)/gm));
    console.log(`${peer} ${name}: ${status === 0 ? 'agrees' : status === 1 ? 'differs' : `ended with ${status}`}`);
    for (const complaint of complaints) console.log(`  ${complaint}`);
  }
}
