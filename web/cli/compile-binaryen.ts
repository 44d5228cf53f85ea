// Binaryen, where it is installed, optimizes precompiled wasm and prints it as text.
import type Binaryen from 'binaryen';

/** docs/precompiling.md has the measurement that chose it. */
const OPTIMIZE_LEVEL = 3;

/** Only what kernels use, so that no pass brings in an instruction that a browser lacks. */
const FEATURES = /^(Atomics|BulkMemory(Opt)?|Multivalue|NontrappingFPToInt|RelaxedSIMD|SignExt|SIMD128)$/;

export interface WasmTools {
  optimize(this: void, wasm: Uint8Array): Uint8Array;
  toText(this: void, wasm: Uint8Array): string;
}

function toolsOf(binaryen: typeof Binaryen): WasmTools {
  const bits = Object.entries(binaryen.Features).filter(([name]) => FEATURES.test(name));
  const features = bits.reduce((sum, [, bit]) => sum | Number(bit), 0);
  const using = <Result>(wasm: Uint8Array, job: (module: Binaryen.Module) => Result): Result => {
    const module = binaryen.readBinary(wasm);
    try {
      module.setFeatures(features);
      return job(module);
    } finally {
      module.dispose();
    }
  };
  return {
    optimize: (wasm) =>
      using(wasm, (module) => {
        binaryen.setOptimizeLevel(OPTIMIZE_LEVEL);
        binaryen.setShrinkLevel(0);
        module.optimize();
        return module.emitBinary();
      }),
    toText: (wasm) => using(wasm, (module) => module.emitStackIR()),
  };
}

export async function findBinaryen(): Promise<WasmTools | undefined> {
  try {
    return toolsOf((await import('binaryen')).default);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_MODULE_NOT_FOUND') return undefined;
    throw error;
  }
}
