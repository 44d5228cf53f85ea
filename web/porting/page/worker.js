// Follows the script of a program without threads, which page.html starts as a worker.
onmessage = async ({ data: settings }) => {
  const tell = (kind) => (value) => postMessage({ kind, value });
  const handlers = Object.fromEntries(['print', 'printErr', 'onExit'].map((kind) => [kind, tell(kind)]));
  try {
    await (await createProgram({ ...settings, ...handlers })).runMain();
  } catch (error) {
    tell('onAbort')(error?.message ?? String(error));
  }
};
