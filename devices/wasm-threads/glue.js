// @ts-check
// Compiles and calls kernels, for engine.h. Each thread has its own copy of this state. See runtime/emscripten/host.js for the
// rules of such a file.

/** @typedef {(launch: number, scratch: number, x: number, y: number, z: number, count: number) => number} KernelEntry */

const engineState = {
  /** @type {Map<number, { run: KernelEntry, idAddress: number }>} */
  entries: new Map(),
  sizeAfterSweep: 0,
  /** @type {KernelEntry | undefined} */
  selected: undefined,
  error: '',
};

/** No thread can reach into another's entries, so each finds out for itself which code has been destroyed. */
function engineSweep() {
  const { entries } = engineState;
  if (entries.size <= 2 * engineState.sizeAfterSweep) return;
  for (const [id, { idAddress }] of entries) {
    const { buffer, byteOffset } = hostBytes(idAddress, 4);
    if (new Int32Array(buffer, byteOffset, 1)[0] !== id) entries.delete(id);
  }
  engineState.sizeAfterSweep = entries.size;
}

/**
 * @param {number} id
 * @param {number} idAddress
 * @param {number} bytes
 * @param {number} size
 */
function wcl_engine_select(id, idAddress, bytes, size) {
  const { entries } = engineState;
  engineState.selected = entries.get(id)?.run;
  if (engineState.selected) return true;
  try {
    const module = new WebAssembly.Module(hostBytes(bytes, size).slice());
    const { exports } = new WebAssembly.Instance(module, { env: { memory: wasmMemory } });
    engineState.selected = /** @type {KernelEntry} */ (exports['run']);
  } catch (error) {
    engineState.error = String(error);
    return false;
  }
  engineSweep();
  entries.set(id, { run: engineState.selected, idAddress });
  return true;
}

/** @type {KernelEntry} */
const wcl_engine_run = (launch, scratch, x, y, z, count) => {
  const trapped = 2;
  try {
    return /** @type {KernelEntry} */ (engineState.selected)(launch, scratch, x, y, z, count);
  } catch (error) {
    engineState.error = error instanceof Error ? error.message : String(error);
    return trapped;
  }
};

/**
 * @param {number} text
 * @param {number} capacity
 */
function wcl_engine_last_error(text, capacity) {
  stringToUTF8(engineState.error, text >>> 0, capacity);
}

addToLibrary({
  $engineState: engineState,
  $engineSweep: engineSweep,
  wcl_engine_select,
  wcl_engine_select__sig: 'iiiii',
  wcl_engine_select__deps: ['$engineState', '$engineSweep', '$hostBytes'],
  wcl_engine_run,
  wcl_engine_run__sig: 'iiiiiii',
  wcl_engine_run__deps: ['$engineState'],
  wcl_engine_last_error,
  wcl_engine_last_error__deps: ['$engineState', '$stringToUTF8'],
});
