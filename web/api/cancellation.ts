// The options `signal` and `timeout`.
import { wrongType } from './checks.js';
import type { Command } from './commands.js';
import { expectInstance } from './resource.js';
import type { CommandOptions } from './types.js';

const MAX_TIMEOUT = 2 ** 31 - 1;

export function checkCancellation({ signal, timeout }: CommandOptions): void {
  if (signal !== undefined) expectInstance('signal', signal, AbortSignal, 'an AbortSignal').throwIfAborted();
  if (timeout !== undefined && !(typeof timeout === 'number' && timeout >= 0)) {
    throw wrongType('timeout', 'a number of milliseconds', timeout);
  }
}

function cancel(command: Command, cancellation: Command['cancellation']): void {
  command.cancellation ??= cancellation;
  command.cancel();
}

/** The unsettled commands of each signal. They share one listener, as Node warns of more than ten. */
const watched = new WeakMap<AbortSignal, Set<Command>>();

function onAbort(this: AbortSignal): void {
  // The last first, so that none starts because another has ended.
  for (const command of [...(watched.get(this) ?? [])].reverse()) {
    cancel(command, { reason: 'its signal was aborted', cause: this.reason });
  }
}

export function arrangeCancellation(command: Command, { signal, timeout = Infinity }: CommandOptions): void {
  if (signal) {
    const commands = watched.get(signal) ?? new Set();
    if (!commands.size) signal.addEventListener('abort', onAbort);
    watched.set(signal, commands.add(command));
    command.cleanups.push(() => {
      commands.delete(command);
      if (!commands.size) signal.removeEventListener('abort', onAbort);
    });
  }
  if (timeout <= MAX_TIMEOUT) {
    const timer = setTimeout(() => cancel(command, { reason: `its timeout of ${timeout} ms had passed` }), timeout);
    command.cleanups.push(() => clearTimeout(timer));
  }
}
