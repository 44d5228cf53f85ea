import { download, downloadBytes, type Host, type HostWorker } from './host.js';

const importers = new Map<string, string>();

/** A worker's script has to be of the page's origin, but it may import from another. */
function sameOriginUrl({ href, origin }: URL): string {
  if (origin === self.origin) return href;
  const importer =
    importers.get(href) ??
    URL.createObjectURL(new Blob([`import ${JSON.stringify(href)};`], { type: 'text/javascript' }));
  importers.set(href, importer);
  return importer;
}

export const browserHost: Host = {
  whyUnthreaded() {
    if (!globalThis.crossOriginIsolated) {
      return (
        'the page is not cross-origin isolated: serve it over HTTPS or from localhost, with the headers ' +
        '"Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp"'
      );
    }
    if (typeof SharedArrayBuffer === 'undefined')
      return 'this browser has no SharedArrayBuffer, even on isolated pages';
    return typeof Worker === 'undefined' ? 'this kind of worker cannot start other workers' : undefined;
  },

  environment: {},

  resolve(href) {
    const base = globalThis.document?.baseURI ?? location.href;
    // Bundlers start workers from blobs, which are no base for a path.
    return new URL(href, base.startsWith('blob:') && self.origin !== 'null' ? self.origin : base);
  },

  // Before version 8, Vite's dev server moves our script to a folder of its own, and leaves the other files behind.
  locate: (_name, { href }) => browserHost.resolve(href.replace('/.vite/deps/', '/wasmcl/dist/')),

  workerName: 'wasmcl-worker.js',
  // The worker imports nothing, so a bundler need only copy it, as it does the .wasm files.
  workerUrl: new URL('./wasmcl-worker.js', import.meta.url),

  startWorker(url, onCrash) {
    const worker: Worker & HostWorker = new Worker(sameOriginUrl(url), { type: 'module', name: 'em-pthread' });
    worker.addEventListener('error', (event) => {
      if (!worker.loaded) return;
      event.stopImmediatePropagation();
      onCrash(event.message);
    });
    return worker;
  },

  async compile(url) {
    const response = await download(url);
    // Streaming insists on the media type, which not every server knows.
    if (response.headers.get('Content-Type') === 'application/wasm') return WebAssembly.compileStreaming(response);
    return WebAssembly.compile(await response.arrayBuffer());
  },

  read: downloadBytes,

  print: (text) => console.log(text.replace(/\n$/, '')),
};
