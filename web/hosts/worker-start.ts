// The end of a worker's script. Browsers have no event for a script that has loaded, so it says so itself.

// A worker has a content security policy and an isolation of its own. What they forbid has to fail here.
new WebAssembly.Module(Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0));
new SharedArrayBuffer(0);
// Else the page would wait for ever for the answer to a message that has not arrived.
self.onmessageerror = () => {
  throw new Error('a worker could not receive the shared memory');
};
postMessage('started');
