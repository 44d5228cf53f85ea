import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

const RETRY_MILLISECONDS = 200;

function isHeld(lock: string): boolean {
  try {
    // The file is empty for a moment, and process 0 is always there.
    return process.kill(Number(readFileSync(lock, 'utf8')), 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ESRCH') rmSync(lock, { force: true });
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function take(lock: string): boolean {
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    return false;
  }
}

/** Does a job on a folder, after any other process that is doing one, as under `make -j`. */
export function whileLocked(folder: string, job: () => void): void {
  const lock = `${folder}.pid`;
  mkdirSync(dirname(lock), { recursive: true });
  while (!take(lock))
    if (isHeld(lock)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MILLISECONDS);
  try {
    job();
  } finally {
    rmSync(lock, { force: true });
  }
}
