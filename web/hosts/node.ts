import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { downloadBytes, type Host, type HostWorker } from './host.js';

const SCRIPT_URL = import.meta.url;

const read = (url: URL): Promise<Uint8Array<ArrayBuffer>> =>
  url.protocol === 'file:' ? readFile(url) : downloadBytes(url);

/** Dawn shuts down when this is collected, so all contexts share one that stays. */
let dawn: GPU | undefined;

export const nodeHost: Host = {
  whyUnthreaded: () => undefined,
  environment: process.env,
  // One letter and a colon are a drive.
  resolve: (location) => (/^[a-z][\w+.-]+:/i.test(location) ? new URL(location) : pathToFileURL(location)),
  // webpack's server builds for Next.js name a file by its path on the site, but know where this script came from.
  locate: (name, { href }) => new URL(href.startsWith('file:') ? href : name, SCRIPT_URL),
  workerName: 'wasmcl-worker.node.mjs',
  workerUrl: new URL('./wasmcl-worker.node.mjs', import.meta.url),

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
    // A bundler must not follow this: the package is optional, and native.
    const name = 'webgpu';
    const { create } = (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)) as typeof import('webgpu');
    return { create: (flags: string[]) => (dawn ??= create(flags)) };
  },
};
