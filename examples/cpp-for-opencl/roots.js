// @ts-check
// Runs the binary that `npx wasmcl compile roots.clcpp` makes, in a page or in Node.
import { createContext } from 'wasmcl';

/**
 * @param {URL} binary
 * @param {number[]} numbers
 * @param {'cpu' | 'gpu'} [device]
 */
export async function cubeRoots(binary, numbers, device) {
  const cl = await createContext({ device });
  try {
    const { kernels } = await cl.build(binary);
    const buffer = cl.buffer(Float32Array.from(numbers));
    kernels.cube_roots({ global: numbers.length }, buffer);
    return await buffer.read();
  } finally {
    cl.release();
  }
}
