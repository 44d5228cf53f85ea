// Picks one of the two modules, and starts an instance of it.
import createThreaded from '#threaded';
import createUnthreaded from '#unthreaded';
import { namingUrl, type Host, type HostWorker } from '../hosts/host.js';
import { wholeNumber } from './checks.js';
import type { EmscriptenModule } from './module.js';
import { textEntries } from './options.js';
import { Runtime } from './runtime.js';
import type { ContextOptions } from './types.js';

const PAGE_BYTES = 2 ** 16;
/** As scripts/modules.ts links them. */
const INITIAL_BYTES = 2 ** 24;
const MAX_BYTES = 2 ** 32 - PAGE_BYTES;

const THREADED_URL = new URL('./wasmcl.wasm', import.meta.url);
const UNTHREADED_URL = new URL('./wasmcl-unthreaded.wasm', import.meta.url);

/** Contexts share the compiled code, and so what the engine has optimized of it. */
const compiled = new Map<string, Promise<WebAssembly.Module>>();

function compileOnce(host: Host, url: URL): Promise<WebAssembly.Module> {
  const code = compiled.get(url.href) ?? namingUrl(url, host.compile(url));
  compiled.set(url.href, code);
  code.catch(() => compiled.delete(url.href));
  return code;
}

/** Phones refuse to reserve a large shared memory, though little of it would be used. */
function reserveMemory(ceiling: number, shared: boolean): { memory: WebAssembly.Memory; maxMemory: number } {
  const maximum = Math.floor(Math.min(ceiling, MAX_BYTES) / PAGE_BYTES);
  try {
    const memory = new WebAssembly.Memory({ initial: INITIAL_BYTES / PAGE_BYTES, maximum, shared });
    return { memory, maxMemory: maximum * PAGE_BYTES };
  } catch (error) {
    if (ceiling < 2 * INITIAL_BYTES) throw error;
    return reserveMemory(ceiling / 2, shared);
  }
}

function variables(host: Host, { environment = {}, workers }: ContextOptions): Record<string, string | undefined> {
  return {
    ...Object.fromEntries(Object.entries(host.environment).filter(([name]) => name.startsWith('WASMCL_'))),
    ...Object.fromEntries(textEntries('environment', environment)),
    ...(workers !== undefined && { WASMCL_WORKERS: String(wholeNumber('workers', workers, 1, 128)) }),
  };
}

/** A worker whose script has run, or a sentence that says why there is none. */
function firstWorker(start: () => HostWorker, url: URL): Promise<HostWorker | string> {
  return new Promise<HostWorker>((resolve, reject) => {
    const worker = start();
    worker.onmessage = () => resolve(worker);
    worker.onerror = (event) => {
      event.preventDefault?.();
      worker.terminate();
      reject(new Error(event.message ?? 'it is missing, or the page may not load it'));
    };
  }).catch(({ message }: Error) => `no worker could be started from ${url.href}: ${message}`);
}

export async function loadRuntime(host: Host, options: ContextOptions): Promise<Runtime> {
  const whyUnshared = options.threads === false ? 'the option `threads` is false' : host.whyUnthreaded();
  const ceiling = wholeNumber('maxMemory', options.maxMemory ?? MAX_BYTES, INITIAL_BYTES, 2 ** 32);
  const environment = variables(host, options);
  const located = (name: string, bundled: URL): URL =>
    options.assets === undefined
      ? host.locate(name, bundled)
      : host.resolve(String(options.assets).replace(/\/?$/, '/') + name);

  const { memory, maxMemory } = reserveMemory(ceiling, !whyUnshared);
  const workerUrl = located(host.workerName, host.workerUrl);
  const workers: HostWorker[] = [];
  const startWorker = (): HostWorker => {
    const worker = host.startWorker(workerUrl, (message) => runtime.crash(message));
    workers.push(worker);
    return worker;
  };
  const endWorkers = (error: unknown): never => {
    for (const worker of workers) worker.terminate();
    throw error;
  };

  // The first build needs a worker, which starts while the code is loading. If it fails, the calling thread steps in.
  const [code, first] = await Promise.all([
    compileOnce(
      host,
      whyUnshared ? located('wasmcl-unthreaded.wasm', UNTHREADED_URL) : located('wasmcl.wasm', THREADED_URL),
    ),
    whyUnshared ?? firstWorker(startWorker, workerUrl),
  ]).catch(endWorkers);
  const [whyUnthreaded, spares] = typeof first === 'string' ? [first, []] : [undefined, [first]];
  const module = await new Promise<EmscriptenModule>((resolve, reject) => {
    (whyUnshared ? createUnthreaded : createThreaded)({
      wasmMemory: memory,
      maxMemory,
      environment,
      gpuDevice: options.gpuDevice,
      importWebgpu: host.importWebgpu,
      printErr: (line) => console.error(line),
      instantiateWasm: (imports, receive) =>
        void WebAssembly.instantiate(code, imports).then((instance) => receive(instance, code), reject),
      startWorker: () => spares.pop() ?? startWorker(),
    }).then(resolve, reject);
  }).catch(endWorkers);
  const runtime: Runtime = new Runtime(module, memory, workers, whyUnthreaded);
  module.onPrintf = options.onPrintf ?? host.print;
  module.onError = options.onError;
  return runtime;
}
