// An Emscripten library that fetches files for served_files.c.
addToLibrary({
  $fetchedFile: null,

  // Only a worker may wait for bytes.
  wcl_page_fetch: (address) => {
    if (!ENVIRONMENT_IS_WORKER) return -1;
    const path = UTF8ToString(address >>> 0);
    const request = new XMLHttpRequest();
    try {
      request.open('GET', location.origin + path.split('/').map(encodeURIComponent).join('/'), false);
      request.responseType = 'arraybuffer';
      request.send();
    } catch {
      return -1;
    }
    // Many servers answer with a page where there is a folder, or nothing.
    const isStandIn = /html/.test(request.getResponseHeader('Content-Type')) && !/\.x?html?$/i.test(path);
    if (request.status !== 200 || isStandIn) return -1;
    fetchedFile = new Uint8Array(request.response);
    return fetchedFile.length;
  },
  wcl_page_fetch__deps: ['$fetchedFile', '$UTF8ToString'],

  wcl_page_take_fetched: (address) => {
    if (address) hostBytes(address, fetchedFile.length).set(fetchedFile);
    fetchedFile = null;
  },
  wcl_page_take_fetched__deps: ['$fetchedFile', '$hostBytes'],

  wcl_page_program_path: (address, capacity) => {
    const hasOwnFiles = FS.readdir('/').some((name) => !/^(\.\.?|tmp|home|dev|proc)$/.test(name));
    if (hasOwnFiles || !scriptDirectory.startsWith('http')) return;
    stringToUTF8(decodeURIComponent(new URL(thisProgram, scriptDirectory).pathname), address >>> 0, capacity);
  },
  wcl_page_program_path__deps: ['$FS', '$stringToUTF8'],
});
