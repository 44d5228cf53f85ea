// @ts-check
// The event loop and the workers, for host.c. Emscripten copies the text of each symbol listed at the end into the
// module, so these functions may name only one another and what emscripten.d.ts declares.

const hostState = {
  /** @type {PoolWorker | null} Node waits for it while there is work. */
  anchor: null,
  keepsAlive: false,
  /** @type {MessageChannel | null} */
  channel: null,
  /** @type {Pick<Performance, 'now'> | null} */
  clock: null,
  clockOrigin: 0,
};

/**
 * A view of the module's memory. Another thread may have grown it without this one having noticed.
 * @param {number} address
 * @param {number} size
 */
function hostBytes(address, size) {
  if ((address >>> 0) + (size >>> 0) > wasmMemory.buffer.byteLength) wasmMemory.grow(0);
  return new Uint8Array(wasmMemory.buffer, address >>> 0, size >>> 0);
}

function hostDrainMain() {
  callUserCallback(_wcl_host_drain_main);
}

function wcl_host_js_wake_main() {
  if (typeof ENVIRONMENT_IS_PTHREAD !== 'undefined' && ENVIRONMENT_IS_PTHREAD) {
    postMessage('wasmcl: wake');
  } else {
    void Promise.resolve().then(hostDrainMain);
  }
}

function wcl_host_js_yield_to_background() {
  const step = () => callUserCallback(_wcl_host_step_background);
  if (typeof setImmediate === 'function') {
    setImmediate(step);
  } else {
    // Browsers delay nested timers, but not messages.
    hostState.channel ??= new MessageChannel();
    hostState.channel.port1.onmessage = step;
    hostState.channel.port2.postMessage(0);
  }
}

/** @param {boolean} wanted */
function wcl_host_js_keep_alive(wanted) {
  hostState.keepsAlive = wanted;
  if (wanted) hostState.anchor?.ref?.();
  else hostState.anchor?.unref?.();
}

function wcl_host_js_load_worker() {
  hostLoadWorker().then(
    (worker) =>
      callUserCallback(() => {
        hostOfferWorker(worker);
        if (_wcl_host_worker_loaded(true)) hostState.anchor ??= worker;
        if (hostState.keepsAlive) hostState.anchor?.ref?.();
      }),
    () => callUserCallback(() => _wcl_host_worker_loaded(false)),
  );
}

function wcl_host_js_core_count() {
  // Node 20 has no navigator, and Emscripten's own count ignores the process's CPU affinity.
  return globalThis.navigator?.hardwareConcurrency ?? require('os').availableParallelism();
}

/** In Node, looking up the clock and its origin takes longer than reading it, and every launch reads it. */
function wcl_host_js_now() {
  if (!hostState.clock) [hostState.clock, hostState.clockOrigin] = [performance, performance.timeOrigin];
  return hostState.clockOrigin + hostState.clock.now();
}

addToLibrary({
  $hostState: hostState,
  $hostBytes: hostBytes,
  $hostPointer: MEMORY64 ? 'BigInt' : 'Number',
  $hostDrainMain: hostDrainMain,
  $hostDrainMain__deps: ['$callUserCallback', '$hostListenToWorkers', 'wcl_host_drain_main'],
  $hostDrainMain__postset: 'hostListenToWorkers(hostDrainMain);',
  wcl_host_js_wake_main,
  wcl_host_js_wake_main__deps: ['$hostDrainMain'],
  wcl_host_js_yield_to_background,
  wcl_host_js_yield_to_background__deps: ['$hostState', '$callUserCallback', 'wcl_host_step_background'],
  wcl_host_js_keep_alive,
  wcl_host_js_keep_alive__deps: ['$hostState'],
  wcl_host_js_load_worker,
  wcl_host_js_load_worker__deps: [
    '$hostState',
    '$hostLoadWorker',
    '$hostOfferWorker',
    '$callUserCallback',
    'wcl_host_worker_loaded',
  ],
  wcl_host_js_core_count,
  wcl_host_js_now,
  wcl_host_js_now__deps: ['$hostState'],
});
