import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { downloadBytes, type Host, type HostWorker } from './host.js';

const read = (url: URL): Promise<Uint8Array<ArrayBuffer>> =>
  url.protocol === 'file:' ? readFile(url) : downloadBytes(url);

/** Dawn shuts down when this is collected, so all contexts share one that stays. */
let dawn: GPU | undefined;

export const nodeHost: Host = {
  whyUnthreaded: () => undefined,
  environment: process.env,
  baseUrl: () => pathToFileURL('./').href,
  workerUrl: new URL('./wasmcl-worker.node.js', import.meta.url),

  startWorker(url, onCrash) {
    // The process's own flags, such as --input-type or --import, are not meant for our script.
    const thread = new Worker(url, { execArgv: [] });
    const worker: HostWorker = Object.assign(thread, { onmessage: null, onerror: null });
    thread.on('message', (data: unknown) => worker.onmessage?.({ data } as MessageEvent));
    const fail = (message: string): void =>
      worker.loaded ? onCrash(message) : worker.onerror?.({ message } as ErrorEvent);
    let cause = 'a worker has ended';
    thread.on('error', ({ message }) => (cause = message)).on('exit', () => fail(cause));
    return worker;
  },

  compile: async (url) => WebAssembly.compile(await read(url)),
  read,
  print: (text) => void process.stdout.write(text),

  async importWebgpu() {
    const { create } = await import('webgpu');
    return { create: (flags: string[]) => (dawn ??= create(flags)) };
  },
};
