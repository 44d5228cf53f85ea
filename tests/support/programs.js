import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { useSwiftShader } from './chromium.js';
import { inPackage, outputFolder } from './paths.js';

await useSwiftShader();

/** Resolves to { status, stdout, stderr }, whatever the exit code. `status` is a signal's name after a time-out. */
export function execute(command, args, { env, cwd = inPackage(), input = '', timeout = 300_000 } = {}) {
  return new Promise((resolve) => {
    const options = { env: { ...process.env, ...env }, cwd, timeout, killSignal: 'SIGKILL', maxBuffer: 1 << 28 };
    const child = execFile(command, args, options, (error, stdout, stderr) =>
      resolve({ status: error ? (error.signal ?? error.code) : 0, stdout, stderr }),
    );
    // A program need not read its input.
    child.stdin.on('error', () => {}).end(input);
  });
}

/** Fails the test, with the output, unless the command succeeded. Returns its stdout. */
export function succeeded({ status, stdout, stderr }) {
  assert.ok(status === 0, `ended with ${status}:\n${stdout}${stderr}`);
  return stdout;
}

/** A first link builds Emscripten's libraries, or waits for another test that does. */
export const wasmcl = (args, options) =>
  execute(process.execPath, [inPackage('dist/cli/main.js'), ...args], { timeout: 900_000, ...options });

/**
 * Builds build/tests/NAME/OUTPUT with `wasmcl cc`, or with `wasmcl c++` if a source is C++, and returns its path.
 * `args` are sources and flags, relative to the checkout.
 */
export async function buildProgram(name, args, output = 'program.js') {
  const path = join(outputFolder(name), output);
  const driver = args.some((arg) => arg.endsWith('.cpp')) ? 'c++' : 'cc';
  succeeded(await wasmcl([driver, '-O1', '--profiling-funcs', ...args, '-o', path]));
  return path;
}

/** Runs a program under Node. With `device`, it sees only that one. */
export function runProgram(path, { args = [], device, env, ...options } = {}) {
  return execute(process.execPath, [path, ...args], {
    ...options,
    env: { ...(device && { WASMCL_DEVICE: device }), ...env },
  });
}
