/** Runs kernels/scale.cl, and reports the result or the error. */
export async function scalePoints(createContext, source, options) {
  try {
    const cl = await createContext({ device: new URLSearchParams(globalThis.location?.search).get('device') ?? 'cpu' });
    const { kernels, types } = await cl.build(source, options);
    const points = cl.buffer(types.Point, [{ at: [1, 2], id: 7n }]);
    kernels.scale({ global: 1 }, points);
    const [{ at, id }] = await points.read();
    return { point: `${at} ${id}`, threaded: cl.device.threaded };
  } catch (error) {
    return { error: error.message };
  }
}
