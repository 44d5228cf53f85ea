// Makes a thread of Node's look like a Web Worker, which is all that the module's JavaScript is built for.
import { parentPort } from 'node:worker_threads';

const scope = {
  self: globalThis,
  name: 'em-pthread',
  location: { href: import.meta.url },
  WorkerGlobalScope: Object,
  postMessage: (message: unknown) => parentPort?.postMessage(message),
  onmessage: null,
};
// Defined and not assigned: in Deno and Bun a thread has some of these already, with setters.
for (const [name, value] of Object.entries(scope)) Object.defineProperty(globalThis, name, { value, writable: true });
parentPort?.on('message', (data: unknown) => void self.onmessage?.({ data } as MessageEvent));
