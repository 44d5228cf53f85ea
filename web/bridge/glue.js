// The Emscripten library of the JavaScript API's modules. web/api/module.ts describes what it reads from `Module`.
patchForApiModule();
addToLibrary({
  bridge_js_done: (token) => Module['onDone'](token),

  // The user's function runs with no C on the stack, so that it may throw, or call the API.
  bridge_js_text: (kind, text, length) => {
    const message = new TextDecoder().decode(hostBytes(text, length).slice());
    const warn = (warning) => console.warn(`wasmcl: ${warning}`);
    queueMicrotask(() => [Module['onPrintf'], Module['onError'], Module['onError'] ?? warn][kind]?.(message));
  },
  bridge_js_text__deps: ['$hostBytes', '$bridgeSetUp'],

  $bridgeSetUp: () => {
    Module['readString'] = (address) => UTF8ToString(address);
    hostHandOver();
  },
  $bridgeSetUp__deps: ['$UTF8ToString', '$hostHandOver'],
  $bridgeSetUp__postset: () => addAtInit('bridgeSetUp();'),

  $ENV: "Module['environment'] ?? {}",

  // There are no files: a header that the build was not given does not exist.
  __syscall_stat64: (_path, _info) => -44,
});
