import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { basename } from 'node:path';

/** A failure whose message tells the user all that there is to know, so that no stack trace is printed. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode = 1,
  ) {
    super(message);
  }
}

/** Progress goes to stderr, since the stdout of some commands is read by a Makefile. */
export function announce(step: string): void {
  console.error(`wasmcl: ${step}`);
}

/** A word as a shell has to be given it. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export interface RunOptions extends Pick<SpawnSyncOptions, 'cwd' | 'env' | 'stdio'> {
  /** What to do when the command fails. */
  remedy?: string;
}

/** Runs a command to its end, with its output on our stderr. Returns its stdout where `stdio` pipes that. */
export function run(command: string, args: string[], { remedy, ...options }: RunOptions = {}): string {
  const { status, signal, error, stdout, stderr } = spawnSync(command, args, { stdio: ['ignore', 2, 2], ...options });
  const output = (stdout as Buffer | null)?.toString() ?? '';
  if (status === 0) return output;
  process.stderr.write(output + ((stderr as Buffer | null)?.toString() ?? ''));
  const cause = error ? `could not be run (${error.message})` : `failed (${signal ?? `exit code ${status}`})`;
  throw new Failure(`${basename(command)} ${cause}${remedy ? `. ${remedy}` : ''}`, status ?? 1);
}

/** Runs a program's main job, and turns a Failure into a message and an exit code. */
export async function main(job: () => unknown): Promise<void> {
  try {
    await job();
  } catch (error) {
    const isUsageError = (error as NodeJS.ErrnoException).code?.toString().startsWith('ERR_PARSE_ARGS');
    if (!(error instanceof Failure) && !isUsageError) throw error;
    announce((error as Error).message);
    process.exitCode = error instanceof Failure ? error.exitCode : 2;
  }
}
