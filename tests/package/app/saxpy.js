/** Runs a kernel, and reports the result or the error. */
export async function saxpy(createContext) {
  try {
    const cl = await createContext({ device: new URLSearchParams(globalThis.location?.search).get('device') ?? 'cpu' });
    const { kernels } = await cl.build('kernel void k(float a, global float *y) { y[get_global_id(0)] *= a; }');
    const y = cl.buffer(new Float32Array([1, 2, 3]));
    kernels.k({ global: 3 }, 2, y);
    const { type, threaded, whyUnthreaded } = cl.device;
    return { values: [...(await y.read())], type, threaded, whyUnthreaded };
  } catch (error) {
    return { error: error.message };
  }
}

/** Leaves a report where the test looks for it. */
export function show(report) {
  document.body.append(Object.assign(document.createElement('output'), { textContent: JSON.stringify(report) }));
}
