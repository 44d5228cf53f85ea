import { spawnSync } from 'node:child_process';
import { compileFlags, linkFlags } from './flags.js';
import { Failure } from './process.js';
import { userToolchain } from './toolchain.js';

const STOPS_BEFORE_LINKING = /^(-c|-E|-S|-M|-MM|-r|-fsyntax-only|--version|--help|-dump\w+|--?print-.*)$/;

/** `wasmcl cc` and `wasmcl c++`. */
export function compileHostProgram(driver: 'emcc' | 'em++', args: string[]): void {
  if (!args.length) throw new Failure('name the source files and the output, as in `wasmcl cc host.c -o host.js`', 2);
  const toolchain = userToolchain();
  const userFlags = args.filter((arg) => arg !== '-lOpenCL');
  const hasInput = userFlags.some((arg) => !arg.startsWith('-') || arg === '-');
  const links = hasInput && !userFlags.some((arg) => STOPS_BEFORE_LINKING.test(arg));
  const ours = [...compileFlags(userFlags), ...(links ? linkFlags(toolchain, userFlags) : [])];
  // The user's -Wall would turn this warning about our own flags back on.
  const quiet = links ? ['-Wno-pthreads-mem-growth'] : [];
  const { status, error } = spawnSync(driver, [...ours, ...userFlags, ...quiet], {
    env: toolchain.env,
    stdio: 'inherit',
  });
  if (error) throw new Failure(`${driver} could not be run (${error.message})`);
  process.exitCode = status ?? 1;
}
