// The page's end of a device's worker.
import type { DeviceType } from 'wasmcl';
import type { Calls, Problem, Reply } from './messages.js';

/** How long a cancelled call may take to end, in milliseconds, before its worker is ended. */
const GRACE = 500;

export class Failure extends Error {
  constructor(
    readonly device: DeviceType,
    readonly problem: Problem,
  ) {
    super(problem.message);
  }
}

export class Engine {
  #worker: Worker | undefined;

  constructor(readonly device: DeviceType) {}

  /** The next call gets a new worker, and so a new context. */
  discard(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  /** One at a time. Soon after the signal is aborted it rejects, and leaves the engine ready for the next. */
  async call<Name extends keyof Calls>(
    call: Name,
    argument: Parameters<Calls[Name]>[0],
    signal: AbortSignal,
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    signal.throwIfAborted();
    const worker = (this.#worker ??= new Worker(new URL('device.js', import.meta.url), {
      type: 'module',
      name: this.device,
    }));
    const ended = new AbortController();
    const reply = await new Promise<Reply>((resolve) => {
      const abandon = (message: string): void => {
        if (ended.signal.aborted) return;
        this.discard();
        resolve({ problem: { stage: 'run', message } });
      };
      const cancel = (): void => {
        worker.postMessage('cancel');
        setTimeout(abandon, GRACE, 'Stopped.');
      };
      signal.addEventListener('abort', cancel, { signal: ended.signal });
      worker.onmessage = ({ data }: MessageEvent<Reply>) => resolve(data);
      worker.onerror = (event) => {
        event.preventDefault();
        if (ended.signal.aborted) this.discard();
        abandon(`The context has crashed: ${event.message ?? 'its worker could not be loaded'}`);
      };
      worker.postMessage({ call, argument });
    });
    ended.abort();
    if ('problem' in reply && reply.problem.message.includes('crashed')) this.discard();
    signal.throwIfAborted();
    if ('problem' in reply) throw new Failure(this.device, reply.problem);
    return reply.result as Awaited<ReturnType<Calls[Name]>>;
  }
}
