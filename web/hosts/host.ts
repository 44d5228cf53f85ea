/** A browser's Worker, or Node's. */
export interface HostWorker {
  onmessage: ((event: MessageEvent) => void) | null;
  onerror: ((event: ErrorEvent) => void) | null;
  /** Set by Emscripten. */
  loaded?: boolean;
  terminate(): unknown;
}

/** What differs between a browser and Node. */
export interface Host {
  whyUnthreaded(): string | undefined;
  /** The process's variables. */
  environment: Record<string, string | undefined>;
  /** Takes a URL, which may be relative, or in Node a path. */
  resolve(location: string): URL;
  /** Where a file of dist/ is, given the URL that a bundler may have put in place of its own. */
  locate(name: string, bundled: URL): URL;
  /** The worker's file in dist/, and where it is now. */
  workerName: string;
  workerUrl: URL;
  /** `onCrash` takes the errors of a worker that has loaded; earlier ones go to its `onerror`. */
  startWorker(url: URL, onCrash: (message: string) => void): HostWorker;
  compile(url: URL): Promise<WebAssembly.Module>;
  read(url: URL): Promise<Uint8Array>;
  print: (text: string) => void;
  importWebgpu?: () => Promise<unknown>;
}

export async function download(url: URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

export const downloadBytes = async (url: URL): Promise<Uint8Array<ArrayBuffer>> =>
  new Uint8Array(await (await download(url)).arrayBuffer());

/** Makes a failure to load name its URL. */
export function namingUrl<T>(url: URL, loading: Promise<T>): Promise<T> {
  return loading.catch((cause: Error) => {
    throw new Error(`wasmcl could not load ${url.href}: ${cause.message}`, { cause });
  });
}
