// Builds host.c, and runs scripts of commands through it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { temporaryFolder } from '../../support/paths.js';
import { buildForPeer, peerEnvironment } from '../../support/peers.js';
import { buildProgram } from '../../support/programs.js';

const SOURCE = 'tests/outside/piglit/host.c';
/** Longer than this without an answer is a hang. */
const PATIENCE_MS = 300_000;

export const bytesWord = (bytes) => (bytes ? `x${Buffer.from(bytes).toString('hex')}` : '-');

/** How to start the host on a device of wasmcl's, or for 'pocl' natively: { command, env }. */
export async function buildHost(device, flags = []) {
  if (device === 'pocl') return { command: [await buildForPeer('piglit', [SOURCE])], env: peerEnvironment(device) };
  const program = await buildProgram(`piglit${flags}`, [SOURCE, ...flags]);
  return { command: [process.execPath, program], env: { WASMCL_DEVICE: device } };
}

const scripts = temporaryFolder();
let scriptCount = 0;

/** Resolves to { answers, stderr }, with an { error, bytes } for each command that the host lived to finish. */
export async function runCommands({ command: [program, ...args], env }, commands, cwd) {
  const script = join(scripts, `${scriptCount++}.txt`);
  writeFileSync(script, commands.map((words) => `${words.join(' ')}\n`).join(''));
  const child = spawn(program, [...args, script], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const watchdog = setTimeout(() => child.kill('SIGKILL'), PATIENCE_MS);
  const answers = [];
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  createInterface({ input: child.stdout }).on('line', (line) => {
    if (!line.startsWith('@')) return;
    const [error, hex] = line.slice(1).split(' ');
    answers.push({ error: Number(error), bytes: Buffer.from(hex, 'hex') });
    watchdog.refresh();
  });
  await once(child, 'close');
  clearTimeout(watchdog);
  rmSync(script);
  return { answers, stderr };
}
