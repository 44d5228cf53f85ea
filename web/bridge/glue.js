// The Emscripten library of the JavaScript API's modules. web/api/module.ts describes what it reads from `Module`.
addToLibrary({
  bridge_js_done: (token) => Module['onDone'](token),

  // The user's function runs with no C on the stack, so that it may throw, or call the API.
  bridge_js_text: (isError, text, length) => {
    const message = new TextDecoder().decode(hostBytes(text, length).slice());
    queueMicrotask(() => Module[isError ? 'onError' : 'onPrintf']?.(message));
  },
  bridge_js_text__deps: ['$hostBytes', '$bridgeSetUp'],

  $bridgeSetUp: () => {
    Module['readString'] = (address) => UTF8ToString(address);
    Module['halt'] = () => (ABORT = true);
    // The host knows how a worker is made, and where its script is.
    if (typeof PThread !== 'undefined') {
      PThread.allocateUnusedWorker = () => PThread.unusedWorkers.push(Module['startWorker']());
    }
  },
  $bridgeSetUp__deps: ['$UTF8ToString'],
  $bridgeSetUp__postset: () => addAtInit('bridgeSetUp();'),

  // A pending Atomics.waitAsync would keep a released module and all its memory alive. Threads post messages instead.
  _emscripten_thread_mailbox_await: (_thread) => {},

  $ENV: "Module['environment'] ?? {}",
  $getHeapMax: () => Module['maxMemory'] ?? 2 ** 32 - 2 ** 16,

  // There are no files: a header that the build was not given does not exist.
  __syscall_stat64: (_path, _info) => -44,
});
