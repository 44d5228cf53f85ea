// Makes a thread of Node's look like a Web Worker, which is all that the module's JavaScript is built for.
import { parentPort } from 'node:worker_threads';

const scope = Object.assign(globalThis, {
  self: globalThis,
  name: 'em-pthread',
  location: { href: import.meta.url },
  WorkerGlobalScope: Object,
  postMessage: (message: unknown) => parentPort?.postMessage(message),
  onmessage: null as ((event: { data: unknown }) => void) | null,
});
parentPort?.on('message', (data: unknown) => scope.onmessage?.({ data }));
