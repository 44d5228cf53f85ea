// @ts-check
// Every change that wasmcl makes to the JavaScript of Emscripten's own library; patches.cmake has the one to its C.
// None of it is a public interface, so the link first checks that this version still has what a patch relies on.
// See host.js for the rules of such a file.

/** @param {string[]} paths Symbols of Emscripten's library, or members of one. */
function requireInternals(...paths) {
  for (const path of paths) {
    const [symbol, member] = /** @type {[string, string?]} */ (path.split('.'));
    const found = LibraryManager.library[symbol];
    if ((member ? found?.[member] : found) !== undefined) continue;
    error(
      `wasmcl does not fit Emscripten ${EMSCRIPTEN_VERSION}, whose library has no ${path}. ` +
        'Take this emcc off PATH, and wasmcl uses the version that it was tested with.',
    );
  }
}

/**
 * Any thread may wake the main one. The message is our own, since Emscripten's change from version to version.
 * @param {() => void} onWake
 */
function hostListenToWorkers(onWake) {
  if (typeof PThread === 'undefined') return;
  const load = PThread.loadWasmModuleToWorker;
  PThread.loadWasmModuleToWorker = (worker) => {
    const loaded = load(worker);
    const handle = worker.onmessage;
    worker.onmessage = (event) => (event.data === 'wasmcl: wake' ? onWake() : handle?.call(worker, event));
    return loaded;
  };
}

/** Emscripten takes a worker's error as fatal, so a thread is created only on a worker that has loaded. */
async function hostLoadWorker() {
  PThread.allocateUnusedWorker();
  const worker = /** @type {PoolWorker} */ (PThread.unusedWorkers.pop());
  const loaded = PThread.loadWasmModuleToWorker(worker);
  const fatal = worker.onerror;
  await new Promise((resolve, reject) => {
    worker.onerror = (event) => {
      event.preventDefault?.();
      worker.terminate();
      reject(new Error(event.message));
    };
    void loaded.then(resolve);
  });
  worker.onerror = fatal;
  worker.unref?.();
  return worker;
}

/**
 * The next pthread_create takes this worker.
 * @param {PoolWorker} worker
 */
function hostOfferWorker(worker) {
  PThread.unusedWorkers.push(worker);
}

if (PTHREADS) {
  requireInternals('$PThread.loadWasmModuleToWorker', '$PThread.allocateUnusedWorker', '$PThread.unusedWorkers');
}
addToLibrary({
  $hostListenToWorkers: hostListenToWorkers,
  $hostLoadWorker: hostLoadWorker,
  $hostOfferWorker: hostOfferWorker,
});

// Emscripten runs exit handlers on the main thread, which cannot block, and meanwhile serves no thread's system calls.
if (EXIT_RUNTIME && PTHREADS) {
  requireInternals(
    'exit',
    '$exitJS',
    '$exitOnMainThread',
    '$runtimeKeepalivePop',
    '_emscripten_runtime_keepalive_clear',
  );
  addToLibrary({
    /** @param {number} status */
    exit: (status) => {
      if (ENVIRONMENT_IS_PTHREAD) {
        ___funcs_on_exit();
        _fflush(0);
      } else {
        // As from a callback of the GPU device, while `main` still keeps the runtime alive.
        __emscripten_runtime_keepalive_clear();
      }
      exitJS(status);
    },
    exit__deps: ['$exitJS', '_emscripten_runtime_keepalive_clear', '__funcs_on_exit', 'fflush'],

    /** @param {number} status */
    $exitOnMainThread: (status) => {
      // Both are done, and would wait for ever here: for their own lock, or for a thread that is in a system call.
      ___funcs_on_exit = _fflush = () => 0;
      runtimeKeepalivePop();
      exitJS(status);
    },
    $exitOnMainThread__proxy: 'async',
    $exitOnMainThread__deps: ['$exitJS', '$runtimeKeepalivePop', '__funcs_on_exit', 'fflush'],
  });
}

/** For the JavaScript API's modules, whose glue calls this and depends on $hostHandOver. */
/* exported patchForApiModule */
function patchForApiModule() {
  requireInternals('$getHeapMax', ...(PTHREADS ? ['_emscripten_thread_mailbox_await'] : []));
  addToLibrary({
    $hostHandOver: () => {
      Module.halt = () => (ABORT = true);
      // The host knows how a worker is made, and where its script is.
      if (typeof PThread !== 'undefined') {
        PThread.allocateUnusedWorker = () => PThread.unusedWorkers.push(Module.startWorker());
      }
    },
    // A pending Atomics.waitAsync would keep a released module and all its memory alive. Threads post messages instead.
    /** @param {number} _thread */
    _emscripten_thread_mailbox_await: (_thread) => {},
    $getHeapMax: () => Module.maxMemory ?? 2 ** 32 - 2 ** 16,
  });
}
